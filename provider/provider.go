// Package provider is the Terraform provider: its settings, and each resource built from its parts.
package provider

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Address is the provider's usual source address. The binary works under any other too.
const Address = "terraform.local/serviceradar/serviceradar"

// Provider implements the framework's provider interfaces.
type Provider struct {
	Version string
	// FirstPause, when set, replaces the wait before a first retry, of which every other pause is a multiple.
	FirstPause time.Duration
}

var (
	_ framework.ProviderWithActions            = (*Provider)(nil)
	_ framework.ProviderWithEphemeralResources = (*Provider)(nil)
	_ framework.ProviderWithFunctions          = (*Provider)(nil)
	_ framework.ProviderWithListResources      = (*Provider)(nil)
)

// Metadata implements provider.Provider.
func (p *Provider) Metadata(_ context.Context, _ framework.MetadataRequest, resp *framework.MetadataResponse) {
	resp.TypeName = "serviceradar"
	resp.Version = p.Version
}

// Configure implements provider.Provider. It sends no request.
func (p *Provider) Configure(ctx context.Context, req framework.ConfigureRequest, resp *framework.ConfigureResponse) {
	config := records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics)
	for name, value := range config {
		if !isWhollyKnown(ctx, value) {
			resp.Diagnostics.AddAttributeError(path.Root(name), "Provider setting "+name+" is not known yet",
				"It depends on something that has not been applied, and the provider does not guess from the environment. "+
					"Work in two stages: install ServiceRadar and create its API credential in one root module, "+
					"then configure it from a second one that takes the endpoint and the credential as inputs.")
		}
	}
	if resp.Diagnostics.HasError() {
		return
	}
	started, err := p.start(config, req.TerraformVersion)
	if setting, ok := errors.AsType[*client.SettingError](err); ok {
		resp.Diagnostics.AddAttributeError(path.Root(setting.Name), "Invalid provider settings", setting.Error()+".")
		return
	}
	resp.ResourceData = started
	resp.ListResourceData = started
	resp.DataSourceData = started.store
	resp.EphemeralResourceData = started.store
	resp.ActionData = started.store
}

func isWhollyKnown(ctx context.Context, value attr.Value) bool {
	raw, err := value.ToTerraformValue(ctx)
	return err == nil && raw.IsFullyKnown()
}

// start fails only with a *client.SettingError.
func (p *Provider) start(config family.Record, cliVersion string) (*run, error) {
	settings, err := client.Resolve(clientArguments(config), p.Version)
	if err != nil {
		return nil, err
	}
	settings.Log = logAttempt
	if p.FirstPause > 0 {
		settings.FirstPause = p.FirstPause
	}
	disableBeforeDestroy, err := flag(config, "disable_before_destroy", false)
	if err != nil {
		return nil, err
	}
	sharedReads, err := flag(config, "shared_reads", true)
	if err != nil {
		return nil, err
	}
	store := catalog.Configure(remote.New(client.New(settings), sharedReads, families.All...))
	return newRun(store, disableBeforeDestroy, cliVersion), nil
}

func clientArguments(config family.Record) client.Arguments {
	arguments := client.Arguments{
		Endpoint:          config.Text("endpoint"),
		CACertificate:     config.Text("ca_certificate"),
		APIKey:            config.Text("api_key"),
		APIToken:          config.Text("api_token"),
		ClientID:          config.Text("client_id"),
		ClientSecret:      config.Text("client_secret"),
		RequestTimeout:    config.Text("request_timeout"),
		ClientCertificate: config.Text("client_certificate"),
		ClientKey:         config.Text("client_key"),
		Headers:           map[string]string{},
	}
	for name, value := range family.Get[types.Map](config, "headers").Elements() {
		if text, ok := value.(types.String); ok && !text.IsNull() {
			arguments.Headers[name] = text.ValueString()
		}
	}
	if family.Known(config["max_retries"]) {
		arguments.MaxRetries = config["max_retries"].String()
	}
	return arguments
}

// flag reads a boolean setting from its argument, or else from its environment variable.
func flag(config family.Record, name string, fallback bool) (bool, error) {
	if family.Known(config[name]) {
		return config.Bool(name), nil
	}
	text := client.Setting(name, "")
	if text == "" {
		return fallback, nil
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, &client.SettingError{Name: name, Problem: "must be true or false"}
	}
	return value, nil
}

// definitions holds each family's constructor.
var definitions = sync.OnceValue(func() map[*family.Family]func() *lifecycle.Resource {
	all := map[*family.Family]func() *lifecycle.Resource{}
	offline := newRun(nil, false, "")
	for _, f := range families.All {
		all[f] = lifecycle.Define(offline.PartsOf(f))
	}
	return all
})

// Resources implements provider.Provider.
func (p *Provider) Resources(context.Context) (all []func() resource.Resource) {
	for _, f := range families.All {
		build := definitions()[f]
		all = append(all, func() resource.Resource { return build() })
	}
	return all
}

// ListResources implements provider.ProviderWithListResources.
func (p *Provider) ListResources(context.Context) (all []func() list.ListResource) {
	for _, f := range families.All {
		if f.List != nil {
			build := definitions()[f]
			all = append(all, func() list.ListResource { return build() })
		}
	}
	return all
}

// DataSources implements provider.Provider.
func (p *Provider) DataSources(context.Context) []func() datasource.DataSource {
	return datasources.All()
}

// EphemeralResources implements provider.ProviderWithEphemeralResources.
func (p *Provider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return &accessToken{} }}
}

// Actions implements provider.ProviderWithActions.
func (p *Provider) Actions(context.Context) []func() action.Action {
	return []func() action.Action{func() action.Action { return &syncAction{} }}
}

// Functions implements provider.ProviderWithFunctions.
func (p *Provider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return verdictFunction{} }}
}
