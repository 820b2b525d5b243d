// Package unmanaged finds what a server holds and no state does. It only reads both.
package unmanaged

import (
	"context"
	"errors"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Options say how much of the server to read.
type Options struct {
	Skip       []string // families to leave out, by their plural names
	BestEffort bool
}

// Find compares the server with the instances of every state.
func Find(ctx context.Context, store *remote.Store, state []tfstate.Instance, options Options) (Report, error) {
	claims, managed := inventory.Claims{}, map[*family.Family]int{}
	for _, instance := range state {
		if f := inventory.FamilyOf(instance.Type); f != nil && !instance.Data {
			claims.AddState(instance, nil)
			managed[f]++
		}
	}
	if len(managed) == 0 {
		return Report{}, errors.New("no given state holds a ServiceRadar resource, so it is another root's or workspace's. To adopt a server for the first time, use `export`")
	}
	report := Report{Unmanaged: []Object{}, NotRead: []Gap{}, Unproved: []Gap{}}
	var expected, met int // objects that only one server can have, in state and on this server too
	reading := inventory.Options{Skip: options.Skip, BestEffort: options.BestEffort, RowsOnly: true, WithoutDestroyed: true, Outcome: "nothing was compared", Verb: "compare"}
	listed := map[*family.Family][]family.Record{}
	err := inventory.Read(ctx, store, reading, func(kind inventory.Kind) error {
		f := kind.Family
		if kind.Omitted != "" {
			report.NotRead = append(report.NotRead, Gap{f.GroupName(), kind.Omitted})
			return nil
		}
		listed[f] = slices.Concat(kind.Rows, kind.OwnedElsewhere)
		for _, sentence := range kind.Unproved {
			report.Unproved = append(report.Unproved, Gap{f.GroupName(), sentence})
		}
		if f.Key == family.ID {
			expected += managed[f]
		}
		for _, row := range kind.Rows {
			switch _, held := claims.Find(f, row); {
			case held && f.Key == family.ID:
				met++
			case !held:
				report.Unmanaged = append(report.Unmanaged, Object{Kind: f.GroupName(), Type: f.TypeName(), ID: f.ImportID(row), Name: f.Title(row)})
			}
		}
		return nil
	})
	if checks, wereRead := listed[families.DeclarativeCheck]; wereRead {
		f := families.AlertRule
		for _, rule := range catalog.OrphanedRules(listed[f], checks) {
			if _, held := claims.Find(f, rule); !held {
				report.Unmanaged = append(report.Unmanaged, Object{Kind: f.GroupName(), Type: f.TypeName(), ID: f.ImportID(rule), Name: f.Title(rule), Orphaned: true})
			}
		}
	}
	if expected > 0 && met == 0 && len(report.Unmanaged) > 0 {
		report.Warning = "None of the state's objects was found on this server. Check that the state and SERVICERADAR_ENDPOINT are of the same environment."
	}
	return report, err
}
