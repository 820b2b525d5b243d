package emulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// row is never changed once stored, at any depth, so answers and snapshots can share it without a copy.
type row struct {
	fields Object
	// material is the plaintext that no answer shows.
	material map[string]string
	// age orders rows by when they were first stored.
	age int
}

func (r *row) id() string {
	return r.fields.Text("id")
}

func (r *row) with(changes Object) *row {
	return &row{fields: r.fields.with(changes), material: r.material, age: r.age}
}

type table struct {
	*family
	*shape
	rows   map[string]*row
	sorted []*row
	// named spares a lookup by name the whole list. Its slices are replaced and never changed, as backups share them.
	named map[string][]*row
	// keys and references count rows by unique key and by secret. Rows stored by hand may share a key.
	keys       map[string]int
	references map[string]int
}

// database is everything that a backup holds.
type database struct {
	tables   map[Collection]*table
	receipts map[receiptKey]receipt
	// grants holds the end of the last grant on each secret and rule.
	grants map[string]time.Time
	// syncsAsked holds the repositories whose next sync is due now.
	syncsAsked map[string]bool
	// devices is the inventory, by uid. A stored device is never changed.
	devices map[string]Object
	lastAge int
	// events, alerts and groups are the alert engine's. An element is replaced and never changed.
	events []paging.Event
	alerts []Object
	groups map[groupKey]groupState

	// incidents and deliveries are the dispatcher's, which last swept at sweptAt.
	incidents  []incident
	deliveries []delivery
	sweptAt    time.Time
}

func newDatabase(c *contract) *database {
	db := &database{
		tables:     map[Collection]*table{},
		receipts:   map[receiptKey]receipt{},
		grants:     map[string]time.Time{},
		syncsAsked: map[string]bool{},
		devices:    map[string]Object{},
		groups:     map[groupKey]groupState{},
	}
	for collection, f := range c.families {
		db.tables[collection] = &table{
			family: f, shape: c.shapes[collection],
			rows: map[string]*row{}, named: map[string][]*row{},
			keys: map[string]int{}, references: map[string]int{},
		}
	}
	return db
}

// copyFor returns an independent database whose tables follow the given contract.
func (db *database) copyFor(c *contract) *database {
	copied := &database{
		tables:     map[Collection]*table{},
		receipts:   maps.Clone(db.receipts),
		grants:     maps.Clone(db.grants),
		syncsAsked: maps.Clone(db.syncsAsked),
		devices:    maps.Clone(db.devices),
		lastAge:    db.lastAge,
		events:     slices.Clone(db.events),
		alerts:     slices.Clone(db.alerts),
		groups:     maps.Clone(db.groups),
		incidents:  slices.Clone(db.incidents),
		deliveries: slices.Clone(db.deliveries),
		sweptAt:    db.sweptAt,
	}
	for collection, t := range db.tables {
		copied.tables[collection] = &table{
			family: t.family, shape: c.shapes[collection],
			rows: maps.Clone(t.rows), sorted: slices.Clone(t.sorted), named: maps.Clone(t.named),
			keys: maps.Clone(t.keys), references: maps.Clone(t.references),
		}
	}
	return copied
}

// keyOf is what a path finds a row by: its ID or slug, or "" in a singleton.
func (t *table) keyOf(r *row) string {
	return r.fields.Text(t.key)
}

// seedSingletons stores each singleton at its defaults.
func (s *Server) seedSingletons() {
	for _, t := range s.db.tables {
		if t.key == "" {
			s.add(t, t.draft(nil))
		}
	}
}

// draft returns an unstored row of the given fields over the defaults.
func (t *table) draft(fields Object) *row {
	return &row{fields: t.blank.with(t.initial).with(fields)}
}

// add stores a draft, filling in the ID and timestamps that it lacks.
func (s *Server) add(t *table, draft *row) {
	for _, field := range []string{"id", t.key} {
		if field != "" && draft.fields.Text(field) == "" && (field == t.key || propertyOf(t.response, field) != nil) {
			draft.fields[field] = t.newID()
		}
	}
	stamp := s.clock.stampAfter("")
	for _, field := range []string{"inserted_at", "updated_at"} {
		if propertyOf(t.response, field) != nil && draft.fields.Text(field) == "" {
			draft.fields[field] = stamp
		}
	}
	s.db.lastAge++
	draft.age = s.db.lastAge
	t.put(draft)
}

func (t *table) newID() string {
	if t.timeOrdered {
		return uuid.Must(uuid.NewV7()).String()
	}
	return uuid.NewString()
}

// discard removes a row and its parts.
func (s *Server) discard(t *table, r *row) {
	t.remove(r)
	for collection, field := range t.parts {
		for _, part := range s.rowsWith(collection, field, r.id()) {
			s.discard(s.table(collection), part)
		}
	}
}

func (s *Server) rowsWith(c Collection, field, value string) []*row {
	return slices.DeleteFunc(slices.Clone(s.table(c).sorted), func(r *row) bool { return r.fields.Text(field) != value })
}

// replace stores after in place of before, unless they are the same. It returns whichever is now stored.
func (s *Server) replace(t *table, before, after *row) *row {
	if reflect.DeepEqual(before.fields, after.fields) && maps.Equal(before.material, after.material) {
		return before
	}
	if previous := before.fields.Text("updated_at"); previous != "" && after.fields.Text("updated_at") == previous {
		after.fields["updated_at"] = s.clock.stampAfter(previous)
	}
	t.remove(before)
	t.put(after)
	return after
}

func (t *table) put(r *row) {
	t.rows[t.keyOf(r)] = r
	t.sorted = slices.Insert(t.sorted, t.position(t.sorted, r), r)
	if name := r.fields.Text("name"); name != "" {
		t.named[name] = slices.Insert(slices.Clone(t.named[name]), t.position(t.named[name], r), r)
	}
	t.count(r, 1)
}

func (t *table) remove(r *row) {
	delete(t.rows, t.keyOf(r))
	at := t.position(t.sorted, r)
	t.sorted = slices.Delete(t.sorted, at, at+1)
	name := r.fields.Text("name")
	t.named[name] = slices.DeleteFunc(slices.Clone(t.named[name]), func(other *row) bool { return other == r })
	t.count(r, -1)
}

func (t *table) position(rows []*row, r *row) int {
	at, _ := slices.BinarySearchFunc(rows, r, func(a, b *row) int {
		return cmp.Or(t.order(a, b), cmp.Compare(a.age, b.age))
	})
	return at
}

func (t *table) count(r *row, step int) {
	for _, key := range t.unique {
		t.keys[keyValue(key, r)] += step
	}
	for _, field := range t.secretFields {
		t.references[r.fields.Text(field)] += step
	}
	if t.refersTo != nil {
		for _, id := range t.refersTo(r) {
			t.references[id] += step
		}
	}
}

// clash returns the field to blame when after takes another row's unique key, or "".
func (t *table) clash(before, after *row) string {
	if before == nil && t.rows[t.keyOf(after)] != nil {
		return t.key
	}
	for _, key := range t.unique {
		value := keyValue(key, after)
		if t.keys[value] > 0 && (before == nil || keyValue(key, before) != value) {
			return key[0]
		}
	}
	return ""
}

func keyValue(key []string, r *row) string {
	var value []byte
	for _, field := range key {
		number, _ := r.fields[field].(json.Number)
		value = fmt.Appendf(value, "%s=%q%s", field, r.fields.Text(field), number)
	}
	return string(value)
}

// view returns a shallow copy of a row's fields as readers see them.
func (t *table) view(r *row) Object {
	fields := r.fields.with(nil)
	if t.present != nil {
		t.present(fields)
	}
	return fields
}
