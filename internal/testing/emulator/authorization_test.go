package emulator

import (
	"net/http"
	"testing"
)

func TestAuthorizationSettings(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	put := func(body Object) answer { return h.send(http.MethodPut, urlOf(AuthorizationSettings), body) }
	h.get(urlOf(AuthorizationSettings)).expect(200, `{"default_role":"viewer","role_mappings":[]}`)
	group := Object{"source": "groups", "value": " ops ", "role_profile_id": unknownID}
	put(Object{"default_role": "helpdesk", "role_mappings": []Object{group}}).expect(200)
	put(Object{"default_role": "", "role_mappings": nil}).expect(200, "helpdesk", string(encode(group)))
	put(Object{"default_role": "root"}).expect(400, `"error":"default_role`)
	put(Object{"role_mappings": []Object{
		group,
		{"source": "email", "value": "example.com", "role": "admin"},
		{"source": "email_domain", "value": "example.com", "claim": "mail", "role": "admin"},
		{"source": "claim", "value": "x", "extra": 1},
	}}).expect(422, "!mapping 0", "mapping 1: value must contain @; mapping 2: claim", "3: unknown key extra", "3: claim is required", "3: one of")
	h.Configure(func(b *Behavior) { b.EarlyIdentity = true })
	put(Object{"role_mappings": []Object{group}}).expect(422, "unknown key role_profile_id")
}
