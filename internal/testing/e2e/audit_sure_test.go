package e2e

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestAuditSaysToldOnlyWhenItIsSure(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	onCall := r.server.AddChannel("on-call")
	r.addRoute("shop", onCall)
	watch := func(slug string, match, changes emulator.Object) {
		r.addCheck(slug, nil)
		attributes := emulator.Object{"check_slug": slug, "to_status": "down"}
		if more, found := match["attribute_equals"].(emulator.Object); found {
			maps.Copy(attributes, more)
		}
		match["attribute_equals"] = attributes
		id := r.addRule("declarative_check:"+slug, slug, "down", "shop")
		r.server.Edit(emulator.AlertRules, id, emulator.Object{"match": match, "cooldown_seconds": 300})
		r.server.Edit(emulator.AlertRules, id, changes)
	}
	watch("real-words", emulator.Object{"body_contains": "to down"}, nil)
	watch("other-words", emulator.Object{"body_contains": "is down"}, nil)
	watch("from-healthy", emulator.Object{"attribute_equals": emulator.Object{"from_status": "healthy"}}, nil)
	watch("no-alert", emulator.Object{}, emulator.Object{"alert": emulator.Object{"enabled": false, "metadata": emulator.Object{"team": "shop"}}})
	watch("renamed", emulator.Object{"attribute_equals": emulator.Object{"to_verdict": "down"}}, nil)
	renamed, _ := r.server.Named(emulator.Checks, "renamed")
	nodes := strings.Replace(family.Document(renamed["nodes"]), `"fail_closed_field"`, `"crit_verdict":"outage","fail_closed_field"`, 1)
	r.server.Edit(emulator.Checks, "renamed", emulator.Object{"nodes": json.RawMessage(nodes)})
	for _, agent := range []string{"edge-offline", "edge-gone"} {
		nodes := strings.Replace(family.Document(renamed["nodes"]), "edge-1", agent, 1)
		r.addWatched(agent, "shop", emulator.Object{"nodes": json.RawMessage(nodes)})
	}

	paged := emulator.Object{"alert": emulator.Object{"severity": "critical", "metadata": emulator.Object{"team": "shop"}}}
	for name, rule := range map[string]emulator.Object{
		"all syslog": {"priority": 10, "match": emulator.Object{"subject_prefix": "logs.syslog"}, "event": emulator.Object{"alert": false}},
		"hidden":     {"priority": 20, "match": emulator.Object{"subject_prefix": "logs.syslog.kern", "body_contains": "oom"}, "event": paged},
		"apart":      {"priority": 20, "match": emulator.Object{"subject_prefix": "logs.otel", "body_contains": "oom"}, "event": paged},
	} {
		rule["name"] = name
		r.server.Insert(emulator.EventRules, rule)
	}

	r.addWatched("cafe", "Café", nil)
	r.server.AddRoute("by pattern", emulator.Object{"field": "alert.metadata.team", "matches": "^Caf.$"}, onCall)
	r.server.AddRoute("late", emulator.Object{"alert.metadata.team": "shop", "alert.severity": "critical"}, onCall)

	r.wantGaps("", "other-words no_alert_rule", "from-healthy nobody_is_told", "no-alert no_alert_rule", "no-alert never_fires",
		"renamed no_alert_rule", "edge-offline absent_agent", "edge-gone absent_agent", "hidden nobody_is_told", "cafe nobody_is_told",
		"late shadowed_route",
	).Exits(3, "no rule opens when its verdict goes from unknown to down", `event rule "all syslog" comes first`,
		`Agent "edge-offline" is disconnected`, `Agent "edge-gone" is not enrolled`, `only the server can tell whether route "by pattern"`)
}

func TestAuditWithAStateFindsWhatWasStopped(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.server.AddRoute("everything", nil, r.server.AddChannel("on-call"))
	const probe = `tcp = { host = "192.0.2.1", port = 443, agent_id = "edge-1" }`
	r.Configure(checkBlock("off", probe) + checkBlock("gone", probe, "manage_alert_rules = false") + checkBlock("paused", probe, `state = "disabled"`))
	r.Apply().Succeeds()
	r.server.Edit(emulator.Checks, "off", emulator.Object{"state": "disabled"})
	r.server.Remove(emulator.Checks, "gone")
	want := []string{"off stopped", "serviceradar_declarative_check.gone stopped"}
	r.wantGaps("-state terraform.tfstate", want...).Exits(3, "Someone has disabled it", "Someone has deleted it")

	// Such a probe stops those of the state too.
	r.addWatched("sweep", "shop", emulator.Object{"target_binding": emulator.Object{"mode": "srql_devices", "scope_query": "in:devices"}})
	r.wantGaps("-state terraform.tfstate", append(want, "sweep probe_over_devices")...)
}
