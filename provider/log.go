package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
)

// logAttempt writes the one line that the provider logs.
func logAttempt(ctx context.Context, attempt client.Attempt) { tflog.Debug(ctx, attempt.String()) }
