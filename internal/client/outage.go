package client

import (
	"sync"
	"time"
)

// outage stops hundreds of resources from each waiting out the same dead server. Once one request has used up its
// retries, the others get a single attempt until the server answers again.
type outage struct {
	mutex   sync.Mutex
	since   time.Time
	dialErr error
}

func (o *outage) start(err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.since = time.Now()
	o.dialErr = nil
	if neverConnected(err) {
		o.dialErr = err
	}
}

func (o *outage) end() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.since = time.Time{}
	o.dialErr = nil
}

func (o *outage) active() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return !o.since.IsZero()
}

// unreachable returns the dial error of an outage that began within the window. Requests then fail without
// dialling, since each dial can be a long timeout.
func (o *outage) unreachable(window time.Duration) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if time.Since(o.since) < window {
		return o.dialErr
	}
	return nil
}
