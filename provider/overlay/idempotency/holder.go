package idempotency

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// holderError says why an object that is in a create's way was not taken for its result.
type holderError struct {
	holder family.Record
	why    string
}

func (e *holderError) Error() string { return e.why }

// Explain names the object that holds a unique key, and says what a lost create may have left.
func (s *creations) Explain(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
	held, isHeld := errors.AsType[*holderError](f.Err)
	switch {
	case isHeld:
		f.Paragraphs = []string{f.Err.Error(), importHint(c, held.holder)}
	case f.Refusal.Says(cmp.Or(c.Family.Taken, "has already been taken")):
		f.Paragraphs = []string{f.Err.Error(), takenHint(ctx, c, f)}
	case f.Refusal.MayHaveLanded && f.Verb == "create":
		f.Paragraphs = []string{f.Err.Error(),
			"The server may have created it all the same. Apply again: that takes the object up if it has an idempotency_key, and otherwise prints the import block for it."}
	}
}

func takenHint(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) string {
	holders, err := c.Store.Holders(ctx, c.Family, c.Compare(ctx, f.Values).Declared(f.Values))
	holders = slices.DeleteFunc(holders, f.Values.SameObject)
	if err != nil || len(holders) == 0 {
		return "Another " + c.Family.Noun + " is in the way, and could not be looked up. Find it in ServiceRadar."
	}
	if f.Verb == "create" {
		return importHint(c, holders[0]) + "\n\nIf that is the object being replaced, create_before_destroy needs other values for the new one."
	}
	return fmt.Sprintf("It is held by %s (%s). If two objects are swapping names, go through a temporary name: apply that for one of them first.",
		c.Subject(holders[0]), holders[0].Text(family.ID))
}

func importHint(c *lifecycle.Change, holder family.Record) string {
	f, id := c.Family, holder.Text(family.ID)
	if f.OwnedElsewhere.Owns(holder) {
		return fmt.Sprintf("It is held by %s (%s), which Terraform should not manage: %s. Choose other values.", c.Subject(holder), id, f.OwnedElsewhere.Reason)
	}
	return fmt.Sprintf("It is held by %s (%s). Choose other values or, if this resource is meant to be that object, import it, with this resource's address as `to`:\n\n%s",
		c.Subject(holder), id, importBlock(f, holder))
}

func importBlock(f *family.Family, object family.Record) string {
	return fmt.Sprintf("  import {\n    to = %s.%s\n    id = %q\n  }", f.TypeName(), f.Label(object), cmp.Or(f.KeyOf(object), object.Text(family.ID)))
}
