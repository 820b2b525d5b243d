package emulator

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const idempotencyHeader = "Idempotency-Key"

type receiptKey struct {
	account int
	// viaClient is enough to tell OAuth clients apart, since an account has one.
	viaClient bool
	path      string
	key       string
}

type receipt struct {
	body [sha256.Size]byte
	id   string
}

// receiptKey reports false when the request has no key or its route takes none.
func (c *call) receiptKey() (receiptKey, bool) {
	values := c.request.Header.Values(idempotencyHeader)
	if len(values) == 0 || c.caller == nil || c.route.parameter(openapi3.ParameterInHeader, idempotencyHeader) == nil {
		return receiptKey{}, false
	}
	return receiptKey{
		account: c.caller.owner.number, viaClient: c.caller.viaClient,
		path: c.request.URL.Path, key: strings.ToLower(values[0]),
	}, true
}

// claimKey marks an unused key as running until release.
func (c *call) claimKey() (release func()) {
	key, keyed := c.receiptKey()
	if !keyed {
		return func() {}
	}
	s := c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	c.keyBusy = s.running[key]
	if _, used := s.db.receipts[key]; used || c.keyBusy {
		return func() {}
	}
	s.running[key] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, key)
	}
}

// once performs a write, unless the request's key shows that it was performed before.
func (c *call) once(status int, body Object, write func() (*row, *reply)) *reply {
	key, keyed := c.receiptKey()
	var digest [sha256.Size]byte
	if keyed {
		digest = sha256.Sum256(encode(body))
		if answer := c.answerForKey(status, key, body, digest); answer != nil {
			return answer
		}
	}
	stored, refusal := write()
	if refusal != nil {
		return refusal
	}
	if keyed {
		c.server.db.receipts[key] = receipt{body: digest, id: c.table.keyOf(stored)}
	}
	return c.show(status, stored)
}

// answerForKey returns a refusal or a replay, and nil for a sound key that is new.
func (c *call) answerForKey(status int, key receiptKey, body Object, digest [sha256.Size]byte) *reply {
	earlier, used := c.server.db.receipts[key]
	switch {
	case !isUUID(key.key):
		return invalidIdempotencyKey()
	case holdsFraction(map[string]any(body)):
		return coded(http.StatusBadRequest, "invalid_idempotent_request")
	case c.behavior.IdempotencyUnavailable:
		return coded(http.StatusServiceUnavailable, "idempotency_unavailable")
	case c.keyBusy:
		return conflict("idempotency_in_progress")
	case !used:
		return nil
	case earlier.body != digest:
		return conflict("idempotency_conflict")
	case c.table.rows[earlier.id] == nil && c.behavior.AbsentIsInvalid:
		return unexplainedValidationError()
	case c.table.rows[earlier.id] == nil:
		return coded(http.StatusGone, "idempotency_resource_deleted")
	}
	return c.show(status, c.table.rows[earlier.id])
}

// holdsFraction goes by how a number is written: the server reads 1.0 and 1e3 as floats too.
func holdsFraction(value any) bool {
	switch value := value.(type) {
	case json.Number:
		return strings.ContainsAny(value.String(), ".eE")
	case []any:
		return slices.ContainsFunc(value, holdsFraction)
	case map[string]any:
		return holdsFraction(slices.Collect(maps.Values(value)))
	}
	return false
}

func invalidIdempotencyKey() *reply {
	return coded(http.StatusBadRequest, "invalid_idempotency_key")
}
