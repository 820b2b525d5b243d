package emulator

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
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
	id    string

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
	mux := gatedMux{ServeMux: http.NewServeMux(), contract: s.contract}
	api.HandlerWithOptions(operations{}, api.StdHTTPServerOptions{BaseRouter: mux, ErrorHandlerFunc: refuseParameter})
	for _, collection := range []Collection{AlertRules, EventRules} {
		list := s.contract.shapes[collection].list
		mux.ServeMux.HandleFunc("GET "+list.Path+"/active", gate(list, func(w http.ResponseWriter, r *http.Request) {
			perform(w, r, (*call).listActiveResources)
		}))
	}
	mux.ServeMux.HandleFunc("/", gate(nil, nil))
	return mux.ServeMux
}

// gatedMux puts the gate ahead of the generated parameter binding, since a stranger gets 401 and not 428.
type gatedMux struct {
	*http.ServeMux
	contract *contract
}

func (m gatedMux) HandleFunc(pattern string, next func(http.ResponseWriter, *http.Request)) {
	m.ServeMux.HandleFunc(pattern, gate(m.contract.routes[pattern], next))
}

// gate does what precedes every operation. A nil route is one that the server does not have.
func gate(route *route, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := callOf(r)
		c.route, c.id = route, strings.ToLower(r.PathValue("id"))
		refusal := c.screen()
		if refusal == nil {
			defer c.claimKey()()
		}
		c.linger()
		if refusal != nil {
			refusal.write(w)
			return
		}
		next(w, c.withoutBadLimit(r))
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

// perform runs an operation with the database locked.
func perform(w http.ResponseWriter, r *http.Request, operation func(*call) *reply) {
	callOf(r).locked(operation).write(w)
}

func (c *call) locked(operation func(*call) *reply) *reply {
	if c.reads() {
		c.server.mu.RLock()
		defer c.server.mu.RUnlock()
	} else {
		c.server.mu.Lock()
		defer c.server.mu.Unlock()
	}
	c.table = c.server.db.tables[c.route.collection]
	return operation(c)
}

func (c *call) reads() bool {
	return c.route.Method == http.MethodGet
}

// refuseParameter turns the generated binding's errors into the server's.
func refuseParameter(w http.ResponseWriter, _ *http.Request, err error) {
	var (
		absent    *api.RequiredHeaderError
		repeated  *api.TooManyValuesForParamError
		malformed *api.InvalidParamFormatError
		name      string
	)
	switch {
	case errors.As(err, &absent):
		name = absent.ParamName
	case errors.As(err, &repeated):
		name = repeated.ParamName
	case errors.As(err, &malformed):
		name = malformed.ParamName
	}
	switch {
	case name == ifMatchHeader && absent != nil:
		coded(http.StatusPreconditionRequired, "precondition_required").write(w)
	case name == ifMatchHeader:
		invalidPrecondition().write(w)
	case name == idempotencyHeader && absent != nil:
		coded(http.StatusBadRequest, "idempotency_key_required").write(w)
	case name == idempotencyHeader:
		invalidIdempotencyKey().write(w)
	default:
		invalidRequest(name + " is invalid").write(w)
	}
}
