package emulator

import (
	"net/http"
	"strings"
	"sync"
)

// Effect takes over a request. Calling next has the emulator handle it.
type Effect func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Fault applies an Effect to some requests.
type Fault struct {
	// Method is the request's method; empty matches all.
	Method string
	// Path is a part of the request's path; empty matches all.
	Path string
	// Skip is how many matching requests pass first.
	Skip int
	// Times is how often it fires: zero is once, and -1 is always.
	Times  int
	Effect Effect
}

type faults struct {
	mu          sync.Mutex
	pending     []*Fault
	interceptor func(*http.Request) Effect
	fired       int
	// choosing lets an interceptor use a seeded generator unguarded, and still call the Server.
	choosing sync.Mutex
}

// Inject adds a fault. A request meets at most one, the earliest that is ready, and later faults do not count it.
func (s *Server) Inject(fault Fault) {
	if fault.Times == 0 {
		fault.Times = 1
	}
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.pending = append(s.faults.pending, &fault)
}

// Intercept has a function choose an Effect, or nil, for each request that meets no injected fault. It is called for
// one request at a time, and replaces the one before it.
func (s *Server) Intercept(choose func(*http.Request) Effect) {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.interceptor = choose
}

// ClearFaults removes the injected faults and the interceptor.
func (s *Server) ClearFaults() {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.pending, s.faults.interceptor = nil, nil
}

// FaultsFired returns how many requests have met an Effect since the Server started.
func (s *Server) FaultsFired() int {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	return s.faults.fired
}

func (f *faults) effectFor(r *http.Request) Effect {
	effect, interceptor := f.nextInjected(r)
	if effect == nil && interceptor != nil {
		f.choosing.Lock()
		defer f.choosing.Unlock()
		effect = interceptor(r)
	}
	if effect != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.fired++
	}
	return effect
}

func (f *faults) nextInjected(r *http.Request) (Effect, func(*http.Request) Effect) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, fault := range f.pending {
		matches := (fault.Method == "" || fault.Method == r.Method) && strings.Contains(r.URL.Path, fault.Path)
		switch {
		case !matches || fault.Times == 0:
		case fault.Skip > 0:
			fault.Skip--
		default:
			fault.Times = max(fault.Times-1, -1)
			return fault.Effect, nil
		}
	}
	return nil, f.interceptor
}
