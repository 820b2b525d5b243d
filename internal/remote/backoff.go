package remote

import (
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
)

// Pauses has a retry loop back off from a multiple of the client's first pause, until its context ends.
func (s *Store) Pauses(first float64) []backoff.RetryOption {
	settings := s.Client.Settings
	pauses := &backoff.ExponentialBackOff{
		InitialInterval:     time.Duration(first * float64(settings.FirstPause)),
		MaxInterval:         settings.LongestPause(),
		Multiplier:          backoff.DefaultMultiplier,
		RandomizationFactor: 0.2,
	}
	return []backoff.RetryOption{backoff.WithMaxElapsedTime(0), backoff.WithBackOff(pauses)}
}

// AfterPause has a retry loop go on after a failure, and wait as long as the server asked.
func AfterPause(err error) error {
	if wait := client.AsError(err).RetryAfter; wait > 0 && wait <= client.MaxRetryAfter {
		return errors.Join(err, &backoff.RetryAfterError{Duration: wait})
	}
	return err
}

// Exhausted reports whether a retry loop should stop after its latest failure.
func (s *Store) Exhausted(failures int, refusal *client.Error) bool {
	return !refusal.Transient || refusal.RetryAfter > client.MaxRetryAfter || failures > s.Client.Settings.MaxRetries
}
