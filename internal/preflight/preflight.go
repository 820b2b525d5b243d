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
	report.add("settings", OK, "%s, with %s", c.Endpoint(), describeCredential(c))
	// No route exists only to test a credential, so the first family's list stands in.
	probe := sync.OnceValue(func() error { return store.Probe(ctx, families.All[0]) })
	connect(ctx, c, probe, report)
	if report.OK {
		checkCredential(probe(), report)
	}
	if report.OK {
		readFamilies(ctx, store, skip, probe(), report)
	}
	return report.finish()
}

func describeCredential(c *client.Client) string {
	switch {
	case c.UsesClientCredentials():
		return "OAuth client credentials"
	case c.Settings.APIToken != "":
		return "a bearer token"
	}
	return "an API key"
}

// Wait repeats Once until it passes, fails on something that waiting cannot cure, or runs out of time.
func Wait(ctx context.Context, store *remote.Store, skip []string, limit time.Duration, waiting func(Finding)) Report {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var last Report
	pass := func() (none struct{}, _ error) {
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
	}
	pause := store.Client.Settings.FirstPause
	pauses := &backoff.ExponentialBackOff{InitialInterval: 2 * pause, MaxInterval: 20 * pause, Multiplier: 1.5}
	_, _ = backoff.Retry(ctx, pass, backoff.WithMaxElapsedTime(0), backoff.WithBackOff(pauses)) // the report is the result either way
	return last
}

// checkCredential judges the credential by the outcome of the first family's list.
func checkCredential(err error, report *Report) {
	refusal := client.AsError(err)
	// Any lasting error of ServiceRadar's own other than 401 shows that the credential was accepted.
	refusedAfterSignIn := refusal.Native && !refusal.Transient && refusal.Status != http.StatusUnauthorized
	if err != nil && !refusedAfterSignIn {
		report.fail("credential", refusal.Reason, refusal.Remedy, refusal.Transient)
		return
	}
	report.add("credential", OK, "accepted")
}

// readFamilies adds a step for each family. The first has been read already, with the outcome firstErr.
func readFamilies(ctx context.Context, store *remote.Store, skip []string, firstErr error, report *Report) {
	for i, f := range families.All {
		skipped := slices.ContainsFunc(skip, func(name string) bool { return SkipLimits().Clean(name) == f.GroupName() })
		switch {
		case skipped:
			report.add(f.GroupName(), Skipped, "as asked")
		case store.Reaches(f) != nil:
			report.add(f.GroupName(), Skipped, "needs client_id and client_secret, or api_token, in place of an API key")
		case i == 0:
			checkFamily(f, firstErr, report)
		default:
			checkFamily(f, store.Probe(ctx, f), report)
		}
	}
}

// checkFamily judges the outcome of reading a family.
func checkFamily(f *family.Family, err error, report *Report) {
	step := f.GroupName()
	orSkip := " If this runner does not need them, skip " + step + " (-skip)."
	refusal := client.AsError(err)
	switch {
	case err == nil:
		report.add(step, OK, "readable")
	case f.MayBeMissing && refusal.NotFound():
		report.add(step, Skipped, "the server is too old to have %s", f.Path)
	case refusal.Status == http.StatusForbidden:
		report.fail(step, refusal.Reason, refusal.Remedy+orSkip, false)
	case f.BearerOnly && refusal.Status == http.StatusUnauthorized:
		report.fail(step, refusal.Reason, remote.TokenIgnored+orSkip, false)
	default:
		report.fail(step, refusal.Reason, cmp.Or(refusal.Remedy, "Look at the server's log."), refusal.Transient)
	}
}
