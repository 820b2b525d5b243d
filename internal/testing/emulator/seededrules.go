package emulator

// SeedRules adds an alert rule and an event rule of the server's own, as ServiceRadar does at start-up. A Server
// starts without them, so that a test's collections hold only what it put there.
func (s *Server) SeedRules() {
	s.Insert(AlertRules, Object{"name": "sync_failures", "managed": true, "match": Object{"subject_prefix": "logs.internal.sync"}})
	s.Insert(EventRules, Object{"name": "sync_logs", "managed": true, "match": Object{"subject_prefix": "logs.internal.sync"}})
}
