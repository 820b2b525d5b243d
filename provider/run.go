package provider

import (
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/wholeplan"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// run is what everything in one plan or one apply shares.
type run struct {
	store                *remote.Store
	disableBeforeDestroy bool
	cliVersion           string
	hooks                hooks.Registry
	watch                wholeplan.Watch
	parts                map[*family.Family]*lifecycle.Parts
}

func newRun(store *remote.Store, disableBeforeDestroy bool, cliVersion string) *run {
	r := &run{
		store:                store,
		disableBeforeDestroy: disableBeforeDestroy,
		cliVersion:           cliVersion,
		hooks:                hooks.New(),
		parts:                map[*family.Family]*lifecycle.Parts{},
	}
	for _, f := range families.All {
		r.parts[f] = partsOf(f, r)
	}
	return r
}

// PartsOf implements lifecycle.Run.
func (r *run) PartsOf(f *family.Family) *lifecycle.Parts { return r.parts[f] }
