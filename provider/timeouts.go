package provider

import (
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const defaultTimeout = 5 * time.Minute

var (
	timeoutLimits = family.Limits{Format: family.FormatDuration}
	// A delete gets twice the 300 s for which a grant can keep an object in use.
	defaultTimeouts = map[string]time.Duration{"create": defaultTimeout, "read": defaultTimeout, "update": defaultTimeout, "delete": 10 * time.Minute}
)

// timeoutsSchema is the usual block. The framework's own accepts 0 and less, and such a read timeout, once in state,
// fails every later refresh.
func timeoutsSchema() schema.Block {
	attributes := map[string]schema.Attribute{}
	for verb, limit := range defaultTimeouts {
		attributes[verb] = schema.StringAttribute{
			Optional: true, Validators: []validator.String{timeoutLimits},
			MarkdownDescription: fmt.Sprintf("How long to keep trying to %s, such as `90s` or `15m`. Defaults to `%s`.", verb, limit),
		}
	}
	return schema.SingleNestedBlock{Attributes: attributes, MarkdownDescription: "A read or a delete uses the value that was last applied."}
}

func timeLimit(values family.Record, verb string) time.Duration {
	block := family.Record(family.Get[types.Object](values, timeoutsBlock).Attributes())
	return durationOr(block.Text(verb), defaultTimeouts[verb])
}

// durationOr reads a validated duration, which may be empty.
func durationOr(text string, fallback time.Duration) time.Duration {
	if duration, err := time.ParseDuration(timeoutLimits.Clean(text)); err == nil {
		return duration
	}
	return fallback
}
