package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// instancesNamed bounds how many instances a summary describes.
const instancesNamed = 3

// ObserveCheck reads a check's verdicts. It is good when every instance is healthy, and every one shown is recent.
// Agents fetch their configuration once in each poll.
func ObserveCheck(ctx context.Context, s *remote.Store, slug string, poll time.Duration) (Observation, error) {
	f := families.DeclarativeCheck
	object, answer, err := s.GetWithAnswer(ctx, f, family.Record{f.Key: types.StringValue(slug)})
	if errors.Is(err, remote.ErrAbsent) {
		return Observation{}, fmt.Errorf("the server has no check with the slug %q", slug)
	} else if err != nil {
		return Observation{}, err
	}
	var body struct {
		Data struct {
			Rollup *api.CheckRollup `json:"instance_rollup"`
		} `json:"data"`
	}
	if err := json.Unmarshal(answer.Body, &body); err != nil || body.Data.Rollup == nil {
		return Observation{}, answer.Unexpected(errors.Join(errors.New("its instance_rollup cannot be read"), err))
	}
	rollup := *body.Data.Rollup
	var shown []api.CheckInstance
	if rollup.Instances != nil {
		shown = *rollup.Instances
	}
	for i, instance := range shown {
		if summary, err := instance.Summary.Get(); err == nil {
			shown[i].Summary.Set(withoutURLs(summary))
		}
	}
	rollup.Instances = new(append([]api.CheckInstance{}, shown...)) // a `for` expression fails on null

	check := views.DeclarativeCheckOf(object)
	interval := time.Duration(check.Schedule().IntervalSeconds().Value()) * time.Second
	recent := recency{
		now: s.Client.ServerTime(time.Now()), changed: lastChange(s, check), maxAge: MaxVerdictAge(check),
	}
	if !slices.ContainsFunc(check.Nodes().All(), isProbe) {
		poll = 0
	}
	if recent.changed.After(family.Time(check.InsertedAt().Value()).Add(recordingLag)) {
		recent.poll = poll // a check that was never edited has no old graph
	}
	faults := instanceFaults(shown, recent)
	state := check.State().Value()
	enabled, silent := state == "enabled", len(shown) == 0 || slices.ContainsFunc(shown, recent.isOld)
	summary := fmt.Sprintf("check %q has %s", slug, describeRollup(rollup, faults))
	if !enabled {
		summary += fmt.Sprintf("; its state is %q, so it does not run", state)
	}
	return Observation{
		Values: families.CheckRollupRecord(rollup), Summary: summary, Interval: poll + interval, Hopeless: !enabled,
		Explain: func(ctx context.Context) string { return explainCheck(ctx, s, check, silent) },
		Good:    enabled && len(shown) > 0 && rollup.Healthy == rollup.Total && len(faults) == 0,
	}, nil
}

// MaxVerdictAge allows for one run that is missed, and a next that starts late and takes all of its time.
func MaxVerdictAge(check views.DeclarativeCheck) time.Duration {
	schedule := check.Schedule()
	return time.Duration(2*schedule.IntervalSeconds().Value()+schedule.JitterSeconds().Value()+schedule.TimeoutSeconds().Value()) * time.Second
}

// LastEdit is when a check was last edited. It is zero after a pass of the server, which moves updated_at too.
func LastEdit(check views.DeclarativeCheck) time.Time {
	if updated := family.Time(check.UpdatedAt().Value()); updated.After(family.Time(check.LastEvaluatedAt().Value()).Add(recordingLag)) {
		return updated
	}
	return time.Time{}
}

// lastChange is the latest time at which a check is known to have been changed.
func lastChange(s *remote.Store, check views.DeclarativeCheck) time.Time {
	written := s.LastWrite(families.DeclarativeCheck, check.ID().Value())
	if edited := LastEdit(check); edited.After(written) {
		return edited
	}
	return written
}

// recency holds what a verdict must be newer than. Its times are the server's.
type recency struct {
	now, changed time.Time
	maxAge, poll time.Duration
}

func (r recency) isOld(instance api.CheckInstance) bool {
	return r.now.Sub(family.Time(instance.EvaluatedAt)) > r.maxAge
}

// instanceFaults describes the instances that are not both healthy and recent.
func instanceFaults(instances []api.CheckInstance, recent recency) (faults []string) {
	for _, instance := range instances {
		words := fmt.Sprintf("%q was %s at %s", instance.TargetKey, instance.Status, instance.EvaluatedAt)
		if summary, _ := instance.Summary.Get(); summary != "" {
			words += fmt.Sprintf(" (%q)", summary)
		}
		switch at := family.Time(instance.EvaluatedAt); {
		case !at.After(recent.changed):
			faults = append(faults, words+", which is before the last change at "+recent.changed.UTC().Format(time.RFC3339Nano))
		case !at.After(recent.changed.Add(recent.poll)):
			faults = append(faults, fmt.Sprintf("%s, which may be the old graph's verdict: an agent can take %s to fetch an edit", words, recent.poll))
		case recent.isOld(instance):
			faults = append(faults, fmt.Sprintf("%s, which is more than %s ago", words, recent.maxAge))
		case instance.Status != "healthy":
			faults = append(faults, words)
		}
	}
	return faults
}

func describeRollup(rollup api.CheckRollup, faults []string) string {
	if rollup.Total == 0 {
		return "no instances: it has not run yet, finds no targets, or lacks its agent, credential or an approved runner package"
	}
	parts := []string{fmt.Sprintf("%d healthy, %d degraded, %d down and %d unknown", rollup.Healthy, rollup.Degraded, rollup.Down, rollup.Unknown)}
	parts = append(parts, faults[:min(len(faults), instancesNamed)]...)
	if more := len(faults) - instancesNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more are not healthy or not recent", more))
	}
	if shown := len(*rollup.Instances); shown < int(rollup.Total) {
		parts = append(parts, fmt.Sprintf("the server shows %d of the %d instances, so the age of the others is not known", shown, rollup.Total))
	}
	return strings.Join(parts, "; ")
}
