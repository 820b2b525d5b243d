package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const timeoutsBlock = "timeouts"

// DefaultTimeout bounds a create, a read or an update.
const DefaultTimeout = 5 * time.Minute

// gracePeriod is shorter than the 7.5 s or more that CI runners allow between their first signal and a kill.
const gracePeriod = 5 * time.Second

// DurationLimits accepts a positive duration.
var DurationLimits = family.Limits{Format: family.FormatDuration}

var defaultTimeouts = map[string]time.Duration{
	"create": DefaultTimeout,
	"read":   DefaultTimeout,
	"update": DefaultTimeout,
	"delete": 10 * time.Minute, // twice the 300 s for which a grant can keep an object in use
}

// timeoutsSchema is the usual block. The framework's own accepts 0 and less, and such a read timeout, once in state,
// fails every later refresh.
func timeoutsSchema() schema.Block {
	attributes := map[string]schema.Attribute{}
	for verb, limit := range defaultTimeouts {
		attributes[verb] = schema.StringAttribute{
			Optional:            true,
			Validators:          []validator.String{DurationLimits},
			MarkdownDescription: fmt.Sprintf("How long to keep trying to %s, such as `90s` or `15m`. Defaults to `%s`.", verb, limit),
		}
	}
	return schema.SingleNestedBlock{
		Attributes:          attributes,
		MarkdownDescription: "A read or a delete uses the value that was last applied.",
	}
}

func timeLimit(values family.Record, verb string) time.Duration {
	timeouts := family.RecordOf(values[timeoutsBlock])
	return DurationOr(timeouts.Text(verb), defaultTimeouts[verb])
}

// DurationOr reads a validated duration, which may be empty.
func DurationOr(text string, fallback time.Duration) time.Duration {
	if duration, err := time.ParseDuration(DurationLimits.Clean(text)); err == nil {
		return duration
	}
	return fallback
}

// WithGracePeriod returns a context for a write. It ends at the limit, or a grace period after Terraform is
// interrupted, so that a write in flight can finish and be recorded.
func WithGracePeriod(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	detached, cancel := client.WithTimeout(context.WithoutCancel(ctx), limit)
	stop := context.AfterFunc(ctx, func() {
		// A caller whose own deadline has passed is cleaning up, and gets the whole limit.
		if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			time.AfterFunc(gracePeriod, cancel)
		}
	})
	return detached, func() {
		stop()
		cancel()
	}
}
