// Package idempotency makes a create happen once, even if its answer is lost: with an idempotency key where the server
// takes one, by looking for the object where it does not, and by taking over a singleton.
//
// A unique key is a set of attributes, such as a name, that no two objects share. Its holder is the object that has it.
package idempotency

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/keyed"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Strategy is one way to create. It is an overlay too, and has a part in deletes.
type Strategy interface {
	lifecycle.Overlay
	lifecycle.Creator
	// WrapRemover wraps a family's remover, so that a delete and a create of one run do not undo each other.
	WrapRemover(lifecycle.Remover) lifecycle.Remover
}

// Base is embedded in every Strategy. It remembers what this run has created and is deleting.
type Base struct {
	lifecycle.Base
	// Families are where the objects that arguments refer to are looked for.
	Families []*family.Family

	created  sync.Map     // the IDs that this run's creates have returned
	removing sync.Map     // the IDs whose deletes are in flight
	removed  atomic.Int64 // counts the deletes that have succeeded
	locks    keyed.Mutex  // keeps a create apart from a delete in flight under the same idempotency key or slug
}

func (s *Base) isBeingRemoved(object family.Record) bool {
	_, found := s.removing.Load(object.Text(family.ID))
	return found
}

func (s *Base) isClaimed(object family.Record) bool {
	_, found := s.created.Load(object.Text(family.ID))
	return found
}

// claim records that a create has returned an object, and refuses one that another create of this run has returned.
func (s *Base) claim(c *lifecycle.Change, object family.Record) (family.Record, error) {
	_, taken := s.created.LoadOrStore(object.Text(family.ID), true)
	if !taken {
		return object, nil
	}
	var remedy string
	switch {
	case c.Family.Idempotent:
		remedy = "Give each resource its own " + KeyArgument + "."
	case c.Family.Create != nil:
		remedy = "Declare each " + c.Family.Noun + " once."
	default:
		remedy = "A server has only one, so declare it once."
	}
	c.Diags.AddError("Two resources would share "+c.Subject(object), "Another resource in this run was given this object. "+remedy)
	return nil, lifecycle.ErrReported
}

// WrapRemover notes a delete in flight, and then forgets the object: a later create may return the same ID if that is
// a slug or a singleton's.
func (s *Base) WrapRemover(next lifecycle.Remover) lifecycle.Remover {
	return lifecycle.RemoverFunc(func(ctx context.Context, c *lifecycle.Change) error {
		id := c.Prior.Text(family.ID)
		s.removing.Store(id, true)
		defer s.removing.Delete(id)
		err := next.Remove(ctx, c)
		if err == nil {
			s.created.Delete(id)
			s.removed.Add(1)
		}
		return err
	})
}
