package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

// shop is the service that the demo watches, on loopback.
type shop struct {
	*httptest.Server
	broken atomic.Bool
}

func startShop() *shop {
	s := &shop{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		code, status := http.StatusOK, "ok"
		if s.broken.Load() {
			code, status = http.StatusServiceUnavailable, "no database"
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, `{"status":%q}`, status)
	}))
	return s
}
