package playground

import (
	"io"
	"net/http"
	"sync"
)

// stateBackend is the least that the CLIs' http backend needs. Its one state ends with the emulator, as its objects do.
type stateBackend struct {
	mutex sync.Mutex
	state []byte
}

func (b *stateBackend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case err != nil:
		w.WriteHeader(http.StatusBadRequest)
	case r.Method == http.MethodPost:
		b.state = body
	default:
		_, _ = w.Write(b.state)
	}
}
