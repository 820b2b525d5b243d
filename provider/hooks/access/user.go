package access

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

// ssoFields are what each sign-in rewrites in an account that SSO made.
func ssoFields(user views.User) []family.Text {
	return []family.Text{user.Role(), user.DisplayName(), user.RoleProfileID()}
}

// baseRoles go from the least to the most that a user may do.
var baseRoles = []string{"viewer", "helpdesk", "operator", "admin"}

// UserHook is the hook of a user.
type UserHook struct{}

// Overlays implements hooks.Hook.
func (UserHook) Overlays() []lifecycle.Overlay { return []lifecycle.Overlay{User{}, Unclearable{}} }

// User is the overlay of a user.
type User struct{ lifecycle.Base }

// Review refuses a change that would lock someone out, and warns of what SSO prevents or undoes.
func (User) Review(ctx context.Context, c *lifecycle.Change) {
	switch {
	case c.Destroys():
		refuseLockout(ctx, c, c.Prior, "deactivate")
	case c.Creates():
		reviewUserCreate(ctx, c)
	default:
		reviewUserUpdate(ctx, c)
	}
}

func reviewUserCreate(ctx context.Context, c *lifecycle.Change) {
	if c.Replacement != nil {
		refuseLockout(ctx, c, c.Replacement.Prior, "deactivate")
	}
	user := views.UserOf(c.Config)
	password := user.PasswordWo()
	if password.Raw().IsNull() {
		c.Diags.AddAttributeError(password.At(), "The new "+c.Subject(c.Planned)+" could never sign in",
			"An account made through the API needs "+password.Name()+": SSO refuses it, and it blocks its address for good. "+
				"Nothing was changed. "+
				"Give someone who uses SSO their access with role_mappings in serviceradar_authorization_settings. "+
				"To manage their account, let them sign in once, and then import it with the ID name:EMAIL.")
		return
	}
	c.Diags.AddAttributeWarning(user.Email().At(), "The new "+c.Subject(c.Planned)+" can never sign in by SSO",
		"An account made through the API has no SSO identity, cannot be deleted, and blocks its address for good. "+
			"For someone who uses SSO, let them sign in once, and then import the account with the ID name:EMAIL.")
}

func reviewUserUpdate(ctx context.Context, c *lifecycle.Change) {
	prior := views.UserOf(c.Prior)
	planned := views.UserOf(c.Planned)
	active := planned.Active()
	if c.Touches(active) && active.IsKnown() && !active.Value() {
		refuseLockout(ctx, c, c.Prior, "deactivate")
	} else if isDemotion(prior.Role().Value(), planned.Role().Value()) {
		refuseLockout(ctx, c, c.Prior, "demote")
	}
	for _, field := range ssoFields(views.UserOf(c.Config)) {
		if prior.HasExternalID().Value() && !field.IsNull() {
			c.Diags.AddAttributeWarning(field.At(), fmt.Sprintf("SSO rewrites %s of %s", field.Name(), c.Subject(c.Prior)),
				"Each sign-in sets it again, and the next plan then undoes that. Leave it out, and give roles through "+
					"serviceradar_authorization_settings.")
		}
	}
	enabled := prior.LocalLoginEnabled()
	if c.Touches(enabled) && enabled.IsNull() {
		c.Diags.AddAttributeWarning(enabled.At(), "The server is too old for local_login_enabled",
			"It does not report the setting, so the apply will fail. Leave it out.")
	}
}

func isDemotion(from, to string) bool {
	rank := slices.Index(baseRoles, to)
	return rank >= 0 && rank < slices.Index(baseRoles, from)
}

// refuseLockout refuses to deactivate or demote the account that this run signs in as.
func refuseLockout(ctx context.Context, c *lifecycle.Change, account family.Record, verb string) {
	if c.Store.Client.ActsAs(ctx, account.Text(family.ID)) {
		c.Diags.AddError(fmt.Sprintf("Cannot %s %s, whose credential this run uses", verb, c.Subject(account)),
			"ServiceRadar would allow it, and could then refuse the rest of this run and every later one. Nothing was changed. "+
				"Use another account's credential.")
	}
}

// setsLocalLogin reports whether a change needs the route of local_login_enabled, which is on for a new user.
func setsLocalLogin(c *lifecycle.Change) bool {
	enabled := views.UserOf(c.Planned).LocalLoginEnabled()
	return c.Touches(enabled) && enabled.IsKnown() && (c.Updates() || !enabled.Value())
}

// BeforeWrite sends local_login_enabled by its own route.
func (User) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	enabled := views.UserOf(c.Planned).LocalLoginEnabled()
	*writes = guard.Without(c, *writes, enabled.Name())
	if !setsLocalLogin(c) {
		return
	}
	operation := &family.Operation{
		Permission: families.SetUserLocalLoginPermission,
		Status:     http.StatusOK,
		Send: func(ctx context.Context, client *api.Client, call family.Call) (*http.Response, error) {
			return client.SetUserLocalLogin(ctx, call.ID, api.UserLocalLogin{Enabled: enabled.Value()})
		},
	}
	*writes = append(*writes, lifecycle.Write{Operation: operation, Target: family.Record{enabled.Name(): enabled.Raw()}})
}

// Explain recognises the 404 of a server that neither reports local_login_enabled nor has its route.
func (User) Explain(_ context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
	routeMissing := f.Refusal.Status == http.StatusNotFound && !errors.Is(f.Err, remote.ErrAbsent)
	localLogin := views.UserOf(c.State).LocalLoginEnabled()
	unreported := c.State.Text(family.ID) != "" && localLogin.IsNull()
	if routeMissing && unreported && setsLocalLogin(c) {
		f.Path = localLogin.At()
		f.Paragraphs[0] = "The server is too old for local_login_enabled. Leave it out.\n\n" + f.Paragraphs[0]
	}
}

// OmitForExport keeps an export from declaring what each sign-in rewrites.
func (UserHook) OmitForExport(account family.Record) family.Record {
	user := views.UserOf(account)
	if !user.HasExternalID().Value() {
		return account
	}
	account = maps.Clone(account)
	for _, field := range ssoFields(user) {
		account[field.Name()] = types.StringNull()
	}
	return account
}
