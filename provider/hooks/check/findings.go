package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/lint"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// findings says when ServiceRadar would refuse a check, or would store it and not run it as written.
type findings struct{ lifecycle.Base }

// Validate applies the server's structural rules to the graph, or to the one that a shorthand stands for.
func (findings) Validate(c *lifecycle.Change) {
	for _, finding := range lint.Structure(records.Merged(c.Config, implied(views.DeclarativeCheckOf(c.Config)))) {
		c.Diags.AddAttributeError(asWritten(c.Config, finding.Path), finding.Summary, finding.Detail)
	}
}

// Review reports on a check that is created or changed. A replacement is reviewed as the create that it is.
func (findings) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Updates() && (len(c.Changed) == 0 || len(c.Forcing) > 0) {
		return
	}
	for _, finding := range lint.Structure(c.Planned) {
		c.Diags.AddAttributeError(asWritten(c.Config, finding.Path), finding.Summary, finding.Detail)
	}
	if c.Diags.HasError() {
		return
	}
	// Whatever the server stores is only warned of, so that any check can be imported, edited and copied to another server.
	for _, finding := range lint.Behavior(c.Planned) {
		// Terraform shows only the first of several warnings that have one summary.
		c.Diags.AddAttributeWarning(asWritten(c.Config, finding.Path), fmt.Sprintf("%s (%s)", finding.Summary, c.Subject(c.Planned)), finding.Detail)
	}
	reviewDependencies(ctx, c)
}

// reviewDependencies warns of agents that the plan newly names, and of probes that nothing could run.
func reviewDependencies(ctx context.Context, c *lifecycle.Change) {
	needs, had := lint.DependenciesOf(c.Planned), lint.DependenciesOf(c.Prior)
	for _, named := range needs.Agents {
		if !slices.ContainsFunc(had.Agents, func(old lint.AgentReference) bool { return old.UID == named.UID }) {
			agent.WarnUnlessEnrolled(ctx, c, asWritten(c.Config, named.Path), named.UID)
		}
	}
	if len(needs.Probes) == 0 {
		return
	}
	packages, err := catalog.PackagesOnce(ctx, c.Store, lint.RunnerPlugin)
	if err != nil || slices.ContainsFunc(packages, func(p api.PluginPackage) bool { return p.Status == api.PluginPackageStatusApproved }) {
		return
	}
	c.Diags.AddAttributeWarning(asWritten(c.Config, needs.Probes[0]), "The check runner is not approved", fmt.Sprintf(
		"Agents run probes through the plugin %s, and the server has no approved package of it. ServiceRadar accepts the check, and never runs "+
			"its probes. Import and approve the package in ServiceRadar.", lint.RunnerPlugin))
}

// asWritten moves a path inside the graph that a shorthand plans to the shorthand's argument of the same name, or else
// to the shorthand.
func asWritten(config family.Record, at path.Path) path.Path {
	check, steps := views.DeclarativeCheckOf(config), at.Steps()
	shorthand, found := shorthandIn(check)
	if root := steps[0].String(); !found || !family.Null(config[root]) || !slices.Contains(family.Names(check.Nodes(), check.Edges()), root) {
		return at
	}
	const keyStep = 3 // nodes[i].<kind>.<key>
	if len(steps) <= keyStep || shorthand.Attribute().Member(steps[keyStep].String()) == nil {
		return shorthand.At()
	}
	moved := shorthand.At().AtName(steps[keyStep].String())
	if header, isEntry := steps[len(steps)-1].(path.PathStepElementKeyString); isEntry {
		return moved.AtMapKey(string(header))
	}
	return moved
}
