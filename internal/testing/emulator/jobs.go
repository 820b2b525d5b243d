package emulator

import (
	"cmp"
	"slices"
	"time"
)

func (s *Server) runJobs() {
	ticker := time.NewTicker(s.options.Jobs)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.RunJobs()
		case <-s.closed:
			return
		}
	}
}

// RunJobs runs one round of the background jobs: it probes enabled controllers, and sends the messages and syncs the
// repositories that are due.
func (s *Server) RunJobs() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.now()
	s.sweepUntil(now)
	isDue := func(r *row, lastRun string, interval time.Duration) bool {
		return interval == 0 || now.Sub(parseTimestamp(r.fields.Text(lastRun))) >= interval
	}
	for _, controller := range slices.Clone(s.table(Controllers).sorted) {
		if controller.fields.flag("enabled") && isDue(controller, "last_health_at", s.options.ProbeInterval) {
			s.probe(controller, "ok")
		}
	}
	result := cmp.Or(s.behavior.get().SyncResult, "ok")
	for _, repository := range slices.Clone(s.table(Repositories).sorted) {
		interval := time.Duration(repository.fields.integer("sync_interval_seconds")) * time.Second
		if s.db.syncsAsked[repository.id()] || isDue(repository, "last_sync_at", interval) {
			s.sync(repository, result)
		}
	}
}
