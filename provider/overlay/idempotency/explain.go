package idempotency

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Explain names the object that holds a unique key or the reference that leads nowhere, and otherwise says what a lost
// create may have left.
func (s *Base) Explain(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
	if f.Verb != "create" && f.Verb != "update" {
		return
	}
	if held, isHeld := errors.AsType[*holderError](f.Err); isHeld {
		f.Paragraphs = []string{f.Err.Error(), holderHint(c, f.Verb, held.holder)}
		return
	}
	taken, unexplained := saysTaken(c.Family, f.Refusal), databaseRefused(f.Refusal)
	if taken || unexplained && !c.Family.LooselyUnique && c.Sets(slices.Concat(c.Family.Unique...)...) {
		holders, _ := holdersOf(ctx, c, f.Values) // without them, the refusal stands as it is
		switch {
		case len(holders) > 0 && taken:
			f.Paragraphs = []string{f.Err.Error(), holderHint(c, f.Verb, holders[0])}
			return
		case len(holders) > 0:
			f.Paragraphs = []string{takenText(c.Family, f.Refusal), holderHint(c, f.Verb, holders[0])}
			return
		case taken:
			f.Paragraphs = []string{f.Err.Error(), "Another " + c.Family.Noun + " is in the way, and could not be looked up. Find it in ServiceRadar."}
			return
		}
	}
	if unexplained {
		if dangling := s.findDangling(ctx, c, f.Values); dangling != nil {
			f.Path, f.Paragraphs = dangling.at, []string{f.Refusal.Reason, fmt.Sprintf(
				"The server answers so because it has no %s with the ID %s, which %s names. Nothing was changed. Refer to one that exists at this endpoint.",
				dangling.target.Noun, dangling.id, dangling.at)}
			return
		}
	}
	if f.Refusal.MayHaveLanded && f.Verb == "create" {
		next := "Apply again: if it did, that prints the import block for it."
		if keyOf(f.Values) != "" {
			next = "Apply again: if it did, the idempotency_key takes the object up."
		}
		f.Paragraphs = []string{f.Err.Error(), "The server may have created it all the same. " + next}
	}
}

// takenText words a refusal that does not itself say that a key is taken.
func takenText(f *family.Family, refusal *client.Error) string {
	return fmt.Sprintf("%s\n\nThe server answers so when what identifies a %s has already been taken.", refusal.Reason, f.Noun)
}

func holderHint(c *lifecycle.Change, verb string, holder family.Record) string {
	if verb == "create" {
		return importHint(c, holder)
	}
	return fmt.Sprintf("It is held by %s (%s). If two objects are swapping names, go through a temporary name: apply that for one of them first.",
		c.Subject(holder), holder.Text(family.ID))
}

func importHint(c *lifecycle.Change, holder family.Record) string {
	f, id := c.Family, holder.Text(family.ID)
	if f.OwnedElsewhere.Owns(holder) {
		return fmt.Sprintf("It is held by %s (%s), which Terraform should not manage: %s. Choose other values.", c.Subject(holder), id, f.OwnedElsewhere.Reason)
	}
	freeing := "If it is to be replaced by this one, it has to be destroyed first."
	if keepsKeys(c) {
		freeing = "No destroy frees it: ServiceRadar only deactivates a " + f.Noun + "."
	}
	return fmt.Sprintf("It is held by %s (%s). Choose other values or, if this resource is meant to be that object, import it, with this resource's address as `to`:\n\n%s\n\n%s",
		c.Subject(holder), id, importBlock(f, holder), freeing)
}

func importBlock(f *family.Family, object family.Record) string {
	return fmt.Sprintf("  import {\n    to = %s.%s\n    id = %q\n  }", f.TypeName(), f.Label(object), f.ImportID(object))
}
