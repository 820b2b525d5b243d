package idempotency

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Review refuses a create or a rename whose unique key is taken, before the plan destroys anything for it.
func (s *Base) Review(ctx context.Context, c *lifecycle.Change) {
	if len(c.Family.Unique) == 0 || c.Family.LooselyUnique {
		return
	}
	switch {
	case c.Updates():
		refuseTakenRename(ctx, c)
	case c.Creates() && needsFreeKeyNow(c):
		refuseTakenCreate(ctx, c)
	}
}

// needsFreeKeyNow reports whether a create's unique key must be free at plan time. That holds for a replacement, and
// for any create in a family that never frees a key. Any other create may follow a destroy that frees its key.
func needsFreeKeyNow(c *lifecycle.Change) bool {
	if c.Replacement != nil {
		return !c.Replacement.Preview
	}
	return neverFreesKeys(c)
}

func refuseTakenCreate(ctx context.Context, c *lifecycle.Change) {
	f := c.Family
	names := slices.Concat(f.Unique...)
	replaces := c.Replacement != nil

	for _, name := range names {
		if !family.Unknown(c.Config[name]) {
			continue
		}
		if replaces && neverFreesKeys(c) {
			refuseCreate(c, name, fmt.Sprintf(
				"%s is not known until apply, so Terraform would replace the %s, and the old one keeps its %[1]s for good. "+
					"Make the value known at plan time, or apply what it depends on first, with -target.", name, f.Noun))
		}
		return
	}

	wanted := f.Sendable(c.Compare(ctx, c.Planned).NormalizeConfig(c.Planned), names)
	if replaces && f.Matches(c.Replacement.Prior, wanted) {
		if neverFreesKeys(c) {
			refuseCreate(c, names[0],
				fmt.Sprintf("The old %s stays on the server, and keeps the %s that the new one needs.", f.Noun, names[0]))
		}
		return
	}

	// Once this process has written, its shared listing is too old to let a destroy go ahead.
	needsFreshListing := replaces && c.Store.HasWritten()
	holders, _, err := c.Store.HoldersFromListing(ctx, f, wanted, needsFreshListing)
	if err != nil {
		refuseCreate(c, names[0], fmt.Sprintf(
			"Whether another %s is in the way could not be read, so the create might fail after a destroy. Plan again.\n\n%s", f.Noun, err))
	}
	for _, holder := range holders {
		// With an idempotency key, the holder may be this very create, whose result an earlier run lost.
		isLostCreate := keyOf(c.Planned) != "" && len(unmet(ctx, c, f.Sendable(c.Planned, f.Writable()), holder)) == 0
		isReplaced := replaces && holder.SameObject(c.Replacement.Prior)
		if !isLostCreate && !isReplaced {
			refuseCreate(c, names[0],
				fmt.Sprintf("What identifies the new %s is taken. %s%s", f.Noun, importHint(c, holder), moveHint(c, holder)))
		}
	}
}

func refuseCreate(c *lifecycle.Change, argument, detail string) {
	summary := "Cannot create " + c.Subject(c.Planned)
	if c.Replacement != nil {
		summary = "Cannot replace " + c.Subject(c.Replacement.Prior)
	}
	c.Diags.AddAttributeError(path.Root(argument), summary, "Nothing was changed. "+detail)
}

// neverFreesKeys reports whether a destroyed object of the family keeps its unique key.
func neverFreesKeys(c *lifecycle.Change) bool {
	return c.Family.Delete == nil && c.Store.Gone[c.Family] == nil
}

// moveHint advises on a holder that may be in this very state. It names no address, since a provider is told none.
func moveHint(c *lifecycle.Change, holder family.Record) string {
	if c.Family.OwnedElsewhere.Owns(holder) {
		return ""
	}
	return fmt.Sprintf("\n\nIf this state has it at another address, move it instead. "+
		"Under count, change to for_each and move each index to its key:\n\n"+
		"  moved {\n    from = %[1]s.OLD\n    to   = %[1]s.NEW\n  }\n\n"+
		"If this state has it here, tainted, run `terraform untaint ADDRESS`.", c.Family.TypeName())
}

// refuseTakenRename refuses an update onto a key that another object holds. That object may be renamed in the same
// plan, as when a list under count shifts, but Terraform would run the two updates in any order.
func refuseTakenRename(ctx context.Context, c *lifecycle.Change) {
	f := c.Family
	names := slices.Concat(f.Unique...)
	changed := slices.IndexFunc(names, func(name string) bool { return c.Sets(name) })
	// An apply plans again, and then leaves the refusal to the server.
	if changed < 0 || len(c.Forcing) > 0 || c.Store.HasWritten() {
		return
	}
	// If the holders cannot be read, the server still refuses the write.
	holders, _, _ := c.Store.HoldersFromListing(ctx, f, f.Sendable(c.Planned, names), false)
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
