package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/types"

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
	check, rollup, err := ReadRollup(ctx, s, slug)
	if err != nil {
		return Observation{}, err
	}
	if len(codec.ParseCheck(check.Record()).Probes()) == 0 {
		poll = 0 // no agent runs it
	}
	recent := recency{
		now:     s.Client.ServerTime(time.Now()),
		changed: lastChange(s, check),
		maxAge:  MaxVerdictAge(check),
	}
	if recent.changed.After(family.Time(check.InsertedAt().Value()).Add(recordingLag)) {
		recent.poll = poll // a check that was never edited has no old graph
	}
	shown := rollup.Instances().All()
	faults := instanceFaults(shown, recent)
	silent := len(shown) == 0 || slices.ContainsFunc(shown, recent.isOld)
	allHealthy := len(shown) > 0 && rollup.Healthy().Value() == rollup.Total().Value()

	summary := fmt.Sprintf("check %q has %s", slug, describeRollup(rollup, faults))
	state := check.State().Value()
	enabled := state == "enabled"
	if !enabled {
		summary += fmt.Sprintf("; its state is %q, so it does not run", state)
	}
	return Observation{
		Values:   rollup.Record(),
		Summary:  summary,
		Good:     enabled && allHealthy && len(faults) == 0,
		Final:    !enabled,
		Interval: poll + time.Duration(check.Schedule().IntervalSeconds().Value())*time.Second,
		Explain:  func(ctx context.Context) string { return explainCheck(ctx, s, check, silent) },
	}, nil
}

// ReadRollup reads a check together with its instance_rollup, which the family omits.
func ReadRollup(ctx context.Context, s *remote.Store, slug string) (check views.DeclarativeCheck, rollup views.CheckRollup, err error) {
	f := families.DeclarativeCheck
	object, answer, err := s.GetWithAnswer(ctx, f, family.Record{f.Key: types.StringValue(slug)})
	if errors.Is(err, remote.ErrAbsent) {
		return check, rollup, fmt.Errorf("the server has no check with the slug %q", slug)
	}
	if err != nil {
		return check, rollup, err
	}
	var body struct {
		Data struct {
			Rollup *json.RawMessage `json:"instance_rollup"`
		} `json:"data"`
	}
	unreadable := errors.New("its instance_rollup cannot be read")
	if err := json.Unmarshal(answer.Body, &body); err != nil || body.Data.Rollup == nil {
		return check, rollup, answer.Unexpected(errors.Join(unreadable, err))
	}
	values, err := family.DecodeObject(families.CheckRollupAttributes, *body.Data.Rollup)
	if err != nil {
		return check, rollup, answer.Unexpected(errors.Join(unreadable, err))
	}
	rollup = views.CheckRollupOf(values)
	instances := rollup.Instances().All()
	for i, instance := range instances {
		if summary := instance.Summary(); summary.IsKnown() {
			instances[i] = instance.SetSummary(types.StringValue(withoutURLs(summary.Raw().ValueString())))
		}
	}
	// This also turns a null into an empty list, since a `for` expression fails on null.
	return views.DeclarativeCheckOf(object), rollup.SetInstances(instances...), nil
}

// MaxVerdictAge allows for one run that is missed, and a next that starts late and takes all of its time.
func MaxVerdictAge(check views.DeclarativeCheck) time.Duration {
	schedule := check.Schedule()
	seconds := 2*schedule.IntervalSeconds().Value() + schedule.JitterSeconds().Value() + schedule.TimeoutSeconds().Value()
	return time.Duration(seconds) * time.Second
}

// LastEdit is when a check was last edited. It is zero after a pass of the server, which moves updated_at too.
func LastEdit(check views.DeclarativeCheck) time.Time {
	updated := family.Time(check.UpdatedAt().Value())
	evaluated := family.Time(check.LastEvaluatedAt().Value())
	if updated.After(evaluated.Add(recordingLag)) {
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

func (r recency) isOld(instance views.CheckInstance) bool {
	return r.now.Sub(family.Time(instance.EvaluatedAt().Value())) > r.maxAge
}

// instanceFaults describes the instances that are not both healthy and recent.
func instanceFaults(instances []views.CheckInstance, recent recency) []string {
	var faults []string
	for _, instance := range instances {
		status := instance.Status().Value()
		words := fmt.Sprintf("%q was %s at %s", instance.TargetKey().Value(), status, instance.EvaluatedAt().Value())
		if summary := instance.Summary().Raw().ValueString(); summary != "" {
			words += fmt.Sprintf(" (%q)", summary)
		}
		at := family.Time(instance.EvaluatedAt().Value())
		switch {
		case !at.After(recent.changed):
			words += ", which is before the last change at " + recent.changed.UTC().Format(time.RFC3339Nano)
		case !at.After(recent.changed.Add(recent.poll)):
			words += fmt.Sprintf(", which may be the old graph's verdict: an agent can take %s to fetch an edit", recent.poll)
		case recent.isOld(instance):
			words += fmt.Sprintf(", which is more than %s ago", recent.maxAge)
		case status == "healthy":
			continue
		}
		faults = append(faults, words)
	}
	return faults
}

func describeRollup(rollup views.CheckRollup, faults []string) string {
	total := rollup.Total().Value()
	if total == 0 {
		return "no instances: it has not run yet, finds no targets, or lacks its agent, credential or an approved runner package"
	}
	counts := fmt.Sprintf("%d healthy, %d degraded, %d down and %d unknown",
		rollup.Healthy().Value(), rollup.Degraded().Value(), rollup.Down().Value(), rollup.Unknown().Value())
	parts := append([]string{counts}, faults[:min(len(faults), instancesNamed)]...)
	if more := len(faults) - instancesNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more are not healthy or not recent", more))
	}
	if shown := len(rollup.Instances().All()); shown < int(total) {
		parts = append(parts, fmt.Sprintf("the server shows %d of the %d instances, so the age of the others is not known", shown, total))
	}
	return strings.Join(parts, "; ")
}
