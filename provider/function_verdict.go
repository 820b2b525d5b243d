package provider

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/lint"
)

// verdictFunction gives the verdict that a check would get. It needs no server.
type verdictFunction struct{}

var verdictTypes = map[string]attr.Type{"status": types.StringType, "summary": types.StringType}

// Metadata implements function.Function.
func (verdictFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "verdict"
}

// Definition implements function.Function.
func (verdictFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "The verdict that a check would get in a situation",
		MarkdownDescription: "Runs a check's graph as ServiceRadar would, with no server. The result has `status`, which is `healthy`, `degraded`, `down`, " +
			"`unknown`, or `none` where no verdict would be reported, and the `summary` that the graph supplies, or null.",
		Parameters: []function.Parameter{
			function.DynamicParameter{Name: "check", AllowUnknownValues: true, MarkdownDescription: "A check, or any object with the arguments of its graph or a shorthand."},
			function.DynamicParameter{Name: "situation", MarkdownDescription: "What every probe meets: `failure` (`refused` or `timeout`), `status_code`, `body`, `headers`, " +
				"`latency_ms`, `days_remaining`, `rcode`, `answers`, and a query's `rows` or their number. What is left out is as for a target that meets the graph's " +
				"expectations, but for a `body`, which is asked for when the verdict hangs on it. `nodes = { ID = { ... } }` overrides the situation for one node, " +
				"and gives a server signal its fields."},
		},
		Return: function.ObjectReturn{AttributeTypes: verdictTypes},
	}
}

// Run implements function.Function.
func (verdictFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var arguments [2]types.Dynamic
	if resp.Error = req.Arguments.Get(ctx, &arguments[0], &arguments[1]); resp.Error != nil {
		return
	}
	var written [2]tftypes.Value
	for i, argument := range arguments {
		written[i], _ = argument.ToTerraformValue(ctx) // it came from one
	}
	var problems diag.Diagnostics
	blame := func(argument int64) bool {
		for _, problem := range problems.Errors() {
			resp.Error = function.ConcatFuncErrors(resp.Error, function.NewArgumentFuncError(argument, problem.Summary()+". "+strings.TrimSuffix(problem.Detail(), ".")))
		}
		return resp.Error != nil
	}
	graph := graphIn(written[0], &problems)
	if blame(0) {
		return
	}
	if graph == nil {
		resp.Result = function.NewResultData(types.ObjectUnknown(verdictTypes))
		return
	}
	situation := situationIn(written[1], graph, &problems)
	verdict, err := graph.Evaluate(situation)
	if err != nil && !problems.HasError() {
		problems.AddError("Give a body", "Here "+err.Error()+`. Add body = "..." to the situation.`)
	}
	if blame(1) {
		return
	}
	summary := types.StringNull()
	if verdict.Summary != "" {
		summary = types.StringValue(verdict.Summary)
	}
	resp.Error = resp.Result.Set(ctx, types.ObjectValueMust(verdictTypes, map[string]attr.Value{"status": types.StringValue(string(verdict.Status)), "summary": summary}))
}

// graphIn returns nil while the graph is not known.
func graphIn(written tftypes.Value, problems *diag.Diagnostics) *monitoring.Check {
	values, members := family.Record{}, records.Entries(written)
	// A mock plans as unknown all that is computed, the arguments that were left out too. The provider knows this one.
	mocked := !members[views.DeclarativeCheckOf(nil).AlertGroupBy().Attribute().Name].IsKnown()
	for _, argument := range check.GraphArguments() {
		if a := argument.Attribute(); !mocked || a.Mode != family.Defaulted || members[a.Name].IsKnown() {
			values[a.Name] = records.Validate(a, members[a.Name], path.Root(a.Name), problems)
		}
	}
	given := views.DeclarativeCheckOf(values)
	if graphs := slices.DeleteFunc([]family.Viewer{given.HTTP(), given.TLS(), given.TCP(), given.DNS(), given.Nodes()}, func(v family.Viewer) bool { return !v.IsKnown() }); len(graphs) > 1 {
		problems.AddError("The check has two graphs", "Give one of "+strings.Join(family.Names(graphs...), " and ")+".")
	}
	values = check.Runnable(values)
	if problems.HasError() || !written.IsKnown() || !lint.CanEvaluate(values) {
		return nil
	}
	if views.DeclarativeCheckOf(values).Nodes().IsNull() {
		problems.AddError("The check has no graph", "Give a check, or an object with nodes and edges or a shorthand.")
	}
	for _, f := range lint.Structure(values) {
		problems.AddError(f.Summary, f.Detail)
	}
	return declared.Check(values)
}
