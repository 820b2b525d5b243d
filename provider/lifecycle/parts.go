// Package lifecycle plans, creates, reads, updates, deletes, imports and lists the objects of any family.
// Whatever differs between families comes in as Parts.
package lifecycle

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Parts are what one family's resource is built from. They serve one run, so each may remember what it has seen.
// `terraform test` can keep a run for many plans and applies: nothing may assume that an object is planned only once.
type Parts struct {
	Family *family.Family
	Store  *remote.Store // nil while only the schema or validation is wanted
	// CLIVersion is what Terraform or OpenTofu reports as its version.
	CLIVersion string

	Overlays   []Overlay // called in this order
	Creator    Creator
	Writer     Writer
	Remover    Remover
	Normalizer Normalizer // nil where the contract says all that a comparison needs
	// AfterRead rewrites refreshed state as a person would write it. prior is nil for an import and a list.
	AfterRead func(ctx context.Context, state, object, prior family.Record) (family.Record, error)
	// PartsOf gives the parts of another family, through which a hook writes what goes with its own objects.
	PartsOf func(*family.Family) *Parts
	// Upgrade, if set, completes state of an earlier schema version.
	Upgrade func(state family.Record, version int64) family.Record
	// Markers are the computed attributes that only a person's edit moves, each with a sentence that says what that means.
	Markers map[string]string
	// HoldsPassword recognises the objects that `terraform query` leaves out because their configuration would hold a password.
	HoldsPassword func(*family.Family, family.Record) bool

	firstPlans sync.Map // a state entry's entryID to its firstPlan
	unplanned  sync.Map // the entryID of each object that has been read, and not planned since
}

// Overlay adds one concern to a resource. Embed Base, and write only the methods that the concern needs.
type Overlay interface {
	// Schema adds the overlay's own attributes.
	Schema(*schema.Schema)
	// CompleteState gives those attributes a value where an import, a list or older state has none.
	CompleteState(family.Record)
	// Plan may edit Change.Planned, before the lifecycle works out what differs from state.
	Plan(context.Context, *Change)
	// Review warns of a finished plan, or refuses it. It is given a copy, so it cannot change the plan.
	Review(context.Context, *Change)
	// BeforeWrite edits the requests of a create or an update. An error in Change.Diags stops them all.
	BeforeWrite(context.Context, *Change, *[]Write)
	// Observed follows every read and every write that landed, and may edit Change.State.
	Observed(context.Context, *Change, Observation)
	// Absent follows the finding that the object is gone. An error in Change.Diags keeps it in state, and so does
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

// Creator makes an object, and never two. An object returned with an error exists, and is recorded.
type Creator interface {
	Create(context.Context, *Change, Write) (family.Record, error)
}

// Writer sends a write unless someone has edited the object since Change.State. It returns remote.ErrAbsent when the
// object is gone.
type Writer interface {
	Write(context.Context, *Change, Write) (Outcome, error)
}

// Remover does what a destroy means for a family. It returns remote.ErrAbsent when the object was gone already.
type Remover interface {
	Remove(context.Context, *Change) error
}

// Write is one request that changes an object.
type Write struct {
	Operation *family.Operation
	Call      family.Call
	// Target holds the values that the object has once the write has landed.
	Target family.Record
	// Moves names the Markers that the write itself moves. They are the only sign of a write-only value having landed.
	Moves []string
	// Unwatched names the attributes that others may change without stopping the write.
	Unwatched []string
	// MustBeOurs says that finding Target in place counts as success only if an attempt of ours may have landed.
	MustBeOurs bool
}

// Outcome is what came of a Write.
type Outcome struct {
	Object        family.Record
	MayHaveLanded bool // set with an error too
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

// RemoverFunc is a function that is a Remover.
type RemoverFunc func(context.Context, *Change) error

// Remove implements Remover.
func (f RemoverFunc) Remove(ctx context.Context, c *Change) error { return f(ctx, c) }
