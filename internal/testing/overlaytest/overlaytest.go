// Package overlaytest lets an overlay's unit tests call it directly, with an emulator behind the store and no CLI.
package overlaytest

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Bench is one family on a server of its own.
type Bench struct {
	Server *emulator.Server
	Parts  *lifecycle.Parts

	t *testing.T
}

// New returns a bench whose parts have only a family and a store.
func New(t *testing.T, f *family.Family) *Bench {
	t.Helper()
	server := clitest.Server(t)
	settings, err := client.Resolve(client.Arguments{Endpoint: server.URL, APIToken: server.APIToken, CACertificate: server.CACertificate}, "test")
	if err != nil {
		t.Fatal(err)
	}
	settings.FirstPause = time.Millisecond
	parts := &lifecycle.Parts{Family: f, Store: catalog.Configure(remote.New(client.New(settings), false))}
	return &Bench{Server: server, Parts: parts, t: t}
}

// Insert puts an object on the server, and returns it as state would hold it.
func (b *Bench) Insert(fields emulator.Object) family.Record {
	b.t.Helper()
	f := b.Parts.Family
	id := b.Server.Insert(clitest.Collection(f), fields)
	object, err := b.Parts.Store.Get(b.t.Context(), f, family.Record{family.ID: types.StringValue(id)})
	if err != nil {
		b.t.Fatal(err)
	}
	return object
}

// Change goes from prior state to a plan, which is also its configuration. Either may be nil.
func (b *Bench) Change(prior, planned family.Record) *lifecycle.Change {
	return &lifecycle.Change{
		Parts: b.Parts, Prior: prior, State: maps.Clone(prior), Config: planned, Planned: maps.Clone(planned),
		Private: lifecycle.PrivateState{}, Diags: &diag.Diagnostics{},
	}
}

// Says fails the test unless a change has exactly one diagnostic for each phrase, in order, with it in the summary.
func Says(t *testing.T, c *lifecycle.Change, phrases ...string) {
	t.Helper()
	if !slices.EqualFunc(*c.Diags, phrases, func(d diag.Diagnostic, phrase string) bool { return strings.Contains(d.Summary(), phrase) }) {
		t.Errorf("got %v, want %q", *c.Diags, phrases)
	}
}

// Text is a record of strings, from names and values in turn.
func Text(pairs ...string) family.Record {
	record := family.Record{}
	for pair := range slices.Chunk(pairs, 2) {
		record[pair[0]] = types.StringValue(pair[1])
	}
	return record
}
