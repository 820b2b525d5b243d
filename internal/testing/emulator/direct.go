package emulator

import (
	"fmt"
	"maps"
	"slices"
)

// Objects returns a collection's rows in the order of its list.
func (s *Server) Objects(c Collection) []Object {
	s.mu.RLock()
	t := s.table(c)
	rows := slices.Clone(t.sorted)
	s.mu.RUnlock()
	objects := make([]Object, len(rows))
	for i, r := range rows {
		objects[i] = t.view(r).jsonCopy()
	}
	return objects
}

// Object returns a row by its key: an ID or slug, an agent's uid, or "" for a singleton.
func (s *Server) Object(c Collection, id string) (Object, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.table(c)
	if r := t.rows[id]; r != nil {
		return t.view(r).jsonCopy(), true
	}
	return nil, false
}

// Named returns the first row in a collection's list that has the name.
func (s *Server) Named(c Collection, name string) (Object, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.table(c)
	if rows := t.named[name]; len(rows) > 0 {
		return t.view(rows[0]).jsonCopy(), true
	}
	return nil, false
}

// Insert stores a row without checking it, and returns its key. The ID, timestamps and defaults are filled in where
// they are missing.
//
// A secret also takes "auth_method" and "values"; with no "auth_method" and no "metadata" it is an older secret. Some
// fields that no answer shows can be set here and in Edit:
//
//   - "managed_by" on a secret: a cloud integration manages it.
//   - "source": "policy" on an assignment: a policy owns it.
//   - "diagnostic_count" on a repository: what its sync status reports.
//   - "control_sessions" on an agent: how many partitions it is connected in.
//   - "password" on a user.
//   - "refuses": true on a channel: its destination takes no message.
//   - "collector_packages": true on an edge site: packages point at it, so it cannot be deleted.
func (s *Server) Insert(c Collection, fields Object) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.table(c)
	return t.keyOf(s.insert(t, fields))
}

func (s *Server) insert(t *table, fields Object) *row {
	given := fields.jsonCopy()
	draft := t.draft(given)
	if !t.storesAsSent {
		draft = t.draft(t.completed(given, t.create))
	}
	if t.complete != nil {
		t.complete(s, nil, draft)
	}
	// A null that was asked for outranks a derived value.
	for field := range draft.fields {
		if value, isGiven := given[field]; isGiven && value == nil {
			draft.fields[field] = nil
		}
	}
	if t.rows[t.keyOf(draft)] != nil {
		panic(fmt.Sprintf("emulator: %q is already stored", t.keyOf(draft)))
	}
	s.add(t, draft)
	return draft
}

// Edit changes the given fields of a row without checking them, as a person or the server does. It moves updated_at
// unless that is given or nothing changes, and panics on an unknown ID.
func (s *Server) Edit(c Collection, id string, changes Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, before := s.mustFind(id, c)
	after := before.with(changes.jsonCopy())
	if t.key != "" {
		after.fields[t.key] = id
	}
	if t.complete != nil {
		t.complete(s, before, after)
	}
	s.replace(t, before, after)
}

// Remove deletes a row whatever refers to it, and panics on an unknown ID. A policy's steps go with it, and so do the
// links of a step or a channel.
func (s *Server) Remove(c Collection, id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, r := s.mustFind(id, c)
	s.discard(t, r)
}

// Material returns a secret's values, the plaintext of an assignment's secret parameters, or a user's "password". It
// panics on an unknown ID.
func (s *Server) Material(id string) map[string]string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, r := s.mustFind(id, Secrets, PluginAssignments, Users)
	material := map[string]string{}
	maps.Copy(material, r.material)
	return material
}

// Snapshot is a backup of a Server's rows, idempotency receipts and grants. Accounts, holds and the clock are not in
// it; receipts follow accounts by the order in which they were made.
type Snapshot struct {
	db *database
}

// Snapshot takes a backup.
func (s *Server) Snapshot() Snapshot {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return Snapshot{db: s.db.copyFor(s.contract)}
}

// Restore replaces the database with a backup. With another Server's backup, that is a failover.
func (s *Server) Restore(snapshot Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.db = snapshot.db.copyFor(s.contract)
}

func (s *Server) table(c Collection) *table {
	t := s.db.tables[c]
	if t == nil {
		panic(fmt.Sprintf("emulator: no collection %q", c))
	}
	return t
}

func (s *Server) mustFind(id string, among ...Collection) (*table, *row) {
	for _, c := range among {
		if t := s.table(c); t.rows[id] != nil {
			return t, t.rows[id]
		}
	}
	panic(fmt.Sprintf("emulator: no %q in %v", id, among))
}
