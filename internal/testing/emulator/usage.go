package emulator

import (
	"sync"
	"time"
)

// Grant keeps a secret or a rule in use for a while on the Server's clock. It panics on an unknown ID.
func (s *Server) Grant(id string, d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustFind(id, Secrets, Rules)
	s.grant(id, d)
}

func (s *Server) grant(id string, d time.Duration) {
	if end := s.clock.now().Add(d); end.After(s.db.grants[id]) {
		s.db.grants[id] = end
	}
}

// Hold keeps a secret, rule, controller or repository in use until it is released, as catalog entries, past runs and
// other consumers do. It panics on an unknown ID.
func (s *Server) Hold(id string) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustFind(id, Secrets, Rules, Controllers, Repositories)
	s.holds[id]++
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.holds[id]--
	})
}

func (s *Server) inUse(id string) bool {
	for _, t := range s.db.tables {
		if t.references[id] > 0 {
			return true
		}
	}
	return s.holds[id] > 0 || s.db.grants[id].After(s.clock.now())
}

// guardUse refuses to delete a row that is in use.
func guardUse(code string) func(*call, *row) *reply {
	return func(c *call, stored *row) *reply {
		if c.server.inUse(stored.id()) {
			return conflict(code)
		}
		return nil
	}
}

// guardEnabledThenUse refuses to delete a row that is enabled or in use.
func guardEnabledThenUse(noun string) func(*call, *row) *reply {
	return func(c *call, stored *row) *reply {
		if stored.fields.flag("enabled") {
			return conflict(noun + "_must_be_disabled")
		}
		return guardUse(noun+"_in_use")(c, stored)
	}
}
