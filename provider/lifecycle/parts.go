// Package lifecycle plans, creates, reads, updates, deletes, imports and lists the objects of any family.
// Whatever differs between families comes in as Parts.
package lifecycle

import (
	"context"
	"sync"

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
	// Markers are the computed attributes that only an edit changes, such as the time of a secret's rotation. Each
	// maps to a sentence that tells the user what its change means.
	Markers map[string]string
	// HoldsPassword reports whether an object's configuration would hold a password. `terraform query` leaves it out.
	HoldsPassword func(*family.Family, family.Record) bool

	firstPlans sync.Map // entryID to firstPlan
	unplanned  sync.Map // the entryID of each object that has been read, and not planned since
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
	// Unwatched names the attributes that someone else may change without stopping the write.
	Unwatched []string
	// MustBeOurs says that finding Target in place counts as success only if an attempt of ours may have landed.
	MustBeOurs bool
}

// Outcome is the result of a Write.
type Outcome struct {
	Object        family.Record
	MayHaveLanded bool // set with an error too
}

// RemoverFunc is a function that is a Remover.
type RemoverFunc func(context.Context, *Change) error

// Remove implements Remover.
func (f RemoverFunc) Remove(ctx context.Context, c *Change) error { return f(ctx, c) }
