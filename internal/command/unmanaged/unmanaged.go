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
	c := newComparison(state)
	if len(c.managed) == 0 {
		return Report{}, errors.New("no given state holds a ServiceRadar resource, so it is another root's or workspace's. " +
			"To adopt a server for the first time, use `export`")
	}
	reading := inventory.Options{
		Skip:             options.Skip,
		BestEffort:       options.BestEffort,
		RowsOnly:         true,
		WithoutDestroyed: true,
		Outcome:          "nothing was compared",
		Verb:             "compare",
	}
	err := inventory.Read(ctx, store, reading, func(kind inventory.Kind) error {
		c.addKind(kind)
		return nil
	})
	c.addOrphanedRules()
	if c.idsInState > 0 && c.idsOnServer == 0 && len(c.report.Unmanaged) > 0 {
		c.report.Warning = "None of the state's objects was found on this server. " +
			"Check that the state and SERVICERADAR_ENDPOINT are of the same environment."
	}
	return c.report, err
}

// comparison builds the report, one family at a time.
type comparison struct {
	claims  inventory.Claims
	managed map[*family.Family]int             // how many objects of each family the states hold
	listed  map[*family.Family][]family.Record // the families that were read, with what something else owns
	report  Report

	// An object whose key is its ID can be on only one server, so these counts show a state of another environment.
	idsInState  int // such objects in the states, among the families that were read
	idsOnServer int // those of them that this server has
}

func newComparison(state []tfstate.Instance) *comparison {
	c := &comparison{
		claims:  inventory.Claims{},
		managed: map[*family.Family]int{},
		listed:  map[*family.Family][]family.Record{},
		report:  Report{Unmanaged: []Object{}, NotRead: []Gap{}, Unproved: []Gap{}},
	}
	for _, instance := range state {
		if f := inventory.FamilyOf(instance.Type); f != nil && !instance.Data {
			c.claims.AddState(instance, nil)
			c.managed[f]++
		}
	}
	return c
}

func (c *comparison) addKind(kind inventory.Kind) {
	f := kind.Family
	if kind.Omitted != "" {
		c.report.NotRead = append(c.report.NotRead, Gap{Kind: f.GroupName(), Reason: kind.Omitted})
		return
	}
	c.listed[f] = slices.Concat(kind.Rows, kind.OwnedElsewhere)
	for _, sentence := range kind.Unproved {
		c.report.Unproved = append(c.report.Unproved, Gap{Kind: f.GroupName(), Reason: sentence})
	}
	if f.Key == family.ID {
		c.idsInState += c.managed[f]
	}
	for _, row := range kind.Rows {
		if !c.claims.Has(f, row) {
			c.report.Unmanaged = append(c.report.Unmanaged, objectOf(f, row))
		} else if f.Key == family.ID {
			c.idsOnServer++
		}
	}
}

// addOrphanedRules reports the alert rules whose check is gone. Their names still mark them as a check's own, so addKind
// passes them over.
func (c *comparison) addOrphanedRules() {
	checks, wereRead := c.listed[families.DeclarativeCheck]
	if !wereRead {
		return
	}
	for _, rule := range catalog.OrphanedRules(c.listed[families.AlertRule], checks) {
		if c.claims.Has(families.AlertRule, rule) {
			continue
		}
		object := objectOf(families.AlertRule, rule)
		object.Orphaned = true
		c.report.Unmanaged = append(c.report.Unmanaged, object)
	}
}

func objectOf(f *family.Family, row family.Record) Object {
	return Object{Kind: f.GroupName(), Type: f.TypeName(), ID: f.ImportID(row), Name: f.Title(row)}
}
