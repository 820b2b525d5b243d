package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// configuredKey holds, by attribute, the value that the configuration last gave display_name or role_profile_id.
const configuredKey lifecycle.PrivateKey[map[string]string] = "declared"

// Unclearable handles the removal of display_name or role_profile_id from a configuration. The API can clear neither,
// and state cannot tell a value that was once configured from one that was always left to the server.
type Unclearable struct{ lifecycle.Base }

func rememberConfigured(c *lifecycle.Change) {
	configured, _ := configuredKey.Load(c)
	if configured == nil {
		configured = map[string]string{}
	}
	user := views.UserOf(c.Config)
	for _, field := range []family.Text{user.DisplayName(), user.RoleProfileID()} {
		if field.IsKnown() {
			configured[field.Name()] = field.Value()
			configuredKey.Store(c, configured)
		}
	}
}

// lastConfigured returns the value that the configuration last gave a field; "" if it never gave one.
func lastConfigured(c *lifecycle.Change, field family.Text) string {
	configured, _ := configuredKey.Load(c)
	return configured[field.Name()]
}

// Observed remembers the configured values again, since a create is given no private state from its plan.
func (Unclearable) Observed(_ context.Context, c *lifecycle.Change, _ lifecycle.Observation) {
	rememberConfigured(c)
}

// Review warns for as long as the server holds a display_name that the configuration once set.
func (Unclearable) Review(_ context.Context, c *lifecycle.Change) {
	field := views.UserOf(c.Config).DisplayName()
	if !c.Updates() || !field.IsNull() {
		return
	}
	last := lastConfigured(c, field)
	if last != "" && views.UserOf(c.Prior).DisplayName().Value() == last {
		c.Diags.AddAttributeWarning(field.At(), fmt.Sprintf("%s of %s stays in force", field.Name(), c.Subject(c.Prior)),
			"The argument is gone, but the API cannot clear it. Set another name, or clear it in ServiceRadar's UI. "+
				"To keep it, put the argument back.")
	}
}

// Plan stands in for clearing role_profile_id: a user whose profile the configuration once set, and no longer does,
// gets the built-in profile of their role.
func (Unclearable) Plan(ctx context.Context, c *lifecycle.Change) {
	rememberConfigured(c)
	if c.Updates() && needsBuiltInProfile(c) {
		planBuiltInProfile(ctx, c)
	}
}

func needsBuiltInProfile(c *lifecycle.Change) bool {
	argument := views.UserOf(c.Config).RoleProfileID()
	last := lastConfigured(c, argument)
	if !argument.IsNull() || last == "" {
		return false
	}
	prior := views.UserOf(c.Prior)
	current := prior.RoleProfileID().Value()
	setBySSO := prior.HasExternalID().Value() && current != last
	// Without a profile the role alone counts. Once SSO has set another, SSO decides.
	return current != "" && !setBySSO
}

func planBuiltInProfile(ctx context.Context, c *lifecycle.Change) {
	planned := views.UserOf(c.Planned)
	at := planned.RoleProfileID().At()
	role := planned.Role().Canonical()
	if role.IsUnknown() {
		planned.SetRoleProfileID(types.StringUnknown())
		c.Diags.AddAttributeWarning(at, "This plan moves "+c.Subject(c.Prior)+" to a built-in profile",
			"role_profile_id was deleted and the API cannot clear it, "+
				"so the user gets the built-in profile of a role that is not known yet. That may be every permission.")
		return
	}

	profiles, err := c.Store.ListShared(ctx, families.RoleProfile)
	for _, row := range profiles {
		profile := views.RoleProfileOf(row)
		if profile.SystemName().Raw().Equal(role) {
			planned.SetRoleProfileID(profile.ID().Raw())
			warnOfBuiltInProfile(c, profiles, profile)
			return
		}
	}
	cause := "The server lists none."
	if err != nil {
		cause = err.Error()
	}
	c.Diags.AddAttributeError(at, "Cannot find the built-in profile for "+c.Subject(c.Prior), fmt.Sprintf(
		"role_profile_id was deleted and the API cannot clear it, so the user is to get the built-in profile of the role %s. "+
			"Nothing was changed. Let this account list role profiles, or set role_profile_id.\n\n%s", role, cause))
}

// warnOfBuiltInProfile says what a user gains from the built-in profile, since the plan shows only two UUIDs.
func warnOfBuiltInProfile(c *lifecycle.Change, profiles []family.Record, builtIn views.RoleProfile) {
	id := views.UserOf(c.Prior).RoleProfileID()
	if id.Value() == builtIn.ID().Value() {
		return
	}
	from := id.Value()
	var current []string
	for _, row := range profiles {
		profile := views.RoleProfileOf(row)
		if profile.ID().Value() == id.Value() {
			from = profile.Name().Value()
			current = family.Values(profile.Permissions())
		}
	}
	gained := slices.DeleteFunc(family.Values(builtIn.Permissions()), func(key string) bool { return slices.Contains(current, key) })
	effect := "The user gains no permission."
	if len(gained) > 0 {
		effect = fmt.Sprintf("The user gains %d permissions: %s.", len(gained), strings.Join(gained, ", "))
	}
	summary := fmt.Sprintf("This plan moves %s from profile %q to %q", c.Subject(c.Prior), from, builtIn.Name().Value())
	c.Diags.AddAttributeWarning(id.At(), summary,
		"role_profile_id was deleted and the API cannot clear it, so the user gets the built-in profile of their role. "+effect+
			"\n\nTo give less, set role_profile_id, or lower role.")
}

// BeforeWrite keeps the loss of a deleted profile from counting as someone's edit. This apply may have just destroyed it.
func (Unclearable) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	id := views.UserOf(c.Prior).RoleProfileID()
	if !c.Touches(id) || id.IsNull() {
		return
	}
	_, err := c.Store.Get(ctx, families.RoleProfile, family.Record{family.ID: id.Canonical()})
	if errors.Is(err, remote.ErrAbsent) {
		(*writes)[0].Unwatched = append((*writes)[0].Unwatched, id.Name())
	}
}
