package client

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/pemtext"
)

// resolveIngress checks the settings that are for what stands in front of ServiceRadar.
func (s *Settings) resolveIngress(arguments Arguments) error {
	headers, err := resolveHeaders(arguments.Headers)
	if err != nil {
		return &SettingError{"headers", err.Error()}
	}
	s.Headers = headers
	return s.resolveClientCertificate(arguments)
}

func (s *Settings) resolveClientCertificate(arguments Arguments) error {
	certificate := pemtext.Repair(Setting("client_certificate", arguments.ClientCertificate))
	key := pemtext.Repair(Setting("client_key", arguments.ClientKey))
	switch {
	case certificate == "" && key == "":
		return nil
	case certificate == "":
		return &SettingError{"client_certificate", "is not set, and client_key needs it"}
	case key == "":
		return &SettingError{"client_key", "is not set, and client_certificate needs it"}
	case !holdsPEM(certificate, "CERTIFICATE"):
		return &SettingError{"client_certificate",
			`holds no PEM certificate: give the text and not a path, as in file("client.pem") or "$(cat client.pem)"`}
	case !holdsPEM(key, "PRIVATE KEY"):
		return &SettingError{"client_key", `holds no PEM private key: give the text and not a path, as in "$(cat client.key)"`}
	case strings.Contains(key, "ENCRYPTED PRIVATE KEY-") || strings.Contains(key, "Proc-Type: 4,ENCRYPTED"):
		return &SettingError{"client_key", "is encrypted: give it without its passphrase, as `openssl pkey -in client.key` prints it"}
	}
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err != nil { // the library's error may quote the input
		return &SettingError{"client_key", "is not the key of the first certificate in client_certificate, or one of the two is damaged"}
	}
	s.ClientCertificate = &pair
	return nil
}

func holdsPEM(text, kind string) bool {
	return slices.ContainsFunc(pemtext.Blocks(text), func(block *pem.Block) bool { return strings.HasSuffix(block.Type, kind) })
}

// mutualTLS presents the client certificate, and remembers that one was asked for, which explains a later refusal.
type mutualTLS struct {
	certificate *tls.Certificate
	asked       atomic.Bool
}

// present answers a server's request for a certificate. It ignores the server's list of issuers, which is often incomplete.
func (m *mutualTLS) present(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	m.asked.Store(true)
	if m.certificate == nil {
		return &tls.Certificate{}, nil
	}
	return m.certificate, nil
}

func (m *mutualTLS) remedy() string {
	if m.certificate == nil {
		return "The server asks for a client certificate. Set client_certificate and client_key " +
			"(or SERVICERADAR_CLIENT_CERTIFICATE and SERVICERADAR_CLIENT_KEY) to their PEM text."
	}
	return "The server may not accept client_certificate. Check that it has not expired, " +
		"that the ingress trusts its issuer, and that any intermediate certificates follow it."
}

// explainFailure names the certificate when a server that asked for one ends the connection. Under TLS 1.3 the
// refusal comes after the handshake, so a reset can overtake the alert.
func (m *mutualTLS) explainFailure(e *Error) {
	operation, isNetworkError := errors.AsType[*net.OpError](e.cause)
	if !m.asked.Load() || !isNetworkError || neverConnected(e.cause) {
		return
	}
	if operation.Op == opTLSAlert {
		e.Remedy = m.remedy()
		e.AtIngress = true
		return
	}
	e.Remedy += " " + m.remedy()
}

// certificateRefusals are the statuses with which an ingress refuses a missing or bad client certificate.
var certificateRefusals = []int{
	http.StatusBadRequest,
	http.StatusUnauthorized,
	http.StatusForbidden,
	495, // nginx: bad certificate
	496, // nginx: no certificate
}

// explainRefusal adds what an ingress may want to a refusal that is not ServiceRadar's.
func (m *mutualTLS) explainRefusal(e *Error) {
	if e.Native || e.Code != "" {
		return
	}
	if m.asked.Load() && slices.Contains(certificateRefusals, e.Status) {
		e.Remedy += " " + m.remedy()
		e.AtIngress = true
	}
	if e.Status < http.StatusBadRequest || e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden {
		e.Remedy += " If an ingress wants a service token, check headers (or SERVICERADAR_HEADERS)."
		e.AtIngress = true
	}
}
