package emulator

import (
	"net/http"
	"testing"

	"github.com/google/uuid"
)

func TestReceipts(t *testing.T) {
	server := start(t, Options{}).Server
	key := uuid.NewString() // one key serves all, since receipts are scoped by path
	for _, c := range []Collection{Secrets, Rules, Controllers, Repositories} {
		t.Run(string(c), func(t *testing.T) {
			h := harness{server, t}
			body := h.valid(c)
			post := func(body Object, headers ...string) answer {
				return h.send(http.MethodPost, urlOf(c), body, append([]string{idempotencyHeader, key}, headers...)...)
			}
			post(body, idempotencyHeader, "not a UUID").expect(400, "invalid_idempotency_key")
			post(body.with(Object{"name": nil})).expect(400)

			h.Configure(func(b *Behavior) { b.PlainClashes, b.AbsentIsInvalid = false, false })
			h.ResetRequests()
			id := post(body).expect(201).object().Text("id")
			h.Edit(c, id, Object{"description": "edited"})
			post(body).expect(201, id, "edited")
			equal(t, []bool{h.Requests()[0].Changed, h.Requests()[1].Changed}, []bool{true, false})

			post(body, h.as(Account{})...).expect(503, "idempotency_unavailable")
			h.Configure(func(b *Behavior) { b.PlainClashes = true })
			post(body, h.as(Account{})...).expect(422, "has already been taken")
			post(body, "Authorization", "Bearer "+h.exchange(h.Credentials, "").object().Text("access_token")).expect(422)
			h.Remove(c, id)
			post(body).expect(410, "idempotency_resource_deleted")
			h.Configure(func(b *Behavior) { b.AbsentIsInvalid = true })
			post(body).expect(422, "Validation error")
			post(body.with(Object{"name": "other"})).expect(409, "idempotency_conflict")
		})
	}
}

func TestRepositoriesNeedAKey(t *testing.T) {
	h := start(t, Options{})
	h.post(Repositories, nil, idempotencyHeader, "").expect(400, "idempotency_key_required")
	h.Configure(func(b *Behavior) { b.IdempotencyUnavailable = true })
	h.post(Repositories, nil).expect(503, "idempotency_unavailable")
	h.post(Secrets, nil, idempotencyHeader, "").expect(201)
}

func TestAKeyIsBusyWhileItsFirstRequestRuns(t *testing.T) {
	h := start(t, Options{})
	body, key := h.valid(Secrets), uuid.NewString()
	running, finish, first := make(chan struct{}), make(chan struct{}), make(chan answer)
	h.Inject(Fault{Effect: During(func() {
		close(running)
		<-finish
	})})
	go func() {
		got, _ := h.try(http.MethodPost, urlOf(Secrets), body, idempotencyHeader, key)
		first <- got
	}()

	<-running
	h.post(Secrets, body, idempotencyHeader, key).expect(409, "idempotency_in_progress")
	close(finish)
	equal(t, (<-first).status, 201)
	h.post(Secrets, body, idempotencyHeader, key).expect(201)
	equal(t, len(h.Objects(Secrets)), 1)
}

func TestAReplayedRotationIgnoresItsStaleTag(t *testing.T) {
	h := start(t, Options{})
	id := h.create(Secrets, nil)
	tag, key := h.tagOf(Secrets, id), uuid.NewString()
	rotate := func(key string) answer {
		return h.rotate(id, Object{"api_token": "second"}, ifMatchHeader, tag, idempotencyHeader, key)
	}
	first := rotate(key).expect(200)
	equal(t, rotate(key).expect(200).body, first.body)
	rotate(uuid.NewString()).expect(409, `"conflict"`)
	equal(t, h.Material(id), map[string]string{"api_token": "second"})
}

func TestATakenProfileNameIsAnInternalError(t *testing.T) {
	h := start(t, Options{})
	h.sendJSON(http.MethodPost, "/api/admin/role-profiles", Object{"name": "Admin", "permissions": []string{}}).expect(500, "internal_error")
}
