package provider

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// memory is a resource's private state. Any of it can be missing: older state and tainted objects have none.
type memory struct {
	// Entry is random, and tells two entries of a state apart when both hold the same object.
	Entry string `json:"entry,omitempty"`
	// Endpoint is where the object was last seen.
	Endpoint string `json:"endpoint,omitempty"`
	// RotatedAt is the material's marker as this state's own create, rotation or import left it.
	RotatedAt *string `json:"rotated_at,omitempty"`
	// Replacing passes from the first plan of a replacement to the second, which is given no prior state.
	Replacing *doomed `json:"replacing,omitempty"`
}

const memoryKey = "serviceradar"

// privateState is implemented by a type that the framework does not export.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func recall(ctx context.Context, private privateState, diags *diag.Diagnostics) (m memory) {
	stored, problems := private.GetKey(ctx, memoryKey)
	diags.Append(problems...)
	if len(stored) > 0 {
		reportBug(diags, json.Unmarshal(stored, &m))
	}
	return m
}

func (m memory) keep(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	diags.Append(private.SetKey(ctx, memoryKey, []byte(family.Document(m)))...)
}

// seenHere is the memory of an object that this run has just read or written.
func (r *run) seenHere(m memory) memory {
	return memory{Entry: cmp.Or(m.Entry, rand.Text()), Endpoint: r.store.Client.Endpoint(), RotatedAt: m.RotatedAt}
}

// absenceCounts reports whether an object that is absent here has been deleted. At another endpoint than the one
// where it was last seen, it is more likely that state and server do not belong together.
func (r *lifecycle) absenceCounts(m memory, values family.Record, diags *diag.Diagnostics) bool {
	here := r.store.Client.Endpoint()
	if m.Endpoint == "" || m.Endpoint == here {
		return true
	}
	diags.AddError("Wrong endpoint for "+r.subject(values)+"?",
		"It was last seen at "+m.Endpoint+", and "+here+" does not have it (ID "+values.Text(family.ID)+"). "+
			"It stays in state, and is not created here.\n\n"+
			"Check that the endpoint and the state belong to the same environment. If they do, and the object really is gone, "+
			"forget it with `terraform state rm ADDRESS` and apply again.")
	return false
}
