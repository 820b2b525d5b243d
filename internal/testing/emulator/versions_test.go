package emulator

import (
	"net/http"
	"regexp"
	"testing"
	"time"
)

func TestPreconditions(t *testing.T) {
	server := start(t, Options{}).Server
	for _, c := range []Collection{Secrets, Rules, Controllers, Repositories} {
		t.Run(string(c), func(t *testing.T) {
			h := harness{server, t}
			id := h.create(c, nil)
			tag := h.get(urlOf(c, id)).header.Get("ETag")
			equal(t, tag, h.tagOf(c, id))
			equal(t, h.get(urlOf(c)).header.Get("ETag"), "")
			for _, bad := range []string{"*", "W/" + tag, tag + ", " + tag, tag[:len(tag)-1] + `-gzip"`} {
				h.patch(c, id, Object{}, ifMatchHeader, bad).expect(400, "invalid_precondition")
			}
			h.patch(c, id, Object{}, ifMatchHeader, staleTag).expect(409, `"conflict"`)
			h.delete(c, id, ifMatchHeader, "").expect(428, "precondition_required")
			h.patch(c, id, Object{}, ifMatchHeader, "").expect(map[bool]int{true: 428, false: 200}[c == Repositories])
			equal(t, h.patch(c, id, Object{"description": nil}).header.Get("ETag"), tag)
			h.get(urlOf(c, unknownID)).expect(404, `{"errors":{"detail":"Not Found"}}`)
		})
	}
}

func TestEveryWriteMovesTheVersionForward(t *testing.T) {
	h := start(t, Options{})
	future := time.Now().Add(time.Hour)
	rule, controller, repository := h.create(Rules, nil), h.create(Controllers, nil), h.create(Repositories, nil)
	secret := h.Insert(Secrets, Object{"name": "ahead", "updated_at": future})
	format := regexp.MustCompile(`^"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z"$`)
	for _, c := range []struct {
		collection Collection
		id         string
		write      func()
	}{
		{Rules, rule, func() { h.TestRule(rule, "success") }},
		{Controllers, controller, func() { h.Probe(controller, "ok") }},
		{Repositories, repository, func() { h.Sync(repository, "ok") }},
		{Secrets, secret, func() { h.Rotate(secret, map[string]string{"api_token": "same"}) }},
	} {
		for range 50 {
			before := h.tagOf(c.collection, c.id)
			c.write()
			if after := h.tagOf(c.collection, c.id); after <= before || !format.MatchString(after) {
				t.Fatalf("%s went from %s to %s", c.collection, before, after)
			}
		}
	}
}

func TestOpaqueAndRewrittenTags(t *testing.T) {
	h := start(t, Options{})
	id := h.create(Secrets, nil)
	h.Configure(func(b *Behavior) { b.OpaqueTags = true })
	tag := h.get(urlOf(Secrets, id)).header.Get("ETag")
	h.patch(Secrets, id, Object{}).expect(409)
	h.Configure(func(b *Behavior) { b.ETag = func(tag string) string { return "W/" + tag } })
	equal(t, h.patch(Secrets, id, Object{}, ifMatchHeader, tag).expect(200).header.Get("ETag"), "W/"+tag)
}

func TestDeleteGuards(t *testing.T) {
	h := start(t, Options{})
	secret := h.create(Secrets, nil)
	rule := h.create(Rules, Object{"secret_id": secret, "ca_bundle_pem": certificateFor(t, time.Hour)})
	controller := h.create(Controllers, Object{"sync_credential_secret_id": secret})
	h.delete(Secrets, secret).expect(409, "credential_in_use")

	h.delete(Rules, rule, ifMatchHeader, staleTag).expect(409, `"conflict"`)
	h.delete(Rules, rule).expect(409, "credential_rule_must_be_disabled")
	h.Advance(2 * time.Hour)
	h.patch(Rules, rule, Object{"enabled": false}).expect(422, "expired")
	h.send(http.MethodPost, urlOf(Rules, rule, "disable"), nil).expect(200, `"enabled":false`)
	h.Grant(rule, time.Minute)
	h.delete(Rules, rule).expect(409, "credential_rule_in_use")
	h.Advance(time.Minute)
	h.delete(Rules, rule).expect(204)

	h.delete(Controllers, controller, ifMatchHeader, staleTag).expect(409, "controller_must_be_disabled")
	h.Probe(controller, "ok")
	h.send(http.MethodPost, urlOf(Controllers, controller, "disable"), nil).expect(200)
	release := h.Hold(controller)
	h.delete(Controllers, controller).expect(409, "controller_in_use")
	release()
	h.delete(Controllers, controller).expect(204)

	h.delete(Secrets, secret).expect(409, "credential_in_use")
	h.Advance(DefaultGrant)
	h.delete(Secrets, secret).expect(204)

	repository := h.create(Repositories, nil)
	h.Hold(repository)
	h.delete(Repositories, repository, ifMatchHeader, staleTag).expect(409, "repository_in_use")
}
