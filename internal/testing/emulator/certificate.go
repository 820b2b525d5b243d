package emulator

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Hostname is a name that every Server's certificate covers. Go never proxies loopback, so proxy tests need it.
const Hostname = "serviceradar.test"

type tlsIdentity struct {
	authorityPEM string
	roots        *x509.CertPool
	leaf         tls.Certificate
}

func newTLSIdentity(ip net.IP) (*tlsIdentity, error) {
	from, until := time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	authority, err := issueCertificate(&x509.Certificate{
		Subject:               pkix.Name{CommonName: "ServiceRadar emulator CA " + rand.Text()},
		NotBefore:             from,
		NotAfter:              until,
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}, nil)
	if err != nil {
		return nil, err
	}
	leaf, err := issueCertificate(&x509.Certificate{
		Subject:     pkix.Name{CommonName: Hostname},
		NotBefore:   from,
		NotAfter:    until,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{Hostname, "localhost"},
		IPAddresses: []net.IP{ip},
	}, authority)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(authority.Leaf)
	return &tlsIdentity{authorityPEM: certificatePEM(authority), roots: roots, leaf: *leaf}, nil
}

// SelfSigned returns a certificate for a new key, in PEM with its final newline.
func SelfSigned(template *x509.Certificate) (string, error) {
	certificate, err := issueCertificate(template, nil)
	if err != nil {
		return "", err
	}
	return certificatePEM(certificate), nil
}

// issueCertificate signs the template for a new key; with no issuer, it signs itself.
func issueCertificate(template *x509.Certificate, issuer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, fmt.Errorf("signing a certificate: %w", err)
	}
	parsed, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("reading a new certificate: %w", err)
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: parsed}, nil
}

func certificatePEM(certificate *tls.Certificate) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}))
}

func (i *tlsIdentity) serverConfig() *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{i.leaf}, NextProtos: []string{"http/1.1"}, MinVersion: tls.VersionTLS12}
}

func (i *tlsIdentity) client() *http.Client {
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig:     &tls.Config{RootCAs: i.roots, MinVersion: tls.VersionTLS12},
		MaxIdleConnsPerHost: 32,
	}}
}
