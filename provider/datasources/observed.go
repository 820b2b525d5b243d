package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/waiting"
)

const summaryAttribute = "summary"

// observedSource reports work that the server does by itself, and can wait for it.
type observedSource struct {
	name   string
	schema func(context.Context) schema.Schema

	idArgument    string
	idLimits      family.Limits
	idDescription string // empty for the one that the schema has

	verdictAttribute   string
	verdictDescription string
	timeoutDescription string

	observe func(ctx context.Context, store *remote.Store, id string, config family.Record) (catalog.Observation, error)
}

func (o observedSource) dataSource() dataSource {
	return dataSource{name: o.name, schema: o.fullSchema, read: o.read}
}

// fullSchema adds the arguments and the verdict to the schema of what is observed.
func (o observedSource) fullSchema(ctx context.Context) schema.Schema {
	s := o.schema(ctx)
	idDescription := o.idDescription
	if idDescription == "" {
		idDescription = s.Attributes[o.idArgument].GetMarkdownDescription()
	}
	s.Attributes[o.idArgument] = schema.StringAttribute{
		Required:            true,
		Validators:          []validator.String{o.idLimits},
		MarkdownDescription: idDescription,
	}
	s.Attributes[o.verdictAttribute] = schema.BoolAttribute{Computed: true, MarkdownDescription: o.verdictDescription}
	s.Attributes[summaryAttribute] = computedText("What was observed, in words that suit an `error_message`.")
	s.Attributes[waiting.WaitArgument] = schema.BoolAttribute{
		Optional: true,
		MarkdownDescription: "Wait until `" + o.verdictAttribute + "` is true, and fail if it does not become so. " +
			"Defaults to `false`, which reports and never fails for a bad result.",
	}
	s.Attributes[waiting.TimeoutArgument] = schema.StringAttribute{
		Optional:            true,
		Validators:          []validator.String{lifecycle.DurationLimits},
		MarkdownDescription: o.timeoutDescription,
	}
	return s
}

func (o observedSource) read(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
	id := o.idLimits.Clean(config.Text(o.idArgument))
	seen, err := waiting.Await(ctx, store, config, func(ctx context.Context) (catalog.Observation, error) {
		return o.observe(ctx, store, id, config)
	})
	if err != nil {
		return results{}, err
	}
	values := records.Merged(seen.Values, family.Record{
		o.verdictAttribute: types.BoolValue(seen.Good),
		summaryAttribute:   types.StringValue(seen.Summary),
	})
	return results{values: values}, nil
}
