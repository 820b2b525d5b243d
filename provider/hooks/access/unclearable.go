package access

import (
	"cmp"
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

// declaredKey holds, by attribute, the value that the configuration last gave display_name or role_profile_id, which the API cannot clear.
const declaredKey lifecycle.PrivateKey[map[string]string] = "declared"

// Unclearable handles the deletion of those arguments. State cannot tell such a value from one that was left alone.
type Unclearable struct{ lifecycle.Base }

func noteDeclared(c *lifecycle.Change) {
	declared, _ := declaredKey.Load(c)
	user := views.UserOf(c.Config)
	for _, field := range []family.Text{user.DisplayName(), user.RoleProfileID()} {
		if field.IsKnown() {
			if declared == nil {
				declared = map[string]string{}
			}
			declared[field.Name()] = field.Value()
			declaredKey.Store(c, declared)
		}
	}
}

// Observed implements lifecycle.Overlay. A create is given no private state from its plan.
func (Unclearable) Observed(_ context.Context, c *lifecycle.Change, _ lifecycle.Observation) {
	noteDeclared(c)
}

// Review warns for as long as the server holds what the configuration once set.
func (Unclearable) Review(_ context.Context, c *lifecycle.Change) {
	declared, _ := declaredKey.Load(c)
	field := views.UserOf(c.Config).DisplayName()
	if was := declared[field.Name()]; c.Updates() && was != "" && field.IsNull() && views.UserOf(c.Prior).DisplayName().Value() == was {
		c.Diags.AddAttributeWarning(field.At(), fmt.Sprintf("%s of %s stays in force", field.Name(), c.Subject(c.Prior)),
			"The argument is gone, but the API cannot clear it. Set another name, or clear it in ServiceRadar's UI. To keep it, put the argument back.")
	}
}

// Plan stands in for clearing role_profile_id: a user whose profile the configuration once set, and no longer does,
// gets the built-in profile of their role.
func (Unclearable) Plan(ctx context.Context, c *lifecycle.Change) {
	noteDeclared(c)
	declared, _ := declaredKey.Load(c)
	prior, planned, id := views.UserOf(c.Prior), views.UserOf(c.Planned), views.UserOf(c.Config).RoleProfileID()
	was, held := declared[id.Name()], prior.RoleProfileID().Value()
	// Without a profile the role alone counts. Once SSO has set another, SSO decides.
	if !c.Updates() || was == "" || held == "" || !id.IsNull() || prior.HasExternalID().Value() && held != was {
		return
	}
	role := planned.Role().Canonical()
	if role.IsUnknown() {
		planned.SetRoleProfileID(types.StringUnknown())
		c.Diags.AddAttributeWarning(id.At(), "This plan moves "+c.Subject(c.Prior)+" to a built-in profile",
			"role_profile_id was deleted and the API cannot clear it, so the user gets the built-in profile of a role that is not known yet. That may be every permission.")
		return
	}
	profiles, err := c.Store.ListShared(ctx, families.RoleProfile)
	for _, row := range profiles {
		if profile := views.RoleProfileOf(row); profile.SystemName().Raw().Equal(role) {
			planned.SetRoleProfileID(profile.ID().Raw())
			warnOfFallback(c, profiles, profile)
			return
		}
	}
	c.Diags.AddAttributeError(id.At(), "Cannot find the built-in profile for "+c.Subject(c.Prior), fmt.Sprintf(
		"role_profile_id was deleted and the API cannot clear it, so the user is to get the built-in profile of the role %s. "+
			"Nothing was changed. Let this account list role profiles, or set role_profile_id.\n\n%s", role, cmp.Or(err, errors.New("The server lists none."))))
}

// warnOfFallback says what a user gains from the built-in profile, since the plan shows only two UUIDs.
func warnOfFallback(c *lifecycle.Change, profiles []family.Record, builtIn views.RoleProfile) {
	id := views.UserOf(c.Prior).RoleProfileID()
	if id.Value() == builtIn.ID().Value() {
		return
	}
	from := id.Value()
	var held []string
	for _, row := range profiles {
		if profile := views.RoleProfileOf(row); profile.ID().Value() == id.Value() {
			from = profile.Name().Value()
			held = family.Values(profile.Permissions())
		}
	}
	gained := slices.DeleteFunc(family.Values(builtIn.Permissions()), func(key string) bool { return slices.Contains(held, key) })
	effect := "The user gains no permission."
	if len(gained) > 0 {
		effect = fmt.Sprintf("The user gains %d permissions: %s.", len(gained), strings.Join(gained, ", "))
	}
	c.Diags.AddAttributeWarning(id.At(), fmt.Sprintf("This plan moves %s from profile %q to %q", c.Subject(c.Prior), from, builtIn.Name().Value()),
		"role_profile_id was deleted and the API cannot clear it, so the user gets the built-in profile of their role. "+effect+
			"\n\nTo give less, set role_profile_id, or lower role.")
}

// BeforeWrite expects a user to have lost a profile that is gone, as when this apply has just destroyed it.
func (Unclearable) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	id := views.UserOf(c.Prior).RoleProfileID()
	if !c.Touches(id) || id.IsNull() {
		return
	}
	if _, err := c.Store.Get(ctx, families.RoleProfile, family.Record{family.ID: id.Canonical()}); errors.Is(err, remote.ErrAbsent) {
		(*writes)[0].Unwatched = append((*writes)[0].Unwatched, id.Name())
	}
}
