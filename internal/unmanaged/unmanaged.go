// Package unmanaged finds what a server holds and no state does. It only reads both.
package unmanaged

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/tfstate"
)

// Options say how much of the server to read.
type Options struct {
	Skip       []string // families to leave out, by their plural names
	BestEffort bool
}

// Find compares the server with the instances of every state.
func Find(ctx context.Context, store *remote.Store, state []tfstate.Instance, options Options) (Report, error) {
	managed := managedIDs(state)
	if len(managed) == 0 {
		return Report{}, errors.New("no given state holds a ServiceRadar resource, so it is another root's or workspace's. To adopt a server for the first time, use `export`")
	}
	report := Report{Unmanaged: []Object{}, NotRead: []Gap{}, Unproved: []Gap{}}
	var expected, met int // objects that only one server can have, in state and on this server too
	reading := inventory.Options{Skip: options.Skip, BestEffort: options.BestEffort, RowsOnly: true, WithoutDestroyed: true, Outcome: "nothing was compared", Verb: "compare"}
	err := inventory.Read(ctx, store, reading, func(kind inventory.Kind) error {
		f := kind.Family
		if kind.Omitted != "" {
			report.NotRead = append(report.NotRead, Gap{f.GroupName(), kind.Omitted})
			return nil
		}
		for _, sentence := range kind.Unproved {
			report.Unproved = append(report.Unproved, Gap{f.GroupName(), sentence})
		}
		if f.Key == family.ID {
			expected += len(managed[f])
		}
		for _, row := range kind.Rows {
			id := f.ImportID(row)
			switch held := managed[f][strings.ToLower(id)]; {
			case held && f.Key == family.ID:
				met++
			case !held:
				report.Unmanaged = append(report.Unmanaged, Object{Kind: f.GroupName(), Type: f.TypeName(), ID: id, Name: f.Title(row)})
			}
		}
		return nil
	})
	if expected > 0 && met == 0 && len(report.Unmanaged) > 0 {
		report.Warning = "None of the state's objects was found on this server. Check that the state and SERVICERADAR_ENDPOINT are of the same environment."
	}
	return report, err
}

// managedIDs returns the import IDs of the resources in state, in lower case. A data source manages nothing.
func managedIDs(state []tfstate.Instance) map[*family.Family]map[string]bool {
	managed := map[*family.Family]map[string]bool{}
	for _, instance := range state {
		i := slices.IndexFunc(families.All, func(f *family.Family) bool { return f.TypeName() == instance.Type })
		if instance.Data || i < 0 {
			continue
		}
		f, key := families.All[i], instance.Key
		if f.Key == family.ID {
			key = instance.ID
		}
		if managed[f] == nil {
			managed[f] = map[string]bool{}
		}
		managed[f][strings.ToLower(f.ImportID(family.Record{f.Key: types.StringValue(key)}))] = true
	}
	return managed
}
