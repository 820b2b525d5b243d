package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// accessToken gives a configuration a bearer token of its own.
type accessToken struct{ store *remote.Store }

var _ ephemeral.EphemeralResourceWithConfigure = (*accessToken)(nil)

func (a *accessToken) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = family.Prefix + "access_token"
}

func (a *accessToken) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A bearer token for routes that the provider does not cover. It reaches neither state nor a plan. " +
			"Needs `client_id` and `client_secret`; the server allows 20 exchanges a minute from one address.",
		Attributes: map[string]schema.Attribute{
			"scope": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "The scopes to ask for, separated by spaces, such as `read`. Defaults to all that the OAuth client has.",
			},
			"access_token": schema.StringAttribute{
				Computed:            true,
				Sensitive:           true,
				MarkdownDescription: "The token, for an `Authorization: Bearer` header.",
			},
			"granted_scope": schema.StringAttribute{Computed: true, MarkdownDescription: "The scopes that it has, separated by spaces."},
			"expires_at":    schema.StringAttribute{Computed: true, MarkdownDescription: "When it stops working. It is not renewed."},
		},
	}
}

func (a *accessToken) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	a.store, _ = req.ProviderData.(*remote.Store)
}

func (a *accessToken) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	object := req.Config.Schema.Type()
	diags := &resp.Diagnostics
	config := records.Read(ctx, object, req.Config.Raw, diags)
	if !lifecycle.Configured(a.store != nil, diags) || diags.HasError() {
		return
	}
	if !a.store.Client.UsesClientCredentials() {
		diags.AddError("An access token needs client credentials",
			"Configure the provider with client_id and client_secret in place of api_key or api_token.")
		return
	}
	asked := strings.FieldsFunc(strings.ToLower(config.Text("scope")), func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	token, err := a.store.Client.NewToken(ctx, asked)
	if err != nil {
		diags.AddError("Cannot get an access token", err.Error())
		return
	}
	granted, _ := token.Extra("scope").(string)
	dropped := slices.DeleteFunc(asked, func(scope string) bool { return slices.Contains(strings.Fields(granted), scope) })
	if len(dropped) > 0 {
		diags.AddAttributeWarning(path.Root("scope"), "The access token lacks a scope", fmt.Sprintf(
			"The OAuth client does not have %s, so the server left it out. Add it to the client, or stop asking for it.",
			strings.Join(dropped, ", ")))
	}
	resp.Result.Raw = records.Write(ctx, object, records.Merged(config, family.Record{
		"access_token":  types.StringValue(token.AccessToken),
		"granted_scope": types.StringValue(granted),
		"expires_at":    types.StringValue(token.Expiry.UTC().Format(time.RFC3339)),
	}), diags)
}
