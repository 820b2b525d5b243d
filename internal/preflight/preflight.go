// Package preflight finds out, step by step, whether a runner can use a ServiceRadar. It only reads.
package preflight

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func familySteps() (names []string) {
	for _, f := range families.All {
		names = append(names, f.GroupName())
	}
	return names
}

func steps() []string {
	return append([]string{"settings", "dns", "proxy", "tls", "readiness", "credential"}, familySteps()...)
}

// SkipLimits accepts the names of the families.
func SkipLimits() family.Limits { return family.Limits{Enum: familySteps()} }

// BadSettings is the report for settings from which no client can be made.
func BadSettings(err error) Report {
	report := &Report{OK: true}
	report.fail("settings", err.Error(), "Set the SERVICERADAR_* environment variables as the provider takes them.", false)
	return report.finish()
}

// Once goes through the steps without retrying. It does not read the families that skip names.
func Once(ctx context.Context, store *remote.Store, skip []string) Report {
	c := store.Client
	report := &Report{OK: true, Endpoint: c.Endpoint()}
	credential := "an API key"
	if c.UsesClientCredentials() {
		credential = "OAuth client credentials"
	} else if c.Settings.APIToken != "" {
		credential = "a bearer token"
	}
	report.add("settings", OK, "%s, with %s", c.Endpoint(), credential)
	// No route exists only to test a credential, so the first family's list stands in.
	probe := sync.OnceValue(func() error { return store.Probe(ctx, families.All[0]) })
	if connect(ctx, c, probe, report); report.OK {
		readFamilies(ctx, store, skip, probe(), report)
	}
	return report.finish()
}

// Wait repeats Once until it passes, fails on something that waiting cannot cure, or runs out of time.
func Wait(ctx context.Context, store *remote.Store, skip []string, limit time.Duration, waiting func(Finding)) Report {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var last Report
	pause := store.Client.Settings.FirstPause
	_, _ = backoff.Retry(ctx, func() (none struct{}, _ error) { // the report is the result either way
		report := Once(ctx, store, skip)
		// A pass that the deadline cut short says less than the one before it.
		if report.OK || ctx.Err() == nil || last.Findings == nil {
			last = report
		}
		if report.OK || report.permanent {
			return none, nil
		}
		waiting(last.FirstFailure())
		return none, errors.New("not ready")
	}, backoff.WithMaxElapsedTime(0), backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: 2 * pause, MaxInterval: 20 * pause, Multiplier: 1.5}))
	return last
}

func readFamilies(ctx context.Context, store *remote.Store, skip []string, first error, report *Report) {
	skipped := func(f *family.Family) bool {
		return slices.ContainsFunc(skip, func(name string) bool { return SkipLimits().Clean(name) == f.GroupName() })
	}
	// Any lasting error of ServiceRadar's own other than 401 shows that the credential was accepted.
	if refusal := client.AsError(first); first != nil && (!refusal.Native || refusal.Transient || refusal.Status == http.StatusUnauthorized) {
		report.fail("credential", refusal.Reason, refusal.Remedy, refusal.Transient)
		return
	}
	report.add("credential", OK, "accepted")

	for i, f := range families.All {
		if skipped(f) {
			report.add(f.GroupName(), Skipped, "as asked")
			continue
		}
		if store.Reaches(f) != nil {
			report.add(f.GroupName(), Skipped, "needs client_id and client_secret, or api_token, in place of an API key")
			continue
		}
		err := first
		if i > 0 {
			err = store.Probe(ctx, f)
		}
		switch refusal := client.AsError(err); {
		case err == nil:
			report.add(f.GroupName(), OK, "readable")
		case f.MayBeMissing && refusal.NotFound():
			report.add(f.GroupName(), Skipped, "the server is too old to have %s", f.Path)
		case refusal.Status == http.StatusForbidden:
			report.fail(f.GroupName(), refusal.Reason, refusal.Remedy+" If this runner does not need them, skip "+f.GroupName()+" (-skip).", false)
		case f.BearerOnly && refusal.Status == http.StatusUnauthorized:
			report.fail(f.GroupName(), refusal.Reason, remote.TokenIgnored+" If this runner does not need them, skip "+f.GroupName()+" (-skip).", false)
		default:
			report.fail(f.GroupName(), refusal.Reason, cmp.Or(refusal.Remedy, "Look at the server's log."), refusal.Transient)
		}
	}
}
