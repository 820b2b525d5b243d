package emulator

import (
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	rateWindow             = time.Minute
	tokenAttemptsPerWindow = 20
	queriesPerWindow       = 120
)

// rateLimits has one window for each limit, since every client shares the loopback address.
type rateLimits struct {
	mu              sync.Mutex
	tokens, queries window
}

type window struct {
	ends time.Time
	used int
}

type allowance struct {
	exceeded  bool
	remaining int
	ends      time.Time
	wait      time.Duration
}

func (c *call) spend(w *window, limit int) allowance {
	c.server.limits.mu.Lock()
	defer c.server.limits.mu.Unlock()
	now := c.server.clock.now()
	if !now.Before(w.ends) || c.behavior.NoRateLimits {
		*w = window{ends: now.Add(rateWindow)}
	}
	w.used++
	return allowance{exceeded: w.used > limit, remaining: max(limit-w.used, 0), ends: w.ends, wait: w.ends.Sub(now)}
}

func (a allowance) retryAfter() string {
	return strconv.Itoa(wholeSeconds(a.wait))
}

// underQueryLimit gives the answer unless the limit that query routes share is spent.
func (c *call) underQueryLimit(answer *reply) *reply {
	usage := c.spend(&c.server.limits.queries, queriesPerWindow)
	if usage.exceeded {
		answer = jsonReply(http.StatusTooManyRequests, Object{"error": "rate_limited", "retry_after": wholeSeconds(usage.wait)}).
			withHeader("Retry-After", usage.retryAfter())
	}
	return answer.
		withHeader("X-RateLimit-Limit", strconv.Itoa(queriesPerWindow)).
		withHeader("X-RateLimit-Remaining", strconv.Itoa(usage.remaining)).
		withHeader("X-RateLimit-Reset", strconv.FormatInt(usage.ends.Unix(), 10))
}

func wholeSeconds(d time.Duration) int {
	return int(math.Ceil(d.Seconds()))
}
