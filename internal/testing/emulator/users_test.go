package emulator

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestUsers(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	profile := h.create(RoleProfiles, nil)
	id := h.create(Users, Object{"email": "Ops@example.com", "display_name": "Ops", "role": "admin", "role_profile_id": profile, "password": "twelve-chars"})
	act := func(action string, body any) answer { return h.send(http.MethodPost, urlOf(Users, id, action), body) }
	equal(t, h.Material(id), map[string]string{"password": "twelve-chars"})
	h.patch(Users, id, Object{"display_name": "", "role": "", "role_profile_id": nil, "email": "x@example.com"}).
		expect(200, `"Ops"`, `"admin"`, profile, "Ops@example.com", `"has_password":true`, `"local_login_enabled":true`, "!twelve")
	h.patch(Users, id, Object{"role": "root"}).expect(400, "role must be one of")
	h.patch(Users, id, Object{"role_profile_id": unknownID}).expect(422, "role_profile_id")
	h.patch(Users, id, Object{"role": "viewer"}).expect(422, "last active admin")
	act("deactivate", nil).expect(422, "last active admin")
	act("local-login", nil).expect(200, `"local_login_enabled":false`)
	act("local-login", Object{"enabled": true}).expect(200, `"local_login_enabled":true`)
	h.get(urlOf(Users, unknownID)).expect(422, "Validation error")
	h.post(Users, Object{"email": "b@example.com", "password": "short"}).expect(422, "password")

	own := h.as(Account{UserID: id})
	claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(own[1], ".")[1])
	equal(t, strings.Contains(string(claims), `"sub":"user:`+id+`"`), true)
	h.SignInBySSO("sso@example.com", Object{"role": "admin"})
	h.send(http.MethodPost, urlOf(Users, id, "deactivate"), nil, own...).expect(200, "inactive")
	h.get(urlOf(Users), own...).expect(401)
	h.post(Users, Object{"email": "ops@EXAMPLE.com"}).expect(422, "already been taken")
	act("reactivate", nil).expect(200, `"active"`)
	h.delete(RoleProfiles, profile).expect(200)
	h.get(urlOf(Users, id)).expect(200, `"role_profile_id":null`)

	equal(t, h.SignInBySSO("ops@example.com", nil), "")
	h.get(urlOf(Users, h.SignInBySSO("SSO@example.com", Object{"role": "viewer", "display_name": "Renamed"}))).
		expect(200, `"admin"`, "Renamed", `"has_external_id":true`)
	for i := range 100 {
		h.Insert(Users, Object{"email": fmt.Sprint(i, "@example.com")})
	}
	for query, want := range map[string]int{"": 100, "?limit=5000": 102, "?role=admin": 2, "?limit=200&status=odd": 102} {
		equal(t, len(h.get(urlOf(Users)+query).column("id")), want)
	}
	h.Configure(func(b *Behavior) { b.EarlyIdentity = true })
	act("local-login", Object{"enabled": true}).expect(404)
	h.get(urlOf(Users, id)).expect(200, "!local_login_enabled")
}
