package emulator

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	tokenAttemptsPerWindow = 20
	queriesPerWindow       = 120
)

// rateLimits has one window for each limit, since every client shares the loopback address.
type rateLimits struct {
	mu              sync.Mutex
	tokens, queries window
	refused         int
}

// window slides: it holds the times of the requests that it let through, oldest first.
type window []time.Time

type allowance struct {
	exceeded  bool
	remaining int
	// reset is a whole window from now, whenever the oldest request leaves it.
	reset time.Time
	wait  time.Duration
}

// RateLimited returns how many requests a rate limit has refused. ServiceRadar records each as a security event.
func (s *Server) RateLimited() int {
	s.limits.mu.Lock()
	defer s.limits.mu.Unlock()
	return s.limits.refused
}

func (c *call) spend(w *window, limit int) allowance {
	c.server.limits.mu.Lock()
	defer c.server.limits.mu.Unlock()
	now, length := c.server.clock.now(), cmp.Or(c.behavior.RateWindow, time.Minute)
	*w = slices.DeleteFunc(*w, func(at time.Time) bool { return c.behavior.NoRateLimits || now.Sub(at) >= length })
	if len(*w) >= limit {
		c.server.limits.refused++
		return allowance{exceeded: true, reset: now.Add(length), wait: (*w)[0].Add(length).Sub(now)}
	}
	*w = append(*w, now)
	return allowance{remaining: limit - len(*w), reset: now.Add(length)}
}

func (a allowance) retryAfter() string {
	return strconv.Itoa(wholeSeconds(a.wait))
}

// underQueryLimit performs an operation unless the limit that queries and checks share is spent.
func underQueryLimit(perform operation) operation {
	return func(c *call) *reply {
		usage := c.spend(&c.server.limits.queries, queriesPerWindow)
		answer := jsonReply(http.StatusTooManyRequests, Object{"error": "rate_limited", "retry_after": wholeSeconds(usage.wait)}).
			withHeader("Retry-After", usage.retryAfter())
		if !usage.exceeded {
			answer = perform(c)
		}
		return answer.
			withHeader("X-RateLimit-Limit", strconv.Itoa(queriesPerWindow)).
			withHeader("X-RateLimit-Remaining", strconv.Itoa(usage.remaining)).
			withHeader("X-RateLimit-Reset", strconv.FormatInt(usage.reset.Unix(), 10))
	}
}

func wholeSeconds(d time.Duration) int {
	return int(math.Ceil(d.Seconds()))
}
