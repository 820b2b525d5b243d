package drill

import (
	"context"
	"time"
)

// The pause between two looks grows from the first to the last.
const (
	firstPause = 100 * time.Millisecond
	lastPause  = 3 * time.Second
)

// poll looks until done says so, and reports false once patience has run out. It looks at least once.
func poll(ctx context.Context, patience time.Duration, done func(context.Context) (bool, error)) (bool, error) {
	deadline := time.Now().Add(patience)
	for pause := firstPause; ; pause = min(pause*3/2, lastPause) {
		if isDone, err := done(ctx); isDone || err != nil {
			return isDone, err
		}
		left := time.Until(deadline)
		if left <= 0 {
			return false, nil
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(min(pause, left)):
		}
	}
}
