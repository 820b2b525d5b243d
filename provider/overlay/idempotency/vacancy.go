package idempotency

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Review refuses a create whose unique key is taken, before the plan destroys anything for it. That is a replacement
// onto another object's key and, in a family that keeps its keys, any create onto a key that was ever used. Any other
// create may follow a destroy that frees its key, and looks when it runs.
func (s *Base) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Updates() {
		refuseTakenRename(ctx, c)
		return
	}
	f, r, permanent := c.Family, c.Replacement, keepsKeys(c)
	if !c.Creates() || len(f.Unique) == 0 || f.LooselyUnique || r == nil && !permanent || r != nil && r.Preview {
		return
	}
	summary, names := "Cannot create "+c.Subject(c.Planned), slices.Concat(f.Unique...)
	if r != nil {
		summary = "Cannot replace " + c.Subject(r.Prior)
	}
	refuse := func(name, detail string) {
		c.Diags.AddAttributeError(path.Root(name), summary, "Nothing was changed. "+detail)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return family.Unknown(c.Config[name]) }); i >= 0 {
		if r != nil && permanent {
			refuse(names[i], fmt.Sprintf("%s is not known until apply, so Terraform would replace the %s, and the old one keeps its %[1]s for good. "+
				"Make the value known at plan time, or apply what it depends on first, with -target.", names[i], f.Noun))
		}
		return
	}
	wanted := f.Sendable(c.Compare(ctx, c.Planned).NormalizeConfig(c.Planned), names)
	if r != nil && f.Matches(r.Prior, wanted) {
		if permanent {
			refuse(names[0], fmt.Sprintf("The old %s stays on the server, and keeps the %s that the new one needs.", f.Noun, names[0]))
		}
		return
	}
	// Where one process has applied already, its listing is too old to let a destroy go ahead.
	holders, _, err := c.Store.HoldersFromListing(ctx, f, wanted, r != nil && c.Store.HasWritten())
	if err != nil {
		refuse(names[0], fmt.Sprintf("Whether another %s is in the way could not be read, so the create might fail after a destroy. Plan again.\n\n%s", f.Noun, err))
	}
	for _, holder := range holders {
		// With a key, the holder may be this very create, whose result an earlier run lost.
		lostCreate := keyOf(c.Planned) != "" && len(unmet(ctx, c, f.Sendable(c.Planned, f.Writable()), holder)) == 0
		if !lostCreate && (r == nil || !holder.SameObject(r.Prior)) {
			refuse(names[0], fmt.Sprintf("What identifies the new %s is taken. %s%s", f.Noun, importHint(c, holder), moveHint(c, holder)))
		}
	}
}

// keepsKeys reports a family in which no destroy frees an object's unique key.
func keepsKeys(c *lifecycle.Change) bool {
	return c.Family.Delete == nil && c.Store.Gone[c.Family] == nil
}

// moveHint is for a holder that may be in this very state. The provider is told no addresses.
func moveHint(c *lifecycle.Change, holder family.Record) string {
	if c.Family.OwnedElsewhere.Owns(holder) {
		return ""
	}
	return fmt.Sprintf("\n\nIf this state has it at another address, move it instead. Under count, change to for_each and move each index to its key:\n\n"+
		"  moved {\n    from = %[1]s.OLD\n    to   = %[1]s.NEW\n  }\n\nIf this state has it here, tainted, run `terraform untaint ADDRESS`.", c.Family.TypeName())
}

// refuseTakenRename refuses an update onto a key that another object holds. That object may be renamed in the same
// plan, as when a list under count shifts, but Terraform would run the two updates in any order.
func refuseTakenRename(ctx context.Context, c *lifecycle.Change) {
	f := c.Family
	names := slices.Concat(f.Unique...)
	changed := slices.IndexFunc(names, func(name string) bool { return c.Sets(name) })
	// An apply plans again, and then leaves the refusal to the server.
	if changed < 0 || f.LooselyUnique || len(c.Forcing) > 0 || c.Store.HasWritten() {
		return
	}
	holders, _, _ := c.Store.HoldersFromListing(ctx, f, f.Sendable(c.Planned, names), false) // the write finds what this cannot read
	holders = slices.DeleteFunc(holders, c.Prior.SameObject)
	if len(holders) == 0 {
		return
	}
	holder := holders[0]
	c.Diags.AddAttributeError(path.Root(names[changed]), "Cannot rename "+c.Subject(c.Prior), fmt.Sprintf(
		"The new %s is held by %s (%s). Nothing was changed.\n\n"+
			"If a list under count has shifted, use for_each, and move each index to its key:\n\n"+
			"  for_each = toset(var.names)\n\n  moved {\n    from = %[4]s.LABEL[0]\n    to   = %[4]s.LABEL[\"KEY\"]\n  }\n\n"+
			"Otherwise rename or destroy the other %[5]s first, in an apply of its own. To swap two names, go through a temporary one.",
		names[changed], c.Subject(holder), holder.Text(family.ID), f.TypeName(), f.Noun))
}
