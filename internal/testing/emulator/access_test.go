package emulator

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"
)

func (h harness) exchange(client Credentials, scope string) answer {
	h.t.Helper()
	form := url.Values{
		"grant_type": {"client_credentials"}, "client_id": {client.ClientID}, "client_secret": {client.ClientSecret}, "scope": {scope},
	}
	return h.send(http.MethodPost, "/oauth/token", form.Encode(), "Authorization", "", "Content-Type", "application/x-www-form-urlencoded")
}

func TestAccessClasses(t *testing.T) {
	admin := start(t, Options{})
	key := []string{"Authorization", "", "X-API-Key", admin.APIKey}
	badToken := []string{"Authorization", "Bearer " + admin.APIKey, "X-API-Key", admin.APIKey}
	nothing, reader := admin.as(Account{Permissions: []string{}}), admin.as(Account{Scope: "read"})
	rule := admin.create(EventRules, nil)
	admin.create(AlertRules, nil)
	for name, c := range map[string]struct {
		collection  Collection
		headers     []string
		list, post  int
		listed, got string
	}{
		"key":                       {Secrets, key, 200, 201, "[", "id"},
		"bearer wins over key":      {Secrets, badToken, 401, 401, "unauthorized", "message"},
		"inactive":                  {Secrets, admin.as(Account{Inactive: true}), 401, 401, "unauthorized", "message"},
		"read scope":                {Secrets, reader, 200, 403, "[", "insufficient_scope"},
		"narrow scope":              {Secrets, admin.as(Account{Scope: "edge.manage"}), 403, 403, "granted", "granted"},
		"no permission":             {Secrets, nothing, 403, 403, "Forbidden", "Forbidden"},
		"catalog viewer":            {Repositories, admin.as(Account{Role: "viewer"}), 200, 403, "items", "forbidden"},
		"assigner":                  {PluginAssignments, admin.as(Account{Permissions: []string{"plugins.assign"}}), 403, 403, "Forbidden", `"forbidden"`},
		"key on bearer route":       {RoleProfiles, key, 401, 403, "authentication_required", "Forbidden"},
		"bad token on bearer route": {RoleProfiles, badToken, 401, 401, "authentication_required", "authentication_required"},
		"key on JSON:API":           {EventRules, key, 200, 403, `"data":[]`, "Forbidden"},
		"bad token on JSON:API":     {EventRules, badToken, 200, 403, `"data":[]`, `"code":"forbidden"`},
		"no view on JSON:API":       {EventRules, admin.as(Account{Permissions: []string{"observability.rules.create"}}), 200, 201, `"data":[]`, "id"},
		"read scope on JSON:API":    {EventRules, reader, 200, 403, rule, "insufficient_scope"},
		"viewer role":               {AlertRules, admin.as(Account{Role: "viewer"}), 200, 403, "threshold", "forbidden"},
		"helpdesk role":             {AlertRules, admin.as(Account{Role: "helpdesk"}), 200, 403, `"data":[]`, "forbidden"},
		"role without permissions":  {AlertRules, nothing, 200, 201, "threshold", "id"},
	} {
		t.Run(name, func(t *testing.T) {
			h := harness{admin.Server, t}
			h.get(urlOf(c.collection), c.headers...).expect(c.list, c.listed)
			h.post(c.collection, nil, c.headers...).expect(c.post, c.got)
		})
	}

	admin.send(http.MethodDelete, urlOf(Secrets, unknownID), nil, badToken...).expect(401)
	admin.delete(Controllers, unknownID, admin.as(Account{Permissions: []string{"ansible.controllers.manage"}})...).expect(403)
	admin.Configure(func(b *Behavior) { b.LaxScopes = true })
	admin.post(EventRules, nil, reader...).expect(201)
	admin.post(Secrets, nil, reader...).expect(403)
	admin.Configure(func(b *Behavior) { b.PassiveProxy = true })
	admin.get(urlOf(RoleProfiles)).expect(401)
	admin.get(urlOf(Secrets)).expect(200)
}

func TestAnExpiredTokenSeesNoJSONAPIRows(t *testing.T) {
	h := start(t, Options{})
	id := h.create(AlertRules, nil)
	h.ExpireTokens()
	h.get(urlOf(AlertRules, id)).expect(404, "not_found")
	h.delete(AlertRules, id).expect(404)
	h.get("/api/srql/catalog").expect(401)
	h.delete(AlertRules, id, h.as(Account{})...).expect(200, id)
}

func TestJSONAPIMediaTypes(t *testing.T) {
	h := start(t, Options{})
	h.post(EventRules, nil, "Content-Type", "application/json").expect(415)
	h.post(EventRules, nil, "Content-Type", jsonAPIMediaType+"; charset=utf-8").expect(415)
	h.send(http.MethodPost, urlOf(EventRules), Object{"name": "bare"}).expect(400, "invalid_body")
	h.get(urlOf(EventRules), "Accept", jsonAPIMediaType).expect(406)
	h.Configure(func(b *Behavior) { b.Newer = true })
	h.get(urlOf(EventRules), "Accept", jsonAPIMediaType).expect(200)
}

func TestTokenExchange(t *testing.T) {
	h := start(t, Options{})
	issued := h.exchange(h.Credentials, "read,unheard").expect(200, `"scope":"read"`, `"expires_in":3600`)
	equal(t, issued.header.Get("Cache-Control"), "no-store")
	token := []string{"Authorization", "Bearer " + issued.object().Text("access_token")}
	h.get(urlOf(Secrets), token...).expect(200)
	h.post(Secrets, nil, token...).expect(403)
	h.Advance(time.Hour)
	h.get(urlOf(Secrets), token...).expect(401)

	h.exchange(Credentials{ClientID: h.ClientID, ClientSecret: "wrong"}, "").expect(401, "invalid_client")
	h.exchange(h.Credentials, "unheard").expect(403, "unauthorized_client")
	h.exchange(h.Account(Account{Scope: "read mcp"}), "").expect(400, "unauthorized_client")
	h.send(http.MethodPost, "/oauth/token", Object{}).expect(400, "invalid_request")
	h.send(http.MethodPost, "/oauth/token", Object{"grant_type": "password"}).expect(400, "unsupported_grant_type")

	basic := &http.Request{Header: http.Header{}}
	basic.SetBasicAuth(h.ClientID, h.ClientSecret)
	h.send(http.MethodPost, "/oauth/token", "grant_type=client_credentials&client_secret=wrong",
		"Authorization", basic.Header.Get("Authorization")).expect(200)
}

func TestRateLimits(t *testing.T) {
	h := start(t, Options{})
	for limit, request := range map[int]func() answer{
		tokenAttemptsPerWindow: func() answer { return h.exchange(h.Credentials, "") },
		queriesPerWindow:       func() answer { return h.get("/api/srql/catalog") },
	} {
		for _, lift := range []func(){
			func() { h.Advance(time.Minute) },
			func() { h.Configure(func(b *Behavior) { b.NoRateLimits = true }) },
		} {
			h.Configure(func(b *Behavior) { b.NoRateLimits = false })
			h.Advance(time.Minute)
			for range limit {
				request().expect(200)
			}
			if request().expect(429).header.Get("Retry-After") == "" {
				t.Error("no Retry-After")
			}
			lift()
			request().expect(200)
		}
	}
}

func TestTheCatalogHasEveryPermissionOfTheContract(t *testing.T) {
	h := start(t, Options{})
	h.get(urlOf(RoleProfiles, "catalog")).expect(200, `"section":"settings"`)
	for pattern, r := range h.contract.routes {
		for _, key := range r.needs.permissions {
			if !slices.Contains(permissionsOfRole(adminRole), key) {
				t.Errorf("%s needs %s", pattern, key)
			}
		}
	}
}

func TestUnknownAndBuiltInRoleProfiles(t *testing.T) {
	h := start(t, Options{})
	viewer, _ := h.Named(RoleProfiles, "Viewer")
	h.get(urlOf(RoleProfiles, unknownID)).expect(422, `[{"message":"Validation error"}]`)
	for id, code := range map[string]string{unknownID: "role_profile_not_found", viewer.Text("id"): "system_profile_not_mutable"} {
		h.patch(RoleProfiles, id, Object{"name": "other"}).expect(400, code)
		h.delete(RoleProfiles, id).expect(400, code)
	}
	h.delete(RoleProfiles, h.create(RoleProfiles, nil)).expect(200, `{"status":"deleted"}`)
}
