package emulator

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

func (h harness) rotate(id string, values Object, headers ...string) answer {
	h.t.Helper()
	return h.send(http.MethodPost, urlOf(Secrets, id, "rotate"), Object{"values": values}, headers...)
}

func TestMaterialChecks(t *testing.T) {
	server := start(t, Options{}).Server
	block, err := ssh.MarshalPrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), "")
	if err != nil {
		t.Fatal(err)
	}
	v3 := Object{"username": "monitor", "auth_password": "example"}
	token := Object{"user": "root@pam", "realm": "pam", "token_id": "a", "token_secret": "b"}
	for i, c := range []struct {
		provider, method string
		values           Object
		newer            bool
		status           int
		fragment         string
	}{
		{"snmp", "community", Object{"community": "public"}, false, 201, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(`{"community":"public"}`)))},
		{"snmp", "community", Object{"community": "public", "version": "v2c"}, false, 400, "undeclared_credential_field"},
		{"snmp", "community", Object{"community": "public", "version": "v2c"}, true, 201, "!v2c"},
		{"snmp", "v3", v3.with(Object{"auth_protocol": "SHA-256"}), false, 201, `"username":"monitor"`},
		{"snmp", "v3", v3.with(Object{"auth_protocol": "SHA-256"}), true, 400, "auth_protocol"},
		{"snmp", "v3", v3.with(Object{"security_level": "authPriv"}), true, 400, "priv_password"},
		{"proxmox", "proxmox_api_token", token, false, 201, `"credential_kind":"api_token"`},
		{"proxmox", "proxmox_api_token", token, true, 400, "field user"},
		{"proxmox", "ssh_private_key", Object{"username": "a", "private_key": string(pem.EncodeToMemory(block))}, false, 201, "SHA256:"},
		{"proxmox", "ssh_private_key", Object{"username": "a", "private_key": "text"}, false, 400, "invalid_private_key"},
		{"awx", "bearer_token", Object{"api_token": "a"}, false, 201, `"next_rotation_due_at":null`},
		{"awx", "bearer_token", Object{"api_token": "a"}, true, 201, `!"next_rotation_due_at":null`},
		{"awx", "bearer_token", Object{}, false, 400, "api_token"},
		{"awx", "bearer_token", Object{"api_token": strings.Repeat("a", maxValueBytes+1)}, false, 400, "api_token"},
		{"awx", "password", Object{}, false, 400, "credential_method_not_found"},
		{"nothing", "password", Object{}, false, 400, "provider nothing"},
	} {
		t.Run(fmt.Sprint(i, c.provider), func(t *testing.T) {
			server.Configure(func(b *Behavior) { b.Newer = c.newer })
			harness{server, t}.post(Secrets, Object{"provider": c.provider, "auth_method": c.method, "values": c.values}).
				expect(c.status, c.fragment, `!"values"`)
		})
	}
}

func TestRotationOfOddSecrets(t *testing.T) {
	h := start(t, Options{})
	for _, c := range []struct {
		fields   Object
		status   int
		fragment string
	}{
		{Object{}, 200, `"metadata":{}`},
		{Object{"rotation_state": "rotation_failed"}, 200, `"rotation_state":"active"`},
		{Object{"source_type": "external_reference"}, 400, "credential_rotation_not_supported"},
		{Object{"rotation_state": "disabled"}, 400, "credential_rotation_not_allowed"},
		{Object{"managed_by": "cloud"}, 400, "credential_rotation_not_allowed"},
		{Object{"provider": "uninstalled"}, 400, "credential_descriptor_unavailable"},
		{Object{"provider": "snmp"}, 400, "credential_auth_method_ambiguous"},
	} {
		id := h.Insert(Secrets, Object{"name": "older", "provider": "awx"}.with(c.fields))
		h.rotate(id, Object{"api_token": "new"}).expect(c.status, c.fragment)
	}
}

func TestAManagedSecretCanOnlyBeRead(t *testing.T) {
	h := start(t, Options{})
	id := h.create(Secrets, Object{"values": Object{"api_token": " kept\n"}})
	h.Edit(Secrets, id, Object{"managed_by": "cloud"})
	h.get(urlOf(Secrets, id)).expect(200, "!managed_by", `"metadata":{"auth_method":"bearer_token"`)
	h.patch(Secrets, id, Object{"name": "other"}).expect(422, "managed_by")
	h.delete(Secrets, id).expect(422, "managed_by")
	equal(t, h.Material(id)["api_token"], " kept\n")
}
