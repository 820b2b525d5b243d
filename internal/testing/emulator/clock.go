package emulator

import (
	"sync/atomic"
	"time"
)

const timestampLayout = "2006-01-02T15:04:05.000000Z"

// clock is real time plus whatever Advance has added.
type clock struct {
	offset    atomic.Int64
	lastStamp time.Time // guarded by Server.mu
}

// Now returns the time on the Server's clock.
func (s *Server) Now() time.Time {
	return s.clock.now()
}

// Advance moves the clock behind timestamps, the Date header, grants, rate limits, and the expiry of OAuth tokens
// and of rules' certificates. The messages that fall due meanwhile are sent.
func (s *Server) Advance(d time.Duration) {
	s.clock.offset.Add(int64(d))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sweepUntil(s.clock.now())
}

func (c *clock) now() time.Time {
	return time.Now().Add(time.Duration(c.offset.Load())).UTC()
}

// stampAfter returns a timestamp later than all before it. It is also later than previous, which can be ahead of
// this clock in an inserted or restored row.
func (c *clock) stampAfter(previous string) string {
	stamp := c.now().Truncate(time.Microsecond)
	if !stamp.After(c.lastStamp) {
		stamp = c.lastStamp.Add(time.Microsecond)
	}
	c.lastStamp = stamp
	if floor := parseTimestamp(previous); !stamp.After(floor) {
		stamp = floor.Add(time.Microsecond)
	}
	return timestamp(stamp)
}

func timestamp(t time.Time) string {
	return t.UTC().Format(timestampLayout)
}

// parseTimestamp returns the zero time for anything that is not a timestamp.
func parseTimestamp(text string) time.Time {
	parsed, _ := time.Parse(time.RFC3339Nano, text)
	return parsed
}
