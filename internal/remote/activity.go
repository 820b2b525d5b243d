package remote

import (
	"context"
	"sync"
	"time"
)

// Activity counts the calls from Terraform that are under way in a run. The zero value has none.
type Activity struct {
	mutex   sync.Mutex
	calls   int
	lastEnd time.Time
}

// Begin notes a call. Call end when it returns.
func (a *Activity) Begin() (end func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.calls++
	return func() {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.calls--
		a.lastEnd = time.Now()
	}
}

// isAloneSince reports that no call but the asker's own has been under way since a time.
func (a *Activity) isAloneSince(since time.Time) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.calls <= 1 && a.lastEnd.Before(since)
}

// AwaitQuiet waits until no other call has been under way for a time. It gives up, and returns false, at the run's first write.
func (s *Store) AwaitQuiet(ctx context.Context, quiet time.Duration) bool {
	const looks = 15
	began := time.Now()
	ticker := time.NewTicker(quiet / looks)
	defer ticker.Stop()
	for !s.HasWritten() {
		if since := time.Now().Add(-quiet); began.Before(since) && s.Activity.isAloneSince(since) {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
	}
	return false
}
