package check

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// refusals says when ServiceRadar would refuse a check, and warns of what the check needs and the server lacks.
type refusals struct{ lifecycle.Base }

// Validate applies the server's structural rules to the graph, or to the one that a shorthand stands for.
func (refusals) Validate(c *lifecycle.Change) {
	check := codec.ParseCheck(c.Config)
	if check.Shorthand != nil {
		refuse(c, findings.RefusedExpectations(check.Shorthand))
	}
	// A mistake in a shorthand would be reported again, in the words of a graph that nobody wrote.
	if !hasShorthand(views.DeclarativeCheckOf(c.Config)) || !c.Diags.HasError() {
		refuse(c, findings.Refusals(check))
	}
}

// Review looks at a check that is created or changed. A replacement is reviewed as the create that it is.
func (refusals) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Updates() && (len(c.Changed) == 0 || len(c.Forcing) > 0) {
		return
	}
	planned := codec.ParseCheck(c.Planned)
	refuse(c, findings.Refusals(planned))
	if c.Diags.HasError() {
		return
	}
	warnOfNewAgents(ctx, c, planned)
	warnOfMissingRunner(ctx, c, planned)
	for _, f := range findings.OfNewProbes(planned, codec.ParseCheck(c.Prior)) {
		accepted.Warn(c, f)
	}
}

func refuse(c *lifecycle.Change, refused []findings.Finding) {
	for _, f := range refused {
		c.Diags.AddAttributeError(codec.FrameworkPath(f.Path), f.Summary, f.Detail)
	}
}

func warnOfNewAgents(ctx context.Context, c *lifecycle.Change, planned *graph.Check) {
	had := codec.ParseCheck(c.Prior).Agents()
	for _, named := range planned.Agents() {
		if !slices.ContainsFunc(had, func(old monitoring.Text) bool { return old.Value == named.Value }) {
			agent.WarnUnlessEnrolled(ctx, c, codec.FrameworkPath(named.At), named.Value)
		}
	}
}

func warnOfMissingRunner(ctx context.Context, c *lifecycle.Change, planned *graph.Check) {
	if len(planned.Probes()) == 0 {
		return
	}
	packages, err := catalog.PackagesOnce(ctx, c.Store, graph.RunnerPlugin)
	if err == nil && !slices.ContainsFunc(packages, catalog.IsApproved) {
		accepted.Warn(c, findings.OfMissingRunner(planned))
	}
}
