package playground

import (
	"fmt"
	"net/http"
	"sync/atomic"
)

// Shop is the service that the examples watch.
type Shop struct{ broken atomic.Bool }

// Break makes the shop fail its health check.
func (s *Shop) Break() { s.broken.Store(true) }

// Mend undoes Break.
func (s *Shop) Mend() { s.broken.Store(false) }

func (s *Shop) register(routes *http.ServeMux) {
	routes.HandleFunc("/", s.serveHealth)
	routes.HandleFunc("/api/products", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, `{"items":[{"id":"teapot"}]}`)
	})
	routes.HandleFunc("POST /break", func(w http.ResponseWriter, _ *http.Request) {
		s.Break()
		_, _ = fmt.Fprintln(w, "The shop has lost its database.")
	})
	routes.HandleFunc("POST /mend", func(w http.ResponseWriter, _ *http.Request) {
		s.Mend()
		_, _ = fmt.Fprintln(w, "The shop is well again.")
	})
}

func (s *Shop) serveHealth(w http.ResponseWriter, _ *http.Request) {
	code, status := http.StatusOK, "ok"
	if s.broken.Load() {
		code, status = http.StatusServiceUnavailable, "no database"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = fmt.Fprintf(w, `{"status":%q,"queue":{"depth":12}}`+"\n", status)
}
