package emulator

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"
)

// call is one request on its way through the emulator proper, past any fault.
type call struct {
	server   *Server
	behavior Behavior
	request  *http.Request
	body     []byte
	route    *route
	// table is the route's collection. It is set, and may be used, only while the database is locked.
	table *table
	// id is the key of the object in the path.
	id             string
	pathParameters map[string]string

	caller *bearer
	// blind is a JSON:API caller from whom every row is hidden.
	blind bool
	// keyBusy says that another request was running with the same idempotency key.
	keyBusy bool
	changed bool
}

type callKey struct{}

func callOf(r *http.Request) *call {
	return r.Context().Value(callKey{}).(*call)
}

// handle answers as ServiceRadar does. The answer is checked and logged before the client can see any of it.
func (s *Server) handle(w http.ResponseWriter, r *http.Request, logged *Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	c := &call{server: s, behavior: s.behavior.get(), body: body}
	c.request = r.WithContext(context.WithValue(r.Context(), callKey{}, c))
	c.request.Body = io.NopCloser(bytes.NewReader(body))

	answer := httptest.NewRecorder()
	s.router.ServeHTTP(answer, c.request)
	if !s.options.SkipContractCheck {
		s.traffic.addViolations(c.violations(answer))
	}
	s.traffic.update(func() { logged.Handled, logged.Changed = answer.Code, logged.Changed || c.changed })

	if tag := answer.Header().Get("ETag"); tag != "" && c.behavior.ETag != nil {
		answer.Header().Del("ETag")
		if rewritten := c.behavior.ETag(tag); rewritten != "" {
			answer.Header().Set("ETag", rewritten)
		}
	}
	relay(w, answer)
}

func relay(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

func (s *Server) newRouter() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, r := range s.contract.routes {
		mux.HandleFunc(pattern, serve(r, r.perform))
	}
	for _, collection := range []Collection{AlertRules, EventRules} {
		list := s.contract.shapes[collection].list
		mux.HandleFunc("GET "+list.Path+"/active", serve(list, (*call).listActiveResources))
	}
	mux.HandleFunc("POST "+s.contract.shapes[EdgeSites].item+"/bundle", s.reportBundleRequest)
	mux.HandleFunc("GET "+v2DocumentPath, serve(s.contract.v2DocumentRoute(), (*call).readV2Document))
	mux.HandleFunc("/", serve(nil, nil))
	return mux
}

// serve wraps an operation in what precedes them all. A nil route is one that the server does not have.
func serve(route *route, perform operation) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := callOf(r)
		if c.route = route; route != nil {
			c.pathParameters = pathParameters(r, route.Path)
			c.id = c.server.contract.shapes[route.collection].keyIn(c.pathParameters)
		}
		answer := c.screen()
		if answer == nil {
			defer c.claimKey()()
			// Parameters come after the credential, since a stranger gets 401 and not 428.
			answer = c.checkParameters()
		}
		c.linger()
		if answer == nil {
			answer = c.locked(perform)
		}
		answer.write(w)
	}
}

func (c *call) screen() *reply {
	switch {
	case c.behavior.Migrating:
		return textReply(http.StatusServiceUnavailable, "Database migrations are running").withHeader("Retry-After", "5")
	case c.route == nil || slices.Contains(c.behavior.Missing, c.route.collection):
		return plainRefusal(http.StatusNotFound)
	}
	if refusal := c.negotiate(); refusal != nil {
		return refusal
	}
	return c.authorize()
}

// linger is the time that the server spends on a request. It holds no lock, only the idempotency key.
func (c *call) linger() {
	if pause, ok := c.request.Context().Value(duringKey{}).(func()); ok {
		pause()
	}
	if c.behavior.Latency > 0 {
		select {
		case <-time.After(c.behavior.Latency):
		case <-c.server.closed:
			panic(http.ErrAbortHandler)
		}
	}
}

// locked runs an operation with the database locked.
func (c *call) locked(perform operation) *reply {
	if perform == nil {
		return explained(http.StatusNotImplemented, "not_emulated", "The emulator has no behavior for "+c.route.Operation.OperationID)
	}
	if c.reads() {
		c.server.mu.RLock()
		defer c.server.mu.RUnlock()
	} else {
		c.server.mu.Lock()
		defer c.server.mu.Unlock()
	}
	c.table = c.server.db.tables[c.route.collection]
	return perform(c)
}

func (c *call) reads() bool {
	return c.route.Method == http.MethodGet
}
