package client

import (
	"errors"
	"strings"
	"testing"
)

func withEnvironment(t *testing.T, variables map[string]string) {
	t.Helper()
	for _, name := range []string{"endpoint", "api_key", "api_token", "client_id", "client_secret", "ca_certificate", "request_timeout", "max_retries", "client_certificate", "client_key", "headers"} {
		t.Setenv(Variable(name), variables[name])
	}
}

func TestEverySpellingOfAnEndpointIsOne(t *testing.T) {
	withEnvironment(t, nil)
	for _, text := range []string{
		"https://radar.example.com/ops", "https://radar.example.com/ops/\r\n", " HTTPS://Radar.Example.com:443/ops//", "https://radar.example.com/ops/api/admin/",
	} {
		settings, err := Resolve(Arguments{Endpoint: text, APIKey: "key"}, "test")
		if err != nil || settings.Endpoint.String() != "https://radar.example.com/ops" {
			t.Errorf("%q gives %v, %v", text, settings.Endpoint, err)
		}
	}
}

func TestWhichCredentialIsUsed(t *testing.T) {
	for _, c := range []struct {
		arguments   Arguments
		environment map[string]string
		want        [4]string // key, token, client ID, client secret
	}{
		{Arguments{}, map[string]string{"api_key": "k\n", "api_token": " "}, [4]string{"k"}},
		{Arguments{APIKey: "argument"}, map[string]string{"api_key": "variable"}, [4]string{"argument"}},
		{Arguments{APIToken: "t"}, map[string]string{"api_key": "k", "client_id": "i"}, [4]string{1: "t"}},
		{Arguments{ClientID: "i"}, map[string]string{"api_key": "k", "client_secret": "s"}, [4]string{2: "i", 3: "s"}},
	} {
		withEnvironment(t, c.environment)
		c.arguments.Endpoint = "https://radar.example.com"
		s, err := Resolve(c.arguments, "test")
		if got := [4]string{s.APIKey, s.APIToken, s.ClientID, s.ClientSecret}; err != nil || got != c.want {
			t.Errorf("%+v with %v gives %q, %v", c.arguments, c.environment, got, err)
		}
	}
}

func TestBadSettingsAreNamedAndNotRepeated(t *testing.T) {
	withEnvironment(t, nil)
	const endpoint = "https://radar.example.com"
	for _, c := range []struct {
		arguments Arguments
		name      string
	}{
		{Arguments{APIKey: "hunter2"}, "endpoint"},
		{Arguments{Endpoint: "radar.example.com", APIKey: "k"}, "endpoint"},
		{Arguments{Endpoint: "https://user:hunter2@radar.example.com", APIKey: "k"}, "endpoint"},
		{Arguments{Endpoint: endpoint + "?token=hunter2", APIKey: "k"}, "endpoint"},
		{Arguments{Endpoint: endpoint, APIKey: "hunter2", APIToken: "hunter2"}, "api_key"},
		{Arguments{Endpoint: endpoint, APIToken: "Bearer hunter2"}, "api_token"},
		{Arguments{Endpoint: endpoint, APIKey: "hunter2\r\nX-Other: 1"}, "api_key"},
		{Arguments{Endpoint: endpoint, ClientSecret: "hunter2"}, "client_id"},
		{Arguments{Endpoint: endpoint, ClientID: "i"}, "client_secret"},
		{Arguments{Endpoint: endpoint, APIKey: "k", CACertificate: "/etc/ssl/hunter2.pem"}, "ca_certificate"},
		{Arguments{Endpoint: endpoint, APIKey: "k", RequestTimeout: "30"}, "request_timeout"},
		{Arguments{Endpoint: endpoint, APIKey: "k", MaxRetries: "-1"}, "max_retries"},
	} {
		_, err := Resolve(c.arguments, "test")
		if problem, ok := errors.AsType[*SettingError](err); !ok || problem.Name != c.name || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v gives %v, want an error on %s", c.arguments, err, c.name)
		}
	}
}
