package client

import (
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func resolveWith(arguments Arguments) (Settings, error) {
	arguments.Endpoint, arguments.APIKey = "https://radar.example.com", "k"
	return Resolve(arguments, "test")
}

func refusedQuietly(t *testing.T, err error, setting, says string) {
	t.Helper()
	problem, ok := errors.AsType[*SettingError](err)
	if !ok || problem.Name != setting || !strings.Contains(problem.Problem, says) || strings.Contains(strings.ToLower(err.Error()), "hunter2") {
		t.Errorf("got %v, want %q on %s, and no value", err, says, setting)
	}
}

func TestEverySpellingOfHeadersIsOne(t *testing.T) {
	want := http.Header{"X-Id": {"a:b=="}, "Cookie": {"a=1; b=2"}}
	for _, text := range []string{
		"X-Id: a:b==\nCookie: a=1; b=2", "\ufeff  x-id:a:b==\r\n\r\n  COOKIE : a=1; b=2\r\n", "X-Id=a:b==\nCookie=a=1; b=2\n",
		"\ufeff{\"x-id\": \"a:b==\\n\",\r\n \"Cookie\": \"a=1; b=2\"}\n",
	} {
		withEnvironment(t, map[string]string{"headers": text})
		if s, err := resolveWith(Arguments{Headers: map[string]string{}}); err != nil || !reflect.DeepEqual(s.Headers, want) {
			t.Errorf("%q gives %v, %v", text, s.Headers, err)
		}
	}
	if s, err := resolveWith(Arguments{Headers: map[string]string{"x-own": "1\n"}}); err != nil || !reflect.DeepEqual(s.Headers, http.Header{"X-Own": {"1"}}) {
		t.Errorf("the argument does not win: %v, %v", s.Headers, err)
	}
}

func TestBadHeadersAreRefusedAndNotRepeated(t *testing.T) {
	for text, says := range map[string]string{
		"hunter2": "line 1", "A: 1\nhunter2==": "line 2", "hunter2=": "empty", `A="hunter2"`: "quotes",
		"A=hunter2,B=2": "several", "A: hunter2; B: 2": "several", `A: hunter2\nB: 2`: "several", "X-A=hunter2 X-B=2": "several",
		`{"A": hunter2}`: "JSON", `{"A hunter2": "1"}`: "name", `{"A": "hunter2\r\nB: 2"}`: "line break", "A: hunter2\na: 2": "two values",
		"aUTHORIZATION: hunter2": "Authorization", "x_api_key: hunter2": "X-API-Key", "if-match: *": "If-Match", "HOST: hunter2": "Host",
	} {
		withEnvironment(t, map[string]string{"headers": text})
		_, err := resolveWith(Arguments{})
		refusedQuietly(t, err, "headers", says)
	}
}

func TestEveryHeaderThatIsSentIsReserved(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	_, _ = fastRetryClient(t, server, func(*Settings) {}).Do(t.Context(), createSecretRequest(RetryNever))
	for name := range server.Requests()[0].Header {
		if _, err := resolveHeaders(map[string]string{strings.ToLower(name): "other"}); err == nil {
			t.Errorf("%s can be overridden", name)
		}
	}
}

func TestClientCertificateSettings(t *testing.T) {
	withEnvironment(t, nil)
	certificate, key, err := emulator.NewClientCertificate()
	_, otherKey, otherErr := emulator.NewClientCertificate()
	if err != nil || otherErr != nil {
		t.Fatal(err, otherErr)
	}
	untidy := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n    ") }
	for _, pair := range [][2]string{{certificate, key}, {untidy(certificate), untidy(key)}, {key + certificate, certificate + key}} {
		if s, err := resolveWith(Arguments{ClientCertificate: pair[0], ClientKey: pair[1]}); err != nil || s.ClientCertificate == nil {
			t.Errorf("%q is refused: %v", pair[0], err)
		}
	}
	for _, c := range []struct{ certificate, key, setting, says string }{
		{certificate, "", "client_key", "not set"},
		{"", key, "client_certificate", "not set"},
		{key, certificate, "client_certificate", "no PEM certificate"},
		{certificate, "hunter2.key", "client_key", "not a path"},
		{certificate, strings.ReplaceAll(key, "PRIVATE", "ENCRYPTED PRIVATE"), "client_key", "passphrase"},
		{certificate, otherKey, "client_key", "not the key"},
	} {
		_, err := resolveWith(Arguments{ClientCertificate: c.certificate, ClientKey: c.key})
		refusedQuietly(t, err, c.setting, c.says)
	}
}
