package alerting

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// refusedLabels are those that no route could match, or that the server takes for its own.
func refusedLabels(values family.Record) []monitoring.Path {
	var refused []monitoring.Path
	for _, label := range codec.CheckAlerting(values).Labels.Entries {
		if !paging.IsLabelKey(label.Key) || paging.IsReservedLabelKey(label.Key) {
			refused = append(refused, label.Value.At)
		}
	}
	return refused
}

// Validate implements lifecycle.Validator.
func (*Keeper) Validate(c *lifecycle.Change) {
	for _, label := range refusedLabels(c.Config) {
		c.Diags.AddAttributeError(codec.FrameworkPath(label), "Invalid label "+label.String(),
			"A route can match only a key of 1 to 185 letters, digits, _ and -. "+
				"The server overwrites those that start with incident_, and alert_class chooses its message. Use another key.")
	}
}

// Plan implements lifecycle.Overlay.
func (k *Keeper) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	k.CompleteState(c.Planned)
	setDrift(c.Planned, nil)
}

// CompleteState derives what a rule of one's own needs, from the slug and the statuses that are written.
func (*Keeper) CompleteState(values family.Record) {
	check := views.DeclarativeCheckOf(values)
	check.SetAlertGroupBy(family.TextList(paging.CheckGroupBy...))

	written := check.AlertPolicy().OpenOnStatuses()
	if check.Slug().IsUnknown() || !written.IsFullyKnown() {
		check.SetAlertMatch(types.StringUnknown())
		return
	}
	var opens []monitoring.Status
	for _, status := range family.Values(written) {
		opens = append(opens, monitoring.Status(status))
	}
	if len(opens) == 0 {
		opens = []monitoring.Status{monitoring.Down}
	}
	match := paging.CheckMatch(check.Slug().Value(), opens, []monitoring.Status{monitoring.Healthy})
	check.SetAlertMatch(codec.ObjectText(match))
}
