package provider

import (
	"context"
	"fmt"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// Schema implements provider.Provider.
func (p *Provider) Schema(_ context.Context, _ framework.SchemaRequest, resp *framework.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages a ServiceRadar installation through its API. Give exactly one credential: `api_key`, " +
			"`api_token`, or `client_id` with `client_secret`. An argument wins over its environment variable, and an empty one is unset.",
		Attributes: map[string]schema.Attribute{
			"endpoint": textSetting("endpoint",
				"The server's `https://` address. Its certificate is always verified, no redirect is followed, and `HTTPS_PROXY` is honoured."),
			"api_key":        secretSetting("api_key", "An API key that is bound to a user."),
			"api_token":      secretSetting("api_token", "A bearer token."),
			"client_secret":  secretSetting("client_secret", "The OAuth client's secret."),
			"client_id":      textSetting("client_id", "An OAuth client's ID. One token serves a run, and is renewed when it expires."),
			"ca_certificate": textSetting("ca_certificate", "PEM text of CA certificates to trust besides the system's."),
			"client_certificate": textSetting("client_certificate",
				"PEM text of the certificate for an ingress that wants mutual TLS, followed by any intermediates. It may be ephemeral."),
			"client_key": secretSetting("client_key", "PEM text of the unencrypted key of `client_certificate`."),
			"headers": schema.MapAttribute{
				Optional:    true,
				Sensitive:   true,
				ElementType: types.StringType,
				MarkdownDescription: describeSetting("headers",
					"Headers to send with every request, for an ingress that wants a service token. "+
						"They may be ephemeral, and cannot replace the provider's own. "+
						"The variable holds one `Name: value` on each line, or a JSON object."),
			},
			"request_timeout": schema.StringAttribute{
				Optional:   true,
				Validators: []validator.String{family.Limits{Format: family.FormatDuration}},
				MarkdownDescription: describeSetting("request_timeout",
					fmt.Sprintf("How long one attempt at a request may take. Defaults to `%s`.", client.DefaultRequestTimeout)),
			},
			"max_retries": schema.Int64Attribute{
				Optional:   true,
				CustomType: records.WholeNumberType{},
				Validators: []validator.Int64{family.Limits{Minimum: new(0.0)}},
				MarkdownDescription: describeSetting("max_retries", fmt.Sprintf(
					"How often a request is repeated after 429, 502, 503, 504 or a dropped connection. Defaults to `%d`.",
					client.DefaultMaxRetries)),
			},
			"disable_before_destroy": boolSetting("disable_before_destroy",
				"Switch an enabled rule or controller off in order to delete it, and on again if the delete is refused. "+
					"Defaults to `false`, which refuses the plan."),
			"shared_reads": boolSetting("shared_reads",
				"Refresh from one listing for each kind of object. With `false`, every object gets a request of its own. Defaults to `true`."),
		},
	}
}

func describeSetting(name, text string) string {
	return fmt.Sprintf("%s Variable: `%s`.", text, client.Variable(name))
}

func textSetting(name, text string) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: describeSetting(name, text)}
}

func secretSetting(name, text string) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: describeSetting(name, text+" It may be ephemeral.")}
}

func boolSetting(name, text string) schema.BoolAttribute {
	return schema.BoolAttribute{Optional: true, MarkdownDescription: describeSetting(name, text)}
}
