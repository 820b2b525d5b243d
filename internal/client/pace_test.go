package client

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// slidingLimit is the server's limit of 120 a minute, for tests on synctest's clock.
type slidingLimit struct {
	mutex   sync.Mutex
	counted []time.Time
	refused int
	silent  bool // a proxy drops the headers
}

func (l *slidingLimit) answer() *http.Response {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now, response := time.Now(), &http.Response{StatusCode: http.StatusOK, Header: http.Header{}}
	l.counted = slices.DeleteFunc(l.counted, func(at time.Time) bool { return now.Sub(at) >= time.Minute })
	if len(l.counted) < 120 {
		l.counted = append(l.counted, now)
	} else {
		l.refused++
		response.StatusCode = http.StatusTooManyRequests
		response.Header.Set("Retry-After", strconv.Itoa(int(l.counted[0].Add(time.Minute).Sub(now).Seconds())+1))
	}
	if server := now.Add(-3 * time.Hour); !l.silent { // the server's clock is not ours
		response.Header.Set("Date", server.UTC().Format(http.TimeFormat))
		response.Header.Set("X-RateLimit-Limit", "120")
		response.Header.Set("X-RateLimit-Remaining", strconv.Itoa(120-len(l.counted)))
		response.Header.Set("X-RateLimit-Reset", strconv.FormatInt(server.Add(time.Minute).Unix(), 10))
	}
	return response
}

// send makes one attempt, which overtakes others on the way there and back.
func (l *slidingLimit) send(ctx context.Context, t *testing.T, p *pacer, random *rand.Rand) {
	finish, err := p.begin(ctx)
	if err != nil {
		t.Error(err)
		return
	}
	time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
	response := l.answer() //nolint:bodyclose // it has no body
	time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
	finish(response)
}

func TestPacingKeepsWithinASharedBudget(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		for spent, refusals := range map[int]int{0: 0, 60: 0, 115: 0, 119: 0, 120: 1} {
			synctest.Test(t, func(t *testing.T) {
				limit, p := &slidingLimit{}, newPacer()
				for range spent {
					limit.answer() //nolint:bodyclose // it has no body
					time.Sleep(time.Duration(seed) * 100 * time.Millisecond)
				}
				started := time.Now()
				var workers sync.WaitGroup
				for worker := range uint64(10) {
					workers.Go(func() {
						random := rand.New(rand.NewPCG(seed, worker))
						for range 30 {
							ctx, cancel := WithTimeout(t.Context(), time.Second)
							limit.send(ctx, t, p, random)
							cancel()
						}
					})
				}
				workers.Wait()
				windows := (300 + spent) / 110 // answers that overtake each other can leave a few turns of a window unused
				if took := time.Since(started); limit.refused != refusals || took > time.Duration(windows)*62*time.Second+15*time.Second {
					t.Errorf("seed %d, %d spent by another process: %d refused, in %s", seed, spent, limit.refused, took)
				}
			})
		}
	}
}

func TestNothingIsPacedWithoutTheHeaders(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		limit, p := &slidingLimit{silent: true}, newPacer()
		for range 130 {
			limit.send(t.Context(), t, p, rand.New(rand.NewPCG(1, 1)))
		}
		if len(p.spent) > 0 || p.granted != 0 {
			t.Errorf("%d spent and %d granted", len(p.spent), p.granted)
		}
	})
}

func TestReservedRequestsFollowEachOther(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		limit, c := &slidingLimit{}, &Client{pacer: newPacer()}
		var workers sync.WaitGroup
		for worker := range uint64(10) {
			workers.Go(func() {
				random := rand.New(rand.NewPCG(1, worker))
				for i := range 30 {
					ctx, release, err := c.Reserve(t.Context(), 2)
					started := time.Now()
					for range 1 + i%2 {
						limit.send(ctx, t, c.pacer, random)
					}
					if release(); err != nil || time.Since(started) > 2*time.Second {
						t.Errorf("a read and its write were %s apart: %v", time.Since(started), err)
					}
				}
			})
		}
		workers.Wait()
		if limit.refused > 0 || c.pacer.granted != 0 {
			t.Errorf("%d refused, and %d turns never given back", limit.refused, c.pacer.granted)
		}
	})
}

func TestATimeLimitRunsOnlyWhileItsClockDoes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		child, cancelChild := context.WithCancel(ctx)
		defer cancelChild()
		started := time.Now()
		time.Sleep(4 * time.Second)
		resume := StopClock(child)
		time.Sleep(time.Minute)
		resume()
		if <-child.Done(); time.Since(started) != 70*time.Second || !errors.Is(child.Err(), context.DeadlineExceeded) {
			t.Errorf("ended after %s with %v", time.Since(started), child.Err())
		}
	})
}

func TestAnInterruptEndsTheWaitForATurn(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := &Client{pacer: newPacer()}
		c.pacer.limit, c.pacer.spent = 1, []time.Time{time.Now().Add(time.Minute)}
		parent, interrupt := context.WithCancel(t.Context())
		ctx, cancel := WithTimeout(parent, time.Hour)
		defer cancel()
		time.AfterFunc(time.Second, interrupt)
		if _, _, err := c.Reserve(ctx, 1); !errors.Is(err, context.Canceled) || AsError(err).MayHaveLanded {
			t.Errorf("got %v", err)
		}
	})
}
