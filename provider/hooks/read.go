package hooks

import (
	"context"
	"maps"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// RunAfterRead runs the hooks that follow a read, which rewrite state as a person would write it. prior is nil for an
// object that is new to Terraform.
func RunAfterRead(ctx context.Context, hook Hook, store *remote.Store, state, object, prior family.Record) (family.Record, error) {
	if prior == nil {
		var err error
		state, err = completeImport(ctx, hook, store, maps.Clone(state))
		if err != nil {
			return state, err
		}
	}
	if h, ok := hook.(AfterRead); ok {
		return h.AfterRead(state, object, prior), nil
	}
	return state, nil
}

// completeImport runs OnImport, and has the object accept the findings that it has.
func completeImport(ctx context.Context, hook Hook, store *remote.Store, state family.Record) (family.Record, error) {
	if h, ok := hook.(OnImport); ok {
		var err error
		state, err = h.OnImport(ctx, store, state)
		if err != nil {
			return state, err
		}
	}
	if h, ok := hook.(OnReview); ok {
		found, _ := h.OnReview(state)
		state[codec.AcceptedFindingsArgument] = codec.Accepting(found)
	}
	return state, nil
}
