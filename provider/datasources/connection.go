package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func connectionSource() dataSource {
	return dataSource{name: "connection", schema: connectionSchema, read: readConnection}
}

func connectionSchema(context.Context) schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Runs the steps of `terraform-provider-serviceradar check` inside a run, for runners where nobody has a shell. " +
			"A step that fails is a finding, not an error. It changes nothing and shows no credential.",
		Attributes: map[string]schema.Attribute{
			"skip": schema.SetAttribute{
				Optional:            true,
				ElementType:         types.StringType,
				Validators:          []validator.Set{preflight.SkipLimits()},
				MarkdownDescription: "The kinds of object that the credential need not read, such as `role_profiles`.",
			},
			"ok":       schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether no step failed."},
			"endpoint": computedText("The endpoint that was checked."),
			"summary":  computedText("The findings as the command prints them."),
			"findings": computedList("One for each step, in order.", map[string]schema.Attribute{
				"step":   computedText("`settings`, `dns`, `proxy`, `tls`, `readiness`, `credential`, or a kind of object."),
				"status": computedText("`ok`, `failed` or `skipped`."),
				"detail": computedText("What was found."),
				"remedy": computedText("What to do, for the first step that failed; otherwise empty."),
			}),
		},
	}
}

func readConnection(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
	report := preflight.Once(ctx, store, family.Texts(config["skip"]))
	rows := make([]family.Record, len(report.Findings))
	for i, finding := range report.Findings {
		rows[i] = family.Record{
			"step":   types.StringValue(finding.Step),
			"status": types.StringValue(string(finding.Status)),
			"detail": types.StringValue(finding.Detail),
			"remedy": types.StringValue(finding.Remedy),
		}
	}
	values := family.Record{
		"ok":       types.BoolValue(report.OK),
		"endpoint": types.StringValue(report.Endpoint),
		"summary":  types.StringValue(report.String()),
	}
	return results{values: values, lists: map[string][]family.Record{"findings": rows}}, nil
}
