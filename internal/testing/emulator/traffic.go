package emulator

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
)

// Request is one request that reached the Server. Its maps and slices must not be changed.
type Request struct {
	Method string
	Path   string
	Query  url.Values
	Header http.Header
	Body   []byte
	// Status is what the client was sent: zero when the connection was dropped, or no answer has begun.
	Status int
	// Handled is the emulator's own status, which a fault may have kept from the client. It is zero when a fault
	// kept the request from the emulator.
	Handled int
	// Changed marks a write that really changed the store, unlike a replay, a refusal or a no-op.
	Changed bool
}

type traffic struct {
	mu         sync.Mutex
	requests   []*Request
	violations []string
}

// Requests returns the requests since the start or the last ResetRequests, in order of arrival.
func (s *Server) Requests() []Request {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	requests := make([]Request, len(s.traffic.requests))
	for i, logged := range s.traffic.requests {
		requests[i] = *logged
	}
	return requests
}

// ResetRequests forgets the requests so far. Violations and the count of connections stay.
func (s *Server) ResetRequests() {
	s.traffic.update(func() { s.traffic.requests = nil })
}

// Violations describes each accepted request, and each of the emulator's own answers, that broke the contract.
func (s *Server) Violations() []string {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return slices.Clone(s.traffic.violations)
}

func (t *traffic) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

func (t *traffic) addViolations(found []string) {
	if len(found) > 0 {
		t.update(func() { t.violations = append(t.violations, found...) })
	}
}

// receive logs a request, and passes it to a fault or to the emulator.
func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	logged := &Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Header: r.Header.Clone(), Body: body}
	if !s.options.SkipRequestLog {
		s.traffic.update(func() { s.traffic.requests = append(s.traffic.requests, logged) })
	}
	w = &loggingWriter{ResponseWriter: w, server: s, logged: logged}
	emulate := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.handle(w, r, logged) })

	// An interceptor may read the body, so it is set anew afterwards.
	r.Body = io.NopCloser(bytes.NewReader(body))
	effect := s.faults.effectFor(r)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if effect == nil {
		emulate(w, r)
		return
	}
	effect(w, r, emulate)
}

// loggingWriter notes the status that the client gets, and dates the answer by the Server's clock.
type loggingWriter struct {
	http.ResponseWriter
	server *Server
	logged *Request
	begun  bool
}

func (w *loggingWriter) WriteHeader(status int) {
	if w.begun {
		return
	}
	w.begun = true
	w.server.traffic.update(func() { w.logged.Status = status })
	if _, dated := w.Header()["Date"]; !dated {
		w.Header().Set("Date", w.server.clock.now().Format(http.TimeFormat))
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *loggingWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.ResponseWriter.Write(data)
}

func (w *loggingWriter) Flush() {
	w.WriteHeader(http.StatusOK)
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *loggingWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return http.NewResponseController(w.ResponseWriter).Hijack()
}
