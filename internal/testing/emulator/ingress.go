package emulator

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// Ingress is what stands in front of a Server. The zero value lets everything through.
type Ingress struct {
	// ClientCertificate, in PEM, is the one certificate with which a new connection is accepted.
	ClientCertificate string
	// RefusesOverHTTP completes a handshake that lacks the certificate, and answers 400, as nginx does.
	RefusesOverHTTP bool
	// Header must have the value Token, or the answer is 403.
	Header, Token string
	// Elsewhere is the status of every path but /api and /oauth/token.
	Elsewhere int
}

// NewClientCertificate returns a self-signed certificate and its key, in PEM.
func NewClientCertificate() (certificate, key string, err error) {
	issued, err := issueCertificate(&x509.Certificate{
		Subject: pkix.Name{CommonName: "runner"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}, nil)
	if err != nil {
		return "", "", err
	}
	der, err := x509.MarshalPKCS8PrivateKey(issued.PrivateKey)
	if err != nil {
		return "", "", fmt.Errorf("encoding a key: %w", err)
	}
	return certificatePEM(issued), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), nil
}

// ingressTLS gives each handshake the demands of the Ingress of that moment.
func (s *Server) ingressTLS(plain *tls.Config) *tls.Config {
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		ingress := s.behavior.get().Ingress
		if ingress.ClientCertificate == "" {
			return plain, nil
		}
		mutual := plain.Clone()
		mutual.ClientAuth, mutual.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
		mutual.ClientCAs.AppendCertsFromPEM([]byte(ingress.ClientCertificate))
		if ingress.RefusesOverHTTP {
			mutual.ClientAuth = tls.VerifyClientCertIfGiven
		}
		return mutual, nil
	}}
}

// admit passes on the requests that the Ingress lets through. The others are not logged.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) {
	var status int
	switch ingress := s.behavior.get().Ingress; {
	case ingress.ClientCertificate != "" && len(r.TLS.PeerCertificates) == 0:
		status = http.StatusBadRequest
	case ingress.Header != "" && r.Header.Get(ingress.Header) != ingress.Token:
		status = http.StatusForbidden
	case !strings.HasPrefix(r.URL.Path, "/api/") && r.URL.Path != "/oauth/token":
		status = ingress.Elsewhere
	}
	if status == 0 {
		s.receive(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, "<h1>"+http.StatusText(status)+"</h1>") // the client may have left
}
