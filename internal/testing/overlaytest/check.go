package overlaytest

import (
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// Check is a small enabled check, for the emulator to insert. With a secret's ID it has a slot that is bound to it.
func Check(slug, secretID string) emulator.Object {
	check := emulator.Object{
		"slug": slug, "name": slug, "state": "enabled",
		"nodes": []emulator.Object{
			{"id": "probe", "kind": "tcp_connect", "config": emulator.Object{"host": "shop.example.com", "port": 443}},
			{"id": "slow", "kind": "threshold_assert", "config": emulator.Object{"field": "latency_ms", "crit": emulator.Object{"op": ">", "value": 500}}},
			{"id": "out", "kind": "alert_output"},
		},
		"edges": []emulator.Object{{"id": "a", "source": "probe", "target": "slow"}, {"id": "b", "source": "slow", "target": "out"}},
	}
	if secretID != "" {
		check["credential_slots"] = []emulator.Object{{"slot": "login"}}
		check["credential_bindings"] = []emulator.Object{{"slot": "login", "credential_secret_id": secretID}}
	}
	return check
}
