package secret

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// BeforeWrite adds the material to a create, and a rotation to an update.
func (m *Material) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if !sends(c) {
		return
	}
	material := m.check(c)
	moves := []string{m.Trait.Marker}
	if c.Updates() && !m.Trait.Embedded() {
		// The rotation goes first: it is the part that may be urgent.
		*writes = slices.Insert(*writes, 0, lifecycle.Write{
			Operation: c.Family.Rotate,
			Call:      family.Call{Material: material, IdempotencyKey: uuid.NewString()},
			Moves:     moves,
		})
		return
	}

	if len(*writes) == 0 {
		*writes = []lifecycle.Write{{Operation: c.Family.Update}}
	}
	w := &(*writes)[0]
	w.Call.Material = material
	w.Moves = moves
	w.MustBeOurs = true
	if m.Trait.Embedded() {
		m.embed(c, w)
	}
}

// embed puts a write's material inside the JSON argument in which it travels.
func (m *Material) embed(c *lifecycle.Change, w *lifecycle.Write) {
	name := m.Trait.Name
	w.Target = records.Merged(w.Target, c.Family.Sendable(c.Planned, []string{name}))
	document := cmp.Or(w.Call.Values.Text(name), w.Target.Text(name))
	w.Call.Values = records.Merged(w.Call.Values, family.Record{name: m.Trait.Embed(document, w.Call.Material)})
}

// Observed records the counter as soon as its material has landed.
func (m *Material) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	if carriedMaterial(seen) {
		c.State[m.Trait.Version()] = c.Planned[m.Trait.Version()]
	}
}

func carriedMaterial(seen lifecycle.Observation) bool {
	return seen.Write != nil && len(seen.Write.Call.Material) > 0
}

// Explain blames the material for a refusal that names it, or that names nothing and has no other likely cause.
func (m *Material) Explain(_ context.Context, _ *lifecycle.Change, f *lifecycle.Failure) {
	if !f.RefusesArguments() || !f.Path.Equal(path.Empty()) {
		return
	}
	isNamed := slices.Contains(f.Fields(), m.Trait.Name)
	isLikelyCause := !m.Trait.Embedded() && f.Refusal.Status == http.StatusBadRequest
	if isNamed || isLikelyCause {
		f.Path = path.Root(m.Trait.WriteOnly())
	}
}
