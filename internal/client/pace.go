package client

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// pacer keeps the rate-limited routes within the budget that they share. The server's window slides, and its headers
// say how much of the budget is spent but not when each request leaves the window, so the pacer keeps that account.
// A token bucket would not do: its burst and its refill together exceed one window's budget.
type pacer struct {
	queue chan struct{} // held by the caller whose turn is next, so that callers go in order
	news  chan struct{} // wakes that caller when an attempt ends

	mutex    sync.Mutex
	limit    int         // 0 until an answer has named one
	spent    []time.Time // when each counted request, of any process, has certainly left the window; in order
	window   time.Duration
	granted  int // turns whose attempts have not ended
	finished int // attempts that have ended
}

func newPacer() *pacer { return &pacer{queue: make(chan struct{}, 1), news: make(chan struct{}, 1)} }

// wait returns once the budget has room for some requests, and counts them as granted.
func (p *pacer) wait(ctx context.Context, turns int) error {
	resume := StopClock(ctx)
	defer resume()
	select {
	case p.queue <- struct{}{}:
		defer func() { <-p.queue }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		granted, freed := p.grant(turns)
		if granted {
			return nil
		}
		select {
		case <-freed:
		case <-p.news:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// grant takes turns, or returns a channel that tells when the oldest request leaves the window.
func (p *pacer) grant(turns int) (granted bool, freed <-chan time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.expire()
	// Another process may have spent the budget, so a run's first request goes alone and finds out.
	if p.finished == 0 && p.granted > 0 {
		return false, nil
	}
	room := p.limit - len(p.spent) - p.granted
	if p.limit == 0 || min(turns, p.limit) <= room {
		p.granted += turns
		return true, nil
	}
	if len(p.spent) == 0 {
		return false, nil
	}
	return false, time.After(time.Until(p.spent[0]))
}

// expire forgets the requests that have left the window.
func (p *pacer) expire() {
	now := time.Now()
	p.spent = slices.DeleteFunc(p.spent, func(until time.Time) bool { return !until.After(now) })
}

// release gives back turns that are over or were not used.
func (p *pacer) release(turns int) {
	p.mutex.Lock()
	p.granted -= turns
	p.mutex.Unlock()
	select {
	case p.news <- struct{}{}:
	default:
	}
}

// begin waits for one attempt's turn. The caller passes the response, or nil, to the function that it returns.
func (p *pacer) begin(ctx context.Context) (func(*http.Response), error) {
	if !takeReservedTurn(ctx) {
		if err := p.wait(ctx, 1); err != nil {
			return nil, err
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	finishedBefore := p.finished
	return func(response *http.Response) {
		p.record(response, finishedBefore)
		p.release(1)
	}, nil
}

// record counts an attempt, and corrects the account by what the server says is spent.
func (p *pacer) record(response *http.Response, finishedBefore int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.expire()
	overlapping := p.finished - finishedBefore // the server may have counted these after it wrote this answer's headers
	p.finished++
	count := len(p.spent) + 1
	if budget, stated := budgetOf(response); stated {
		p.limit = budget.limit
		p.window = budget.window
		count = min(max(count, budget.used), budget.used+overlapping)
	}
	// What others have spent is taken to be as new as this request, and what has left the window to be the oldest.
	until := time.Now().Add(p.window)
	added := max(count-len(p.spent), 1)
	p.spent = append(p.spent, slices.Repeat([]time.Time{until}, added)...)
	slices.SortFunc(p.spent, time.Time.Compare)
	kept := min(count, p.limit)
	p.spent = p.spent[len(p.spent)-kept:]
	// A 429 says when the oldest request leaves the window, which may be sooner than the account has it.
	if response != nil && response.StatusCode == http.StatusTooManyRequests && len(p.spent) > 0 {
		if wait := retryAfter(response.Header); wait > 0 && time.Until(p.spent[0]) > wait {
			p.spent[0] = time.Now().Add(wait)
		}
	}
}

// budget is what a response's headers say of the rate limit.
type budget struct {
	limit, used int
	window      time.Duration // how long the answered request stays counted, at most
}

// budgetOf reads the rate-limit headers. A limit too large for 16 bits is one that no run reaches.
func budgetOf(response *http.Response) (_ budget, stated bool) {
	if response == nil {
		return budget{}, false
	}
	limit, limitErr := strconv.ParseUint(response.Header.Get("X-RateLimit-Limit"), 10, 16)
	remaining, remainingErr := strconv.ParseUint(response.Header.Get("X-RateLimit-Remaining"), 10, 16)
	reset, resetErr := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64)
	if limitErr != nil || remainingErr != nil || resetErr != nil || remaining > limit {
		return budget{}, false
	}
	// The reset is cut to whole seconds, so the request may count for one more.
	window := time.Unix(reset+1, 0).Sub(dateOf(response.Header))
	window = min(max(window, 0), MaxRetryAfter)
	return budget{limit: int(limit), used: int(limit - remaining), window: window}, true
}

// reservationKey finds, in a context, the number of turns that Reserve has left.
type reservationKey struct{}

// takeReservedTurn uses up one of the turns that Reserve put in the context, and reports whether there was one.
func takeReservedTurn(ctx context.Context) bool {
	reserved, ok := ctx.Value(reservationKey{}).(*atomic.Int64)
	if !ok {
		return false
	}
	left := reserved.Add(-1)
	return left >= 0
}

// Reserve waits until some rate-limited requests can follow each other without a pause, as a read and the write that
// it vouches for must. They are sent with the context that it returns. release gives back those that were not sent.
func (c *Client) Reserve(ctx context.Context, requests int) (_ context.Context, release func(), _ error) {
	if err := c.pacer.wait(ctx, requests); err != nil {
		return ctx, func() {}, &Error{Reason: "The wait for the server's rate limit was interrupted, and nothing was sent.", cause: err}
	}
	reserved := new(atomic.Int64)
	reserved.Store(int64(requests))
	release = func() {
		unused := max(reserved.Swap(0), 0)
		c.pacer.release(int(unused))
	}
	return context.WithValue(ctx, reservationKey{}, reserved), release, nil
}
