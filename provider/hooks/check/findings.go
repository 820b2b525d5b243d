package check

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/lint"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// Findings lists what ServiceRadar would store, and then not do as it is written.
func Findings(values family.Record) []findings.Finding {
	_, isShort := shorthandIn(views.DeclarativeCheckOf(values))
	found := lint.Behavior(Runnable(expand(assumingKnown(values), toJudge)), isShort)
	for i := range found {
		found[i].Path = codec.MonitoringPath(asWritten(values, codec.FrameworkPath(found[i].Path)))
	}
	return found
}

// Enabled reports a check that runs.
func Enabled(values family.Record) bool {
	return views.DeclarativeCheckOf(values).State().Value() == "enabled"
}

// Runnable is a check as it is sent.
func Runnable(values family.Record) family.Record {
	return withFittedTimeouts(withTextInputs(views.DeclarativeCheckOf(maps.Clone(Expanded(assumingKnown(values))))).Record())
}

// refusals says when ServiceRadar would refuse a check, and warns of what the check needs and the server lacks.
type refusals struct{ lifecycle.Base }

// Validate applies the server's structural rules to the graph, or to the one that a shorthand stands for.
func (refusals) Validate(c *lifecycle.Change) {
	if _, found := shorthandIn(views.DeclarativeCheckOf(c.Config)); !found || !c.Diags.HasError() {
		refuse(c, expand(c.Config, toValidate))
	}
}

func refuse(c *lifecycle.Change, values family.Record) {
	for _, f := range lint.Structure(values) {
		c.Diags.AddAttributeError(asWritten(c.Config, codec.FrameworkPath(f.Path)), f.Summary, f.Detail)
	}
}

// Review looks at a check that is created or changed. A replacement is reviewed as the create that it is.
func (refusals) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Updates() && (len(c.Changed) == 0 || len(c.Forcing) > 0) {
		return
	}
	if refuse(c, Expanded(c.Planned)); !c.Diags.HasError() {
		reviewDependencies(ctx, c)
	}
}

// reviewDependencies warns of agents that the plan newly names, and of probes that nothing could run.
func reviewDependencies(ctx context.Context, c *lifecycle.Change) {
	needs, had := lint.DependenciesOf(Expanded(c.Planned)), lint.DependenciesOf(Expanded(c.Prior))
	for _, named := range needs.Agents {
		if !slices.ContainsFunc(had.Agents, func(old lint.AgentReference) bool { return old.UID == named.UID }) {
			agent.WarnUnlessEnrolled(ctx, c, asWritten(c.Config, named.Path), named.UID)
		}
	}
	if len(needs.Probes) == 0 {
		return
	}
	packages, err := catalog.PackagesOnce(ctx, c.Store, lint.RunnerPlugin)
	if err != nil || slices.ContainsFunc(packages, catalog.IsApproved) {
		return
	}
	accepted.Warn(c, findings.Finding{Code: findings.NoRunner, Path: codec.MonitoringPath(asWritten(c.Config, needs.Probes[0])), Summary: "The check runner is not approved", Detail: fmt.Sprintf(
		"Agents run probes through the plugin %s, and the server has no approved package of it. ServiceRadar accepts the check, and never runs "+
			"its probes. Import and approve the package in ServiceRadar.", lint.RunnerPlugin)})
}

// asWritten moves a path inside the graph that a shorthand plans to the shorthand's argument of the same name, or else
// to the shorthand.
func asWritten(config family.Record, at path.Path) path.Path {
	check, steps := views.DeclarativeCheckOf(config), at.Steps()
	shorthand, found := shorthandIn(check)
	if root := steps[0].String(); !found || !slices.Contains(family.Names(check.Nodes(), check.Edges()), root) {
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

// GraphArguments are those that a verdict hangs on.
func GraphArguments() []family.Viewer {
	c := views.DeclarativeCheckOf(nil)
	return []family.Viewer{
		c.HTTP(), c.TLS(), c.TCP(), c.DNS(), c.Nodes(), c.Edges(), c.Inputs(), c.ParameterOverrides(), c.TargetBinding(), c.Schedule(),
		c.CredentialSlots(), c.CredentialBindings(), c.AcceptedFindings(),
	}
}
