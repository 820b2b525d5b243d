package findings

// The codes of alert rules and event rules.
var (
	NeverFires = define("never_fires", Error,
		"ServiceRadar evaluates no rule of this `signal` or `source_type`, or `alert.enabled` is false")
	NeverMatches = define("never_matches", Error,
		"No record can satisfy a rule's `match`, or no alert a route's test. "+
			"Only a warning for a severity name that the server's own events lack")
	MatchesEverything = define("matches_everything", Error, "Nothing narrows a `match` or its `recovery`, or `always` overrides what would")
	DropsRecords      = define("drops_records", Error, "`group_by` repeats a key, or has the key of sync logs in a rule on something else")
	CountsChanges     = define("counts_changes", Error,
		"A rule on a check's events has a `threshold` above 1, so a target that stays down never alerts")
	UnknownStatus  = define("unknown_status", Error, "`to_status` is not a status of a check")
	OpensOnHealthy = define("opens_on_healthy", Error, "A rule or an `alert_policy` raises an alert when a check is healthy")
	IgnoredKey     = define("ignored_key", Warning, "ServiceRadar skips a key of a rule, or uses another value")
	NeverResolves  = define("never_resolves", Warning, "No event can satisfy `recovery`")
	PagesOnce      = define("pages_once", Warning, "A rule on events has `threshold` 1, no cooldown and no `recovery` that works, so its first alert stays open")
	AlertsTwice    = defineGap("alerts_twice", "Two rules open on one status of a check")
	OrphanedRule   = defineGap("orphaned_rule", "A rule is named after a check that no longer exists. Only `audit` reports it")
	NoHostName     = define("no_host_name", Warning, "`group_by` has `host.name`, which promoted syslog records lack")
)
