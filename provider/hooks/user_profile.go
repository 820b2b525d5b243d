package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// builtInProfile stands in for clearing role_profile_id, which the API cannot do: a user whose profile the
// configuration once set, and no longer does, gets the built-in profile of their role.
type builtInProfile struct{ lifecycle.Base }

// Plan implements lifecycle.Overlay.
func (builtInProfile) Plan(ctx context.Context, c *lifecycle.Change) {
	id := user.RoleProfileId
	declared, _ := declaredKey.Load(c)
	was, held := declared[id.Name()], id.Canonical(c.Prior).ValueString()
	// Without a profile the role alone counts. Once SSO has set another, SSO decides.
	if !c.Updates() || was == "" || held == "" || !id.Canonical(c.Config).IsNull() || user.HasExternalId.In(c.Prior).ValueBool() && held != was {
		return
	}
	role := user.Role.Canonical(c.Planned)
	if role.IsUnknown() {
		id.Set(c.Planned, types.StringUnknown())
		return
	}
	profiles, err := remote.Cached(c.Store, "role profiles", func() ([]family.Record, error) { return c.Store.List(ctx, families.RoleProfile, nil) })
	i := slices.IndexFunc(profiles, func(profile family.Record) bool { return families.RoleProfileFields.SystemName.In(profile).Equal(role) })
	if i >= 0 {
		id.Set(c.Planned, families.RoleProfileFields.Id.In(profiles[i]))
		return
	}
	if err == nil {
		err = errors.New("The server lists none.")
	}
	c.Diags.AddAttributeError(id.Path(), "Cannot find the built-in profile for "+c.Subject(c.Prior), fmt.Sprintf(
		"role_profile_id was deleted and the API cannot clear it, so the user is to get the built-in profile of the role %s. "+
			"Nothing was changed. Let this account list role profiles, or set role_profile_id.\n\n%s", role, err))
}

// BeforeWrite expects a user to have lost a profile that is gone, as when this apply has just destroyed it.
func (builtInProfile) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	id := user.RoleProfileId
	if !c.Updates() || !c.Sets(id.Name()) || id.Canonical(c.Prior).IsNull() {
		return
	}
	if _, err := c.Store.Get(ctx, families.RoleProfile, family.Record{family.ID: id.Canonical(c.Prior)}); errors.Is(err, remote.ErrAbsent) {
		(*writes)[0].Unwatched = append((*writes)[0].Unwatched, id.Name())
	}
}
