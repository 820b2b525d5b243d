package emulator

import (
	"slices"
	"sync"
	"time"
)

// Behavior is what sort of deployment a Server imitates. It can change while the Server runs.
type Behavior struct {
	// Migrating answers everything with a plain-text 503.
	Migrating bool
	// Newer adds the checks and values of newer servers, and accepts the JSON:API media type in Accept.
	Newer bool
	// ExtraFields are added to, or override those of, every object in answers.
	ExtraFields Object
	// Missing collections have no routes, and are left out of the published document.
	Missing []Collection
	// ETag rewrites the response header, as a proxy does.
	ETag func(string) string
	// OpaqueTags makes tags unrelated to updated_at, and If-Match want them.
	OpaqueTags bool
	// TokenLifetime is how long new OAuth tokens last. It defaults to an hour.
	TokenLifetime time.Duration
	// SyncResult is the status that background syncs give. It defaults to "ok".
	SyncResult string
	// SyncsWait answers a request for a sync with already_scheduled. Otherwise the answer is scheduled, although the
	// sync comes no sooner.
	SyncsWait bool
	// EagerSyncs lets an update or a request bring a repository's next sync forward, as some releases may.
	EagerSyncs bool
	// Latency delays the handling of every request. A request whose client has left is still handled.
	Latency time.Duration
	// NoRateLimits lifts the limits on the token exchange, SRQL and checks.
	NoRateLimits bool
	// RateWindow is the time over which those limits count requests. It defaults to a minute.
	RateWindow time.Duration
	// QueryPageCap is the most rows in a page of a query. Zero is no cap.
	QueryPageCap int
	// WholeGroups lets grouped stats take any limit and a cursor, as only the newest servers do.
	WholeGroups bool
	// RedactorTakesTimestamps lets a check's query return rows other than those of stats. Otherwise such a row ends the
	// pass, and the last verdict stays.
	RedactorTakesTimestamps bool
	// AgentsDialNames lets a TCP or TLS probe, or a lookup, dial a host name. Otherwise only an address is allowed.
	AgentsDialNames bool
	// LaterCheckKey is a key that the validator takes inside a check, as a server newer than the contract would.
	LaterCheckKey string
	// CheckRules writes the alert rule that an enabled check is meant to get, which the releases read so far fail to do.
	CheckRules bool
	// HiddenLinks answers 400 to a filter through a relationship, which is the only way to read a step's channels.
	HiddenLinks bool
	// SingleLinkFilter answers 400 to that filter only when it names several channels.
	SingleLinkFilter bool
	// HiddenDeliveries answers 400 to a filter on a route's deliveries.
	HiddenDeliveries bool
	// RulesNotEvaluated is a server whose SERVICERADAR_ALERT_EVALUATION_MODE is not active: it stores events, and no more.
	RulesNotEvaluated bool
	// ChecksNotRun is a server that has no worker for the queue of checks.
	ChecksNotRun bool
	// Silenced is a silence that matches every alert.
	Silenced bool
	// ResolveSendsAllClear has an alert that is resolved through the API send its all-clear.
	ResolveSendsAllClear bool
	// FreshLinkIDs answers the POST of a link that exists with an ID that no row has. Otherwise it gives the link's own.
	FreshLinkIDs bool
	// IdempotencyUnavailable answers every request that has an idempotency key with 503.
	IdempotencyUnavailable bool
	// PlainClashes answers a taken name or an unknown secret with 422 everywhere. Otherwise the rolled-back transaction
	// gives 503 under an idempotency key, and 500 on the routes that open one of their own.
	PlainClashes bool
	// AbsentIsInvalid answers 422 for a missing secret, rule, controller or repository and for a spent key, as some builds do.
	AbsentIsInvalid bool
	// LaxScopes lets a read token write everything but secrets, rules, controllers and repositories, as older
	// servers do.
	LaxScopes bool
	// EarlyIdentity lacks what newer servers added to sign-in: a user's local login, and a mapping's profile and group.
	EarlyIdentity bool
	// PassiveProxy ignores bearer tokens on the routes that take nothing else.
	PassiveProxy bool
	// Ingress stands in front of the Server.
	Ingress Ingress
}

type behaviorSwitch struct {
	mu      sync.Mutex
	current Behavior
}

// Configure changes the Server's behavior for the requests that arrive afterwards. The function must not call the
// Server.
func (s *Server) Configure(change func(*Behavior)) {
	s.behavior.mu.Lock()
	defer s.behavior.mu.Unlock()
	// Requests in flight keep reading the old map and slice, and the caller may keep the new ones.
	next := s.behavior.current.clone()
	change(&next)
	s.behavior.current = next.clone()
}

func (b *behaviorSwitch) get() Behavior {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.current
}

func (b Behavior) clone() Behavior {
	b.Missing = slices.Clone(b.Missing)
	if b.ExtraFields != nil {
		b.ExtraFields = b.ExtraFields.jsonCopy()
	}
	return b
}
