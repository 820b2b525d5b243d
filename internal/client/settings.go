package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/pemtext"
)

// The defaults of the two settings that bound a wait.
const (
	DefaultRequestTimeout = 30 * time.Second
	DefaultMaxRetries     = 6
)

// Arguments are settings as the user wrote them. An empty one is taken from its environment variable.
type Arguments struct {
	Endpoint, APIKey, APIToken, ClientID, ClientSecret, CACertificate string
	RequestTimeout, MaxRetries                                        string
	ClientCertificate, ClientKey                                      string
	Headers                                                           map[string]string
}

// Settings are checked, and ready for New.
type Settings struct {
	Endpoint                                 *url.URL
	APIKey, APIToken, ClientID, ClientSecret string
	Roots                                    *x509.CertPool   // nil for the system's alone
	ClientCertificate                        *tls.Certificate // nil for none
	Headers                                  http.Header      // sent with every request, and secret
	RequestTimeout                           time.Duration
	MaxRetries                               int
	// FirstPause is the wait before a first retry. Every other backoff is a multiple of it.
	FirstPause time.Duration
	Version    string
	// Log, when set, is told of every attempt.
	Log func(context.Context, Attempt)
}

// LongestPause is where backing off stops growing.
func (s Settings) LongestPause() time.Duration { return 32 * s.FirstPause }

// SettingError is a problem with one setting.
type SettingError struct {
	Name    string
	Problem string
}

func (e *SettingError) Error() string {
	return fmt.Sprintf("%s (or %s) %s", e.Name, Variable(e.Name), e.Problem)
}

// Variable is the environment variable of a setting.
func Variable(setting string) string { return "SERVICERADAR_" + strings.ToUpper(setting) }

// Setting returns an argument or, when that is empty, its environment variable.
func Setting(name, argument string) string {
	return cmp.Or(strings.TrimSpace(argument), strings.TrimSpace(os.Getenv(Variable(name))))
}

// Resolve completes arguments from the environment and checks them. Its errors repeat no value.
func Resolve(arguments Arguments, version string) (Settings, error) {
	s := Settings{
		RequestTimeout: DefaultRequestTimeout,
		MaxRetries:     DefaultMaxRetries,
		FirstPause:     250 * time.Millisecond,
		Version:        version,
	}
	endpoint, err := parseEndpoint(Setting("endpoint", arguments.Endpoint))
	if err != nil {
		return s, &SettingError{"endpoint", err.Error()}
	}
	s.Endpoint = endpoint
	if err := s.resolveCredential(arguments); err != nil {
		return s, err
	}
	if err := s.resolveRoots(arguments); err != nil {
		return s, err
	}
	if err := s.resolveIngress(arguments); err != nil {
		return s, err
	}
	if err := s.resolveWaits(arguments); err != nil {
		return s, err
	}
	return s, nil
}

func (s *Settings) resolveRoots(arguments Arguments) error {
	bundle := Setting("ca_certificate", arguments.CACertificate)
	if bundle == "" {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return &SettingError{"ca_certificate", "cannot be added to the system's roots: " + err.Error()}
	}
	if !roots.AppendCertsFromPEM([]byte(pemtext.Repair(bundle))) {
		return &SettingError{"ca_certificate",
			`holds no PEM certificate: give the text and not a path, as in file("ca.pem") or "$(cat ca.pem)"`}
	}
	s.Roots = roots
	return nil
}

func (s *Settings) resolveWaits(arguments Arguments) error {
	if text := Setting("request_timeout", arguments.RequestTimeout); text != "" {
		timeout, err := time.ParseDuration(text)
		if err != nil || timeout <= 0 {
			return &SettingError{"request_timeout", "must be a positive duration with a unit, such as 30s"}
		}
		s.RequestTimeout = timeout
	}
	if text := Setting("max_retries", arguments.MaxRetries); text != "" {
		retries, err := strconv.Atoi(text)
		if err != nil || retries < 0 {
			return &SettingError{"max_retries", "must be a whole number, 0 or more"}
		}
		s.MaxRetries = retries
	}
	return nil
}

func (s *Settings) resolveCredential(arguments Arguments) error {
	// A credential in the configuration also wins over another kind that the environment happens to hold.
	s.APIKey = strings.TrimSpace(arguments.APIKey)
	s.APIToken = strings.TrimSpace(arguments.APIToken)
	clientGiven := strings.TrimSpace(arguments.ClientID+arguments.ClientSecret) != ""
	noneGiven := s.APIKey+s.APIToken == "" && !clientGiven
	if noneGiven {
		s.APIKey = Setting("api_key", "")
		s.APIToken = Setting("api_token", "")
	}
	if noneGiven || clientGiven {
		s.ClientID = Setting("client_id", arguments.ClientID)
		s.ClientSecret = Setting("client_secret", arguments.ClientSecret)
	}
	return s.checkCredential()
}

// checkCredential requires exactly one credential, complete and on one line.
func (s *Settings) checkCredential() error {
	credentials := []struct{ name, value string }{
		{"api_key", s.APIKey},
		{"api_token", s.APIToken},
		{"client_secret", s.ClientID + s.ClientSecret},
	}
	var set []string
	for _, credential := range credentials {
		if strings.ContainsFunc(credential.value, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }) {
			return &SettingError{credential.name,
				`holds white space or a control character: give the value alone, on one line and without "Bearer"`}
		}
		if credential.value != "" {
			set = append(set, credential.name)
		}
	}
	switch {
	case len(set) == 0:
		return &SettingError{"api_key",
			"is not set, and neither is api_token, nor client_id with client_secret: set exactly one of the three"}
	case len(set) > 1:
		return &SettingError{set[0], fmt.Sprintf("is set together with %s (or %s): set exactly one credential", set[1], Variable(set[1]))}
	case s.ClientID == "" && s.ClientSecret != "":
		return &SettingError{"client_id", "is not set, and client_secret needs it"}
	case s.ClientID != "" && s.ClientSecret == "":
		return &SettingError{"client_secret", "is not set, and client_id needs it"}
	}
	return nil
}

// parseEndpoint gives every spelling of an endpoint one form, because state remembers it.
func parseEndpoint(text string) (*url.URL, error) {
	if text == "" {
		return nil, errors.New("is not set: give the server's address, such as https://serviceradar.example.com")
	}
	endpoint, err := url.Parse(text)
	switch {
	case err != nil || endpoint.Scheme != "https" || endpoint.Hostname() == "":
		return nil, errors.New("must be an https:// URL, such as https://serviceradar.example.com: " +
			"credentials are never sent over plain HTTP")
	case endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Fragment != "":
		return nil, errors.New("must hold no user name, password, query or fragment")
	}
	return &url.URL{
		Scheme: endpoint.Scheme,
		Host:   strings.TrimSuffix(strings.ToLower(endpoint.Host), ":443"),
		Path:   strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/api/admin"),
	}, nil
}
