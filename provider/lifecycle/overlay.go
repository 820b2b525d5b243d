package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Overlay adds one concern to a resource. Embed Base, and write only the methods that the concern needs.
type Overlay interface {
	// Schema adds the overlay's own attributes.
	Schema(*schema.Schema)
	// CompleteState gives those attributes a value where an import, a list or older state has none.
	CompleteState(family.Record)
	// Plan may edit Change.Planned. It runs before the lifecycle works out what differs from state.
	Plan(context.Context, *Change)
	// Review warns of a finished plan, or refuses it. It is given a copy, so it cannot change the plan.
	Review(context.Context, *Change)
	// BeforeWrite edits the requests of a create or an update. An error in Change.Diags stops them all.
	BeforeWrite(context.Context, *Change, *[]Write)
	// Observed runs after every read and every write that landed, and may edit Change.State.
	Observed(context.Context, *Change, Observation)
	// Absent runs when the object is found to be gone. An error in Change.Diags keeps it in state, and so does
	// Change.KeepRemnant in a read.
	Absent(context.Context, *Change)
	// Explain improves the diagnostic of a failed request.
	Explain(context.Context, *Change, *Failure)
}

// Validator is an Overlay that checks Change.Config, with no server at hand.
type Validator interface {
	Validate(*Change)
}

// Wrapper is an Overlay that puts itself around the Creator, the Writer or the Remover that were chosen.
type Wrapper interface {
	Wrap(*Parts)
}

// Observation is an object as the server has just shown it.
type Observation struct {
	Object family.Record
	Write  *Write        // the request that was answered; nil for a read
	Before family.Record // state before that request; nil for a create, and for an import's first read
}

// Base is an Overlay that does nothing.
type Base struct{}

// Schema implements Overlay.
func (Base) Schema(*schema.Schema) {}

// CompleteState implements Overlay.
func (Base) CompleteState(family.Record) {}

// Plan implements Overlay.
func (Base) Plan(context.Context, *Change) {}

// Review implements Overlay.
func (Base) Review(context.Context, *Change) {}

// BeforeWrite implements Overlay.
func (Base) BeforeWrite(context.Context, *Change, *[]Write) {}

// Observed implements Overlay.
func (Base) Observed(context.Context, *Change, Observation) {}

// Absent implements Overlay.
func (Base) Absent(context.Context, *Change) {}

// Explain implements Overlay.
func (Base) Explain(context.Context, *Change, *Failure) {}
