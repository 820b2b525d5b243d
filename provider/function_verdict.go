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
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// verdictFunction gives the verdict that a check would get. It needs no server.
type verdictFunction struct{}

// The positions of the function's arguments.
const (
	checkArgument = iota
	situationArgument
)

var verdictTypes = map[string]attr.Type{"status": types.StringType, "summary": types.StringType}

// Metadata implements function.Function.
func (verdictFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "verdict"
}

// Definition implements function.Function.
func (verdictFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "The verdict that a check would get in a situation",
		MarkdownDescription: "Runs a check's graph as ServiceRadar would, with no server. The result has `status`, which is `healthy`, " +
			"`degraded`, `down`, `unknown`, or `none` where no verdict would be reported, and the `summary` that the graph supplies, or null.",
		Parameters: []function.Parameter{
			function.DynamicParameter{
				Name:                "check",
				AllowUnknownValues:  true,
				MarkdownDescription: "A check, or any object with the arguments of its graph or a shorthand.",
			},
			function.DynamicParameter{
				Name: "situation",
				MarkdownDescription: "What every probe meets: `failure` (`refused` or `timeout`), `status_code`, `body`, `headers`, " +
					"`latency_ms`, `days_remaining`, `rcode`, `answers`, and a query's `rows` or their number. What is left out is as for a " +
					"target that meets the graph's expectations, but for a `body`, which is asked for when the verdict hangs on it. " +
					"`nodes = { ID = { ... } }` overrides the situation for one node, and gives a server signal its fields.",
			},
		},
		Return: function.ObjectReturn{AttributeTypes: verdictTypes},
	}
}

// Run implements function.Function.
func (verdictFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var givenCheck, givenSituation types.Dynamic
	resp.Error = req.Arguments.Get(ctx, &givenCheck, &givenSituation)
	if resp.Error != nil {
		return
	}
	writtenCheck, _ := givenCheck.ToTerraformValue(ctx) // each came from one
	writtenSituation, _ := givenSituation.ToTerraformValue(ctx)

	var problems diag.Diagnostics
	check := checkIn(writtenCheck, &problems)
	if problems.HasError() {
		resp.Error = argumentError(checkArgument, problems)
		return
	}
	if check == nil {
		resp.Result = function.NewResultData(types.ObjectUnknown(verdictTypes))
		return
	}
	verdict, err := check.Evaluate(situationIn(writtenSituation, check, &problems))
	if err != nil && !problems.HasError() {
		problems.AddError("Give a body", "Here "+err.Error()+`. Add body = "..." to the situation.`)
	}
	if problems.HasError() {
		resp.Error = argumentError(situationArgument, problems)
		return
	}
	resp.Error = resp.Result.Set(ctx, verdictValue(verdict))
}

func verdictValue(verdict graph.Verdict) types.Object {
	summary := types.StringNull()
	if verdict.Summary != "" {
		summary = types.StringValue(verdict.Summary)
	}
	return types.ObjectValueMust(verdictTypes, map[string]attr.Value{"status": types.StringValue(string(verdict.Status)), "summary": summary})
}

func argumentError(position int64, problems diag.Diagnostics) *function.FuncError {
	var all *function.FuncError
	for _, problem := range problems.Errors() {
		text := problem.Summary() + ". " + strings.TrimSuffix(problem.Detail(), ".")
		all = function.ConcatFuncErrors(all, function.NewArgumentFuncError(position, text))
	}
	return all
}

// checkIn returns nil while the graph is not known.
func checkIn(written tftypes.Value, problems *diag.Diagnostics) *graph.Check {
	values := verdictArguments(written, problems)
	forms := slices.DeleteFunc(codec.GraphForms(views.DeclarativeCheckOf(values)), func(form family.Viewer) bool { return !form.IsKnown() })
	if len(forms) > 1 {
		problems.AddError("The check has two graphs", "Give one of "+strings.Join(family.Names(forms...), " and ")+".")
	}
	check := codec.Check(values)
	if problems.HasError() || !written.IsKnown() || !check.IsComplete {
		return nil
	}
	if check.Nodes.IsNull() {
		problems.AddError("The check has no graph", "Give a check, or an object with nodes and edges or a shorthand.")
	}
	for _, f := range findings.Refusals(check) {
		problems.AddError(f.Summary, f.Detail)
	}
	return check
}

func verdictArguments(written tftypes.Value, problems *diag.Diagnostics) family.Record {
	members := records.Entries(written)
	// A mock plans as unknown all that is computed, the arguments that were left out too. The provider knows this one.
	isMocked := !members[views.DeclarativeCheckOf(nil).AlertGroupBy().Attribute().Name].IsKnown()
	values := family.Record{}
	for _, argument := range codec.VerdictArguments() {
		a := argument.Attribute()
		isLeftOutOfMock := isMocked && a.Mode == family.Defaulted && !members[a.Name].IsKnown()
		if !isLeftOutOfMock {
			values[a.Name] = records.Validate(a, members[a.Name], path.Root(a.Name), problems)
		}
	}
	return values
}
