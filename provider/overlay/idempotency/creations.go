// Package idempotency makes a create happen once, however its answer fares: with a key where the server takes one,
// by looking for the object where it does not, and by taking over a singleton.
package idempotency

import (
	"context"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Strategy is one way to create. It is an overlay too, and has a part in deletes.
type Strategy interface {
	lifecycle.Overlay
	lifecycle.Creator
	// Around wraps a family's remover, so that a delete and a create of one run do not undo each other.
	Around(lifecycle.Remover) lifecycle.Remover
}

type removerFunc func(context.Context, *lifecycle.Change) error

func (f removerFunc) Remove(ctx context.Context, c *lifecycle.Change) error { return f(ctx, c) }

// creations is what every Strategy shares: it remembers the objects that this run's creates returned.
type creations struct {
	lifecycle.Base
	created sync.Map // IDs
}

func (s *creations) claimed(object family.Record) bool {
	_, found := s.created.Load(object.Text(family.ID))
	return found
}

// claim refuses an object that another create of this run has returned.
func (s *creations) claim(c *lifecycle.Change, object family.Record) (family.Record, error) {
	if _, taken := s.created.LoadOrStore(object.Text(family.ID), true); taken {
		c.Diags.AddError("Two resources would share "+c.Subject(object),
			"Another resource in this run has the same values and was given this object. Give each resource its own name and idempotency_key.")
		return nil, lifecycle.ErrReported
	}
	return object, nil
}

// Around forgets a removed object, whose ID may come back where it is a slug or a singleton's.
func (s *creations) Around(next lifecycle.Remover) lifecycle.Remover {
	return removerFunc(func(ctx context.Context, c *lifecycle.Change) error {
		err := next.Remove(ctx, c)
		if err == nil {
			s.created.Delete(c.Prior.Text(family.ID))
		}
		return err
	})
}
