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
	if explainHolder(ctx, c, f) {
		return
	}
	if s.explainDangling(ctx, c, f) {
		return
	}
	if f.Refusal.MayHaveLanded && f.Verb == "create" {
		explainLostCreate(f)
	}
}

// explainHolder explains a failure whose cause is a unique key that another object holds.
func explainHolder(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) (explained bool) {
	if clash, ok := errors.AsType[*holderError](f.Err); ok {
		f.Paragraphs = []string{f.Err.Error(), holderHint(c, f.Verb, clash.holder)}
		return true
	}
	taken := saysTaken(c.Family, f.Refusal)
	mayBeTaken := databaseRefused(f.Refusal) && !c.Family.LooselyUnique && c.Sets(slices.Concat(c.Family.Unique...)...)
	if !taken && !mayBeTaken {
		return false
	}
	holders, _ := holdersOf(ctx, c, f.Values) // if they cannot be read, the refusal stands as it is
	switch {
	case len(holders) > 0 && taken:
		f.Paragraphs = []string{f.Err.Error(), holderHint(c, f.Verb, holders[0])}
	case len(holders) > 0:
		f.Paragraphs = []string{takenText(c.Family, f.Refusal), holderHint(c, f.Verb, holders[0])}
	case taken:
		f.Paragraphs = []string{
			f.Err.Error(),
			"Another " + c.Family.Noun + " is in the way, and could not be looked up. Find it in ServiceRadar.",
		}
	default:
		return false
	}
	return true
}

// explainDangling explains a failure whose cause is an argument that names no object.
func (s *Base) explainDangling(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) (explained bool) {
	if !databaseRefused(f.Refusal) {
		return false
	}
	dangling := s.findDangling(ctx, c, f.Values)
	if dangling == nil {
		return false
	}
	cause := fmt.Sprintf("The server answers so because it has no %s with the ID %s, which %s names. "+
		"Nothing was changed. Refer to one that exists at this endpoint.", dangling.target.Noun, dangling.id, dangling.at)
	f.Path = dangling.at
	f.Paragraphs = []string{f.Refusal.Reason, cause}
	return true
}

func explainLostCreate(f *lifecycle.Failure) {
	next := "Apply again: if it did, that prints the import block for it."
	if keyOf(f.Values) != "" {
		next = "Apply again: if it did, the idempotency_key takes the object up."
	}
	f.Paragraphs = []string{f.Err.Error(), "The server may have created it all the same. " + next}
}

// takenText explains a refusal that does not itself say that a unique key is taken.
func takenText(f *family.Family, refusal *client.Error) string {
	return fmt.Sprintf("%s\n\nThe server answers so when what identifies a %s has already been taken.", refusal.Reason, f.Noun)
}

func holderHint(c *lifecycle.Change, verb string, holder family.Record) string {
	if verb == "create" {
		return importHint(c, holder)
	}
	return fmt.Sprintf("It is held by %s (%s). If two objects are swapping names, go through a temporary name: "+
		"apply that for one of them first.",
		c.Subject(holder), holder.Text(family.ID))
}

func importHint(c *lifecycle.Change, holder family.Record) string {
	f := c.Family
	id := holder.Text(family.ID)
	if f.OwnedElsewhere.Owns(holder) {
		return fmt.Sprintf("It is held by %s (%s), which Terraform should not manage: %s. Choose other values.",
			c.Subject(holder), id, f.OwnedElsewhere.Reason)
	}
	freeing := "If it is to be replaced by this one, it has to be destroyed first."
	if neverFreesKeys(c) {
		freeing = "No destroy frees it: ServiceRadar only deactivates a " + f.Noun + "."
	}
	return fmt.Sprintf("It is held by %s (%s). Choose other values or, if this resource is meant to be that object, import it, "+
		"with this resource's address as `to`:\n\n%s\n\n%s",
		c.Subject(holder), id, importBlock(f, holder), freeing)
}

func importBlock(f *family.Family, object family.Record) string {
	return fmt.Sprintf("  import {\n    to = %s.%s\n    id = %q\n  }", f.TypeName(), f.Label(object), f.ImportID(object))
}
