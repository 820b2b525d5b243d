package hooks

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

var user = families.UserFields

// ssoFields are what each sign-in rewrites in an account that SSO made.
var ssoFields = []family.Handle[types.String]{user.Role, user.DisplayName, user.RoleProfileId}

// baseRoles go from the least to the most that a user may do.
var baseRoles = []string{"viewer", "helpdesk", "operator", "admin"}

const passwordArgument = "password_wo"

type userHook struct{ lifecycle.Base }

// Review implements lifecycle.Overlay.
func (userHook) Review(ctx context.Context, c *lifecycle.Change) {
	switch r := c.Replacement; {
	case c.Destroys():
		refuseLockout(ctx, c, c.Prior, "deactivate")
	case c.Creates():
		if r != nil {
			refuseLockout(ctx, c, r.Prior, "deactivate")
		}
		if family.Null(c.Config[passwordArgument]) {
			c.Diags.AddAttributeError(path.Root(passwordArgument), "The new "+c.Subject(c.Planned)+" could never sign in",
				"An account made through the API needs "+passwordArgument+": SSO refuses it, and it blocks its address for good. Nothing was changed. "+
					"Give someone who uses SSO their access with role_mappings in serviceradar_authorization_settings. "+
					"To manage their account, let them sign in once, and then import it with the ID name:EMAIL.")
			return
		}
		c.Diags.AddAttributeWarning(user.Email.Path(), "The new "+c.Subject(c.Planned)+" can never sign in by SSO",
			"An account made through the API has no SSO identity, cannot be deleted, and blocks its address for good. "+
				"For someone who uses SSO, let them sign in once, and then import the account with the ID name:EMAIL.")
	default:
		reviewUserUpdate(ctx, c)
	}
}

func reviewUserUpdate(ctx context.Context, c *lifecycle.Change) {
	rank := func(values family.Record) int {
		return slices.Index(baseRoles, user.Role.Canonical(values).ValueString())
	}
	if c.Sets(user.Active.Name()) && user.Active.In(c.Planned).Equal(types.BoolValue(false)) {
		refuseLockout(ctx, c, c.Prior, "deactivate")
	} else if planned := rank(c.Planned); planned >= 0 && planned < rank(c.Prior) {
		refuseLockout(ctx, c, c.Prior, "demote")
	}
	for _, field := range ssoFields {
		if user.HasExternalId.In(c.Prior).ValueBool() && !field.Canonical(c.Config).IsNull() {
			c.Diags.AddAttributeWarning(field.Path(), fmt.Sprintf("SSO rewrites %s of %s", field.Name(), c.Subject(c.Prior)),
				"Each sign-in sets it again, and the next plan then undoes that. Leave it out, and give roles through serviceradar_authorization_settings.")
		}
	}
	if c.Sets(user.LocalLoginEnabled.Name()) && user.LocalLoginEnabled.In(c.Prior).IsNull() {
		c.Diags.AddAttributeWarning(user.LocalLoginEnabled.Path(), "The server is too old for local_login_enabled", "It does not report the setting, so the apply will fail. Leave it out.")
	}
}

func refuseLockout(ctx context.Context, c *lifecycle.Change, account family.Record, verb string) {
	if c.Store.Client.ActsAs(ctx, account.Text(family.ID)) {
		c.Diags.AddError(fmt.Sprintf("Cannot %s %s, whose credential this run uses", verb, c.Subject(account)),
			"ServiceRadar would allow it, and could then refuse the rest of this run and every later one. Nothing was changed. Use another account's credential.")
	}
}

// BeforeWrite sends local_login_enabled by its own route. It is on for a new user.
func (userHook) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	name, enabled := user.LocalLoginEnabled.Name(), user.LocalLoginEnabled.In(c.Planned)
	*writes = guard.Without(c, *writes, name)
	if c.Sets(name) && family.Known(enabled) && (c.Updates() || !enabled.ValueBool()) {
		*writes = append(*writes, lifecycle.Write{Target: family.Record{name: enabled}, Operation: &family.Operation{
			Permission: families.SetUserLocalLoginPermission, Status: http.StatusOK,
			Send: func(ctx context.Context, client *api.Client, call family.Call) (*http.Response, error) {
				return client.SetUserLocalLogin(ctx, call.ID, api.UserLocalLogin{Enabled: enabled.ValueBool()})
			},
		}})
	}
}

// Explain implements lifecycle.Overlay.
func (userHook) Explain(_ context.Context, _ *lifecycle.Change, f *lifecycle.Failure) {
	if strings.Contains(f.Err.Error(), "/local-login answered 404") {
		f.Path, f.Paragraphs[0] = user.LocalLoginEnabled.Path(), "The server is too old for local_login_enabled. Leave it out."
	}
}

// withoutSSOFields keeps an export from declaring what each sign-in rewrites.
func withoutSSOFields(account family.Record) family.Record {
	if user.HasExternalId.In(account).ValueBool() {
		account = maps.Clone(account)
		for _, field := range ssoFields {
			field.Set(account, types.StringNull())
		}
	}
	return account
}
