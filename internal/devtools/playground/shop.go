package playground

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

// condition is how the shop answers its health check.
type condition struct {
	code   int
	status string
	queued int
	delay  time.Duration
	// news is what the request that brings the condition about is told.
	news string
}

var (
	well   = condition{code: http.StatusOK, status: "ok", queued: 12, news: "The shop is well again."}
	broken = condition{code: http.StatusServiceUnavailable, status: "no database", queued: 12, news: "The shop has lost its database."}

	// conditions are by the path to POST to.
	conditions = map[string]condition{
		"/mend":        well,
		"/break":       broken,
		"/slow":        {code: http.StatusOK, status: "ok", queued: 12, delay: time.Second, news: "The shop takes a second to answer."},
		"/backlog":     {code: http.StatusOK, status: "ok", queued: 500, news: "The shop has 500 orders in its queue."},
		"/maintenance": {code: http.StatusOK, status: "maintenance", queued: 12, news: "The shop shows its maintenance page."},
	}
)

// Shop is the service that the examples watch.
type Shop struct{ condition atomic.Pointer[condition] }

// Break makes the shop fail its health check.
func (s *Shop) Break() { s.condition.Store(&broken) }

// Mend undoes Break.
func (s *Shop) Mend() { s.condition.Store(&well) }

func (s *Shop) register(routes *http.ServeMux) {
	s.Mend()
	routes.HandleFunc("/", s.serveHealth)
	routes.HandleFunc("/api/products", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, `{"items":[{"id":"teapot"}]}`)
	})
	for path, next := range conditions {
		routes.HandleFunc("POST "+path, func(w http.ResponseWriter, _ *http.Request) {
			s.condition.Store(&next)
			_, _ = fmt.Fprintln(w, next.news)
		})
	}
}

func (s *Shop) serveHealth(w http.ResponseWriter, _ *http.Request) {
	now := s.condition.Load()
	time.Sleep(now.delay)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(now.code)
	_, _ = fmt.Fprintf(w, `{"status":%q,"queue":{"depth":%d}}`+"\n", now.status, now.queued)
}
