package client

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// dateOf is the server's time in a response, or this machine's when it gives none.
func dateOf(header http.Header) time.Time {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

// ServerTime converts a local time to the server's clock, as its latest answer showed it. It is up to a second early.
func (c *Client) ServerTime(local time.Time) time.Time {
	return local.Add(time.Duration(c.clockOffset.Load()))
}

// timeLimit is a context that runs out after some time, not counting the time for which its clock is stopped.
type timeLimit struct {
	context.Context                 // the parent
	ended           context.Context // its cause is this context's error

	mutex sync.Mutex
	timer *time.Timer
	ends  time.Time     // while the clock runs
	left  time.Duration // while it is stopped
	stops int           // the calls of StopClock that have not resumed
}

type timeLimitKey struct{}

// WithTimeout is context.WithTimeout, except that waiting for a turn under the server's rate limit does not count.
func WithTimeout(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ended, end := context.WithCancelCause(context.WithoutCancel(parent))
	if err := parent.Err(); err != nil {
		end(err)
	}
	detach := context.AfterFunc(parent, func() { end(parent.Err()) })
	l := &timeLimit{
		Context: parent,
		ended:   ended,
		ends:    time.Now().Add(limit),
		timer:   time.AfterFunc(limit, func() { end(context.DeadlineExceeded) }),
	}
	return l, func() {
		detach()
		l.timer.Stop()
		end(context.Canceled)
	}
}

func (l *timeLimit) Done() <-chan struct{} { return l.ended.Done() }

func (l *timeLimit) Err() error { return context.Cause(l.ended) }

func (l *timeLimit) Value(key any) any {
	if key == (timeLimitKey{}) {
		return l
	}
	return l.Context.Value(key)
}

// StopClock pauses the nearest limit set by WithTimeout until resume is called.
func StopClock(ctx context.Context) (resume func()) {
	l, limited := ctx.Value(timeLimitKey{}).(*timeLimit)
	if !limited {
		return func() {}
	}
	l.stop()
	return l.resume
}

func (l *timeLimit) stop() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stops++
	if l.stops == 1 {
		l.timer.Stop()
		l.left = time.Until(l.ends)
	}
}

func (l *timeLimit) resume() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stops--
	if l.stops == 0 && l.Err() == nil {
		l.ends = time.Now().Add(l.left)
		l.timer.Reset(l.left)
	}
}
