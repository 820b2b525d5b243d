package hooks

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const (
	alertMatch   = "alert_match"
	alertGroupBy = "alert_group_by"
	// generatedRulePrefix and the slug name the alert rule that the server means to generate for a check.
	generatedRulePrefix = "declarative_check:"
)

// checkAlerts gives a configuration what it needs to alert on a check, since the server probably makes no rule for one
// that was written through the API.
type checkAlerts struct {
	lifecycle.Base

	mutex  sync.Mutex
	looked bool // one create has shown whether this server generates rules
}

// Schema implements lifecycle.Overlay.
func (*checkAlerts) Schema(s *schema.Schema) {
	s.Attributes[alertMatch] = schema.StringAttribute{Computed: true, MarkdownDescription: "The `match` with which a `serviceradar_alert_rule` " +
		"that has `signal = \"event\"` and `threshold = 1` opens on this check and recovers when it is healthy. " +
		"It opens on `alert_policy.open_on_statuses`, or on `down` when that is empty."}
	s.Attributes[alertGroupBy] = schema.ListAttribute{Computed: true, ElementType: types.StringType,
		MarkdownDescription: "The `group_by` for that rule, which gives each target an alert of its own."}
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

func policyOf(values family.Record) family.Record {
	return family.RecordOf(check.AlertPolicy.In(values))
}

// CompleteState derives both attributes from the slug and the alert policy.
func (*checkAlerts) CompleteState(values family.Record) {
	values[alertGroupBy] = types.ListValueMust(types.StringType, []attr.Value{literal("check_slug"), literal("target_key")})
	slug, statuses := check.Slug.Canonical(values), check.AlertPolicy.OpenOnStatuses.Canonical(policyOf(values))
	if slug.IsUnknown() || check.AlertPolicy.In(values).IsUnknown() || !family.FullyKnown(statuses) {
		values[alertMatch] = types.StringUnknown()
		return
	}
	opening := family.Texts(statuses)
	if len(opening) == 0 {
		opening = []string{"down"}
	}
	match := matchVerdicts(slug.ValueString(), opening...)
	match.Recovery = matchVerdicts(slug.ValueString(), "healthy")
	values[alertMatch] = literal(family.Document(match))
}

// Plan implements lifecycle.Overlay.
func (a *checkAlerts) Plan(_ context.Context, c *lifecycle.Change) {
	if !c.Destroys() {
		a.CompleteState(c.Planned)
	}
}

// Observed warns, once for the run, when a check that should alert was created and the server made no rule for it.
func (a *checkAlerts) Observed(ctx context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	policy := policyOf(seen.Object)
	if seen.Write == nil || seen.Before != nil || check.State.In(seen.Object).ValueString() != string(api.CheckStateEnabled) ||
		!check.AlertPolicy.EmitOcsfTransition.In(policy).ValueBool() || len(check.AlertPolicy.OpenOnStatuses.In(policy).Elements()) == 0 {
		return
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.looked {
		return
	}
	a.looked = true
	slug := check.Slug.In(seen.Object).ValueString()
	rules, err := c.Store.List(ctx, families.AlertRule, family.Record{families.AlertRuleFields.Name.Name(): literal(generatedRulePrefix + slug)})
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
