package hooks

import (
	"context"
	"maps"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// RunAfterRead rewrites refreshed state as a person would write it. An object that is new to Terraform, for which prior is
// nil, is completed first, and accepts the findings that it has.
func RunAfterRead(ctx context.Context, hook Hook, store *remote.Store, state, object, prior family.Record) (family.Record, error) {
	if prior == nil {
		var err error
		state, err = adopt(ctx, hook, store, maps.Clone(state))
		if err != nil {
			return state, err
		}
	}
	if h, ok := hook.(AfterRead); ok {
		return h.AfterRead(state, object, prior), nil
	}
	return state, nil
}

func adopt(ctx context.Context, hook Hook, store *remote.Store, state family.Record) (family.Record, error) {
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
