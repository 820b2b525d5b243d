package emulator

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

const maxValueBytes = 16384

// credentialMethod is one way in which a plugin signs in.
type credentialMethod struct {
	provider, name, kind string
	required, optional   []string
	// publicKey is the key of the value that is shown as the username.
	publicKey string

	// Only newer servers have the rest.
	newerOptional []string
	choices       map[string][]string
	// undelimited values are joined into one token, and so may hold none of its separators.
	undelimited []string
}

var credentialMethods = []*credentialMethod{
	{provider: "awx", name: "bearer_token", kind: "api_token", required: []string{"api_token"}},
	{
		provider: "snmp", name: "community", kind: "snmp", required: []string{"community"},
		newerOptional: []string{"version"}, choices: map[string][]string{"version": {"v1", "v2c"}},
	},
	{
		provider: "snmp", name: "v3", kind: "snmp", publicKey: "username",
		required: []string{"username", "auth_password"},
		optional: []string{"security_level", "auth_protocol", "priv_protocol", "priv_password"},
		choices: map[string][]string{
			"security_level": {"noAuthNoPriv", "authNoPriv", "authPriv"},
			"auth_protocol":  {"MD5", "SHA", "SHA224", "SHA256", "SHA384", "SHA512"},
			"priv_protocol":  {"DES", "AES", "AES192", "AES256"},
		},
	},
	{
		provider: "proxmox", name: "proxmox_api_token", kind: "api_token", publicKey: "user",
		required:    []string{"user", "realm", "token_id", "token_secret"},
		undelimited: []string{"user", "realm", "token_id"},
	},
	{
		provider: "proxmox", name: "ssh_private_key", kind: "ssh_private_key", publicKey: "username",
		required: []string{"username", "private_key"}, optional: []string{"passphrase"},
	},
	{provider: "vulncheck", name: "api_token", kind: "api_token", required: []string{"api_token"}},
}

func methodsOf(provider string) []*credentialMethod {
	return slices.DeleteFunc(slices.Clone(credentialMethods), func(m *credentialMethod) bool { return m.provider != provider })
}

func findMethod(provider, name string) *credentialMethod {
	for _, method := range methodsOf(provider) {
		if method.name == name {
			return method
		}
	}
	return nil
}

func (m *credentialMethod) check(values map[string]string, newer bool) *reply {
	declared := slices.Concat(m.required, m.optional)
	if newer {
		declared = append(declared, m.newerOptional...)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(declared, key) {
			return coded(http.StatusBadRequest, "undeclared_credential_field")
		}
		if len(values[key]) > maxValueBytes || newer && !m.newerAccepts(key, values[key]) {
			return invalidRequest("invalid credential field " + key)
		}
	}
	for _, key := range m.requiredKeys(values, newer) {
		if strings.TrimSpace(values[key]) == "" {
			return invalidRequest("missing credential field " + key)
		}
	}
	if m.kind == "ssh_private_key" && sshPublicKey(values) == nil {
		return coded(http.StatusBadRequest, "invalid_private_key")
	}
	return nil
}

func (m *credentialMethod) newerAccepts(key, value string) bool {
	if choices := m.choices[key]; choices != nil && value != "" {
		return slices.Contains(choices, value)
	}
	return !slices.Contains(m.undelimited, key) || !strings.ContainsAny(value, "@!=")
}

func (m *credentialMethod) requiredKeys(values map[string]string, newer bool) []string {
	switch level := values["security_level"]; {
	case newer && level == "noAuthNoPriv":
		return []string{"username"}
	case newer && level == "authPriv":
		return []string{"username", "auth_password", "priv_password"}
	}
	return m.required
}

// sshPublicKey returns nil unless the values hold a private key that can be read.
func sshPublicKey(values map[string]string) ssh.PublicKey {
	key := []byte(values["private_key"])
	signer, err := ssh.ParsePrivateKey(key)
	var locked *ssh.PassphraseMissingError
	if errors.As(err, &locked) {
		signer, err = ssh.ParsePrivateKeyWithPassphrase(key, []byte(values["passphrase"]))
	}
	if err != nil {
		return nil
	}
	return signer.PublicKey()
}

// fingerprint is unsalted, as the server's is, so that tests can show that it never reaches state.
func fingerprint(values map[string]string) string {
	if key := sshPublicKey(values); key != nil {
		return ssh.FingerprintSHA256(key)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(encode(values)))
}
