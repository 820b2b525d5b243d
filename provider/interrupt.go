package provider

import (
	"context"
	"time"
)

// gracePeriod is shorter than the 7.5 s or more that CI runners allow between their first signal and a kill.
const gracePeriod = 5 * time.Second

// outlasting returns a context for a write. It ends at the limit, or a grace period after Terraform is
// interrupted, so that a write in flight can finish and be recorded.
func outlasting(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, cancel) })
	return detached, func() {
		stop()
		cancel()
	}
}
