package check

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// generatedRulePrefix and the slug name the alert rule that the server means to generate for a check.
const generatedRulePrefix = "declarative_check:"

// alerts gives a configuration what it needs to alert on a check, since the server probably makes no rule for one
// that was written through the API.
type alerts struct {
	lifecycle.Base

	mutex  sync.Mutex
	looked bool // one create has shown whether this server generates rules
}

// verdictMatch is an alert rule's match for the events that a check writes when a verdict changes.
type verdictMatch struct {
	AttributeEquals struct {
		CheckSlug string   `json:"check_slug"`
		ToStatus  []string `json:"to_status"`
	} `json:"attribute_equals"`
	Recovery      *verdictMatch `json:"recovery,omitempty"`
	SubjectPrefix string        `json:"subject_prefix"`
}

func matchVerdicts(slug string, statuses ...string) *verdictMatch {
	match := &verdictMatch{SubjectPrefix: "declarative_check.health.state_change"}
	match.AttributeEquals.CheckSlug, match.AttributeEquals.ToStatus = slug, statuses
	return match
}

// CompleteState derives both attributes from the slug and the alert policy.
func (*alerts) CompleteState(values family.Record) {
	check := views.DeclarativeCheckOf(values).SetAlertGroupBy(family.TextList("check_slug", "target_key"))
	slug, statuses := check.Slug(), check.AlertPolicy().OpenOnStatuses()
	if slug.IsUnknown() || !statuses.IsFullyKnown() {
		check.SetAlertMatch(types.StringUnknown())
		return
	}
	opening := family.Values(statuses)
	if len(opening) == 0 {
		opening = []string{"down"}
	}
	match := matchVerdicts(slug.Value(), opening...)
	match.Recovery = matchVerdicts(slug.Value(), "healthy")
	check.SetAlertMatch(literal(family.Document(match)))
}

// Plan implements lifecycle.Overlay.
func (a *alerts) Plan(_ context.Context, c *lifecycle.Change) {
	if !c.Destroys() {
		a.CompleteState(c.Planned)
	}
}

// Observed warns, once for the run, when a check that should alert was created and the server made no rule for it.
func (a *alerts) Observed(ctx context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	check := views.DeclarativeCheckOf(seen.Object)
	if policy := check.AlertPolicy(); seen.Write == nil || seen.Before != nil || check.State().Value() != "enabled" ||
		!policy.EmitOCSFTransition().Value() || len(policy.OpenOnStatuses().All()) == 0 {
		return
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.looked {
		return
	}
	a.looked = true
	slug := check.Slug().Value()
	rules, err := c.Store.List(ctx, families.AlertRule, views.AlertRuleOf(nil).SetName(literal(generatedRulePrefix+slug)).Record())
	if len(rules) > 0 {
		return
	}
	found := fmt.Sprintf("ServiceRadar made no alert rule for check %q, and will make none for the others of this apply.", slug)
	if err != nil {
		found = fmt.Sprintf("ServiceRadar probably made no alert rule for check %q, or for the others of this apply; its rules could not be listed.", slug)
	}
	c.Diags.AddWarning("A check that is down will raise no alert", fmt.Sprintf(`%s Declare one for each check, with that check's address:

  resource "serviceradar_alert_rule" %q {
    name      = "%s is down"
    signal    = "event"
    match     = %[4]s.%[2]s.alert_match
    group_by  = %[4]s.%[2]s.alert_group_by
    threshold = 1
  }

Then set alert_policy = { open_on_statuses = [] } on the check. That silences this warning, and keeps a server that does make the rule from alerting twice.`,
		found, c.Family.Label(seen.Object), slug, c.Family.TypeName()))
}
