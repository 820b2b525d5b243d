package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

var (
	hardNames = []string{
		`say "hi"`, "${var.x}", "$${x}", "$$${x}", "%{ if x }", "%%{x}", "two\nlines", "two\r\nlines", "caf\u00e9", "cafe\u0301",
		"1st", "Lab A", "lab-a", "lab_a_2", "日本語", "!!!", "for", `back\slash`, "*/ # //",
	}
	textPieces  = append([]string{"$", "%", "{", "}", "~", `\`, `"`, "\t", " ", "\r", "<&>", "\u2028", "\u200b", "\x1b", "🛰", "<<EOT", `\u0041`}, hardNames...)
	hardKeys    = []string{"for", "in", "if", "null", "true", "a.b", "a-b", "0", ""}
	hardNumbers = []json.Number{"0", "-7", "0.1", "-2.50", "1e3", "1.5e-9", "9007199254740993", "123456789012345678901234567890", "0.12345678901234567890123"}
)

type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// text has nothing to trim, like all that the server stores.
func (d dice) text() string {
	var text strings.Builder
	for range 1 + d.IntN(4) {
		text.WriteString(pick(d, textPieces...))
	}
	return "x" + text.String() + "x"
}

func (d dice) value(depth int) any {
	switch kind := d.IntN(7); {
	case kind == 0 && depth > 0:
		return d.document(depth - 1)
	case kind == 1 && depth > 0:
		return []any{d.value(depth - 1), d.value(depth - 1)}
	case kind == 2:
		return pick[any](d, nil, true, false, "", " padded ", []any{})
	case kind < 5:
		return pick(d, hardNumbers...)
	}
	return d.text()
}

func (d dice) document(depth int) emulator.Object {
	document := emulator.Object{}
	for i := range d.IntN(4) {
		document[pick(d, pick(d, hardKeys...), fmt.Sprint(d.text(), i))] = d.value(depth)
	}
	return document
}

// populate adds one object of each family, or a mapping to the one set of settings, and returns how many are new.
func (d dice) populate(t *testing.T, server *emulator.Server, name string, serial int) int {
	maybe := func(value any) any { return pick(d, nil, value) }
	either := func() bool { return pick(d, true, false) }
	secret := server.Insert(emulator.Secrets, emulator.Object{
		"name": name, "description": maybe(d.text()), "provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": "stays-put"},
	})
	trust := pick(d, [2]any{}, [2]any{strings.TrimSpace(clitest.Certificate(t, time.Hour))}, [2]any{nil, "sha256:" + strings.Repeat("ab", 32)})
	server.Insert(emulator.Rules, emulator.Object{
		"name": name, "description": maybe(d.text()), "provider": "awx", "auth_method": "bearer_token", "purpose": d.text(), "secret_id": secret,
		"target_query": "in:devices " + d.text(), "scope_type": pick(d, "agent", "partition"), "scope_value": d.text(), "enabled": either(),
		"priority": pick(d, 0, 100), "allowed_ports": pick(d, []int{}, []int{8443, 22, 22}), "metadata": d.document(2),
		"ca_bundle_pem": trust[0], "server_cert_fingerprint": trust[1],
	})
	server.Insert(emulator.Controllers, emulator.Object{
		"name": name, "description": maybe(d.text()), "base_url": "https://awx.example.com", "agent_id": d.text(), "enabled": either(),
		"sync_credential_secret_id": secret, "execution_credential_secret_id": maybe(secret), "metadata": d.document(2),
	})
	server.Insert(emulator.Repositories, emulator.Object{
		"name": name, "description": maybe(d.text()), "git_url": fmt.Sprintf("https://git.example.com:443/a%%20b/%d.git", serial),
		"git_ref": pick(d, "main", "release/${x}"), "sync_interval_seconds": pick(d, 60, 600),
	})
	server.Insert(emulator.AlertRules, emulator.Object{
		"name": name, "description": maybe(d.text()), "enabled": maybe(either()), "group_by": pick(d, nil, []string{}, []string{d.text(), "a", "a"}),
		"priority": pick(d, -1, 100), "match": maybe(d.document(3)), "event": d.document(1), "alert": d.document(1),
	})
	server.Insert(emulator.EventRules, emulator.Object{
		"name": name, "source_type": pick(d, "log", "metric"), "source": d.document(1), "match": d.document(3), "event": maybe(d.document(2)),
	})
	profile := server.Insert(emulator.RoleProfiles, emulator.Object{
		"name": name, "description": maybe(d.text()), "permissions": pick(d, []string{}, []string{"plugins.view", "devices.view", "plugins.view"}, []string{"since.removed"}),
	})
	params := emulator.Object{"url": d.text(), "retries": pick(d, 3, 7), "extra": d.document(2)}
	if either() {
		params["api_key"] = "stays-put"
	}
	server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": name, "plugin_package_id": pick(d, server.Objects(emulator.PluginPackages)...)["id"], "params": params, "resources_override": d.document(1),
	})
	server.Insert(emulator.Checks, plainCheck(fmt.Sprint("check-", serial), name))
	server.Insert(emulator.Users, emulator.Object{
		"email": fmt.Sprintf("%s%d@Example.com", pick(d, "Ops", "o'neil+${x}", "cafe\u0301"), serial), "display_name": maybe(name), "role": pick(d, "viewer", "operator"),
		"role_profile_id": maybe(profile), "status": pick(d, "active", "inactive"), "has_external_id": either(), "local_login_enabled": either(),
	})
	server.Insert(emulator.EdgeSites, emulator.Object{"name": name, "slug": fmt.Sprint("site-", serial)})

	server.AddRoute(name, pick(d, object{}, object{"alert.title": d.text()}, object{"field": "alert.metadata.team", "equals": "team " + d.text()},
		object{"field": "alert.severity", "in": []string{"critical", pick(d, "info", "high")}}), server.AddChannel(name))

	settings, _ := server.Object(emulator.AuthorizationSettings, "")
	mapping := pick(d,
		emulator.Object{"source": "groups", "value": name, "role_profile_id": profile},
		emulator.Object{"source": "claim", "claim": d.text(), "value": " " + d.text(), "role": "operator", "user_group_id": unknownUUID},
		emulator.Object{"source": "email_domain", "value": "example.com", "claim": pick[any](d, nil, ""), "role": "viewer"})
	server.Edit(emulator.AuthorizationSettings, "", emulator.Object{"role_mappings": append(settings["role_mappings"].([]any), mapping)})
	if serial > 0 {
		return len(families.All) - 1
	}
	return len(families.All)
}

func TestExportRoundTrip(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			d, server, objects := dice{rand.New(rand.NewPCG(seed, 0))}, clitest.Server(t), 0
			names := hardNames
			if seed > 0 {
				names = nil
				for i := range 12 {
					names = append(names, fmt.Sprint(d.text(), i))
				}
			}
			for i, name := range names {
				objects += d.populate(t, server, name, i)
			}
			exportAndAdopt(t, server, objects)
		})
	}
}

func TestExportRoundTripOfRowsThatNoConfigurationCouldCreate(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true}) // these rows break it on purpose
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "older", "provider": "snmp"})
	server.Insert(emulator.Repositories, emulator.Object{"name": "older", "git_url": "git@git.example.com:ops.git", "credential_secret_id": secret})
	server.Insert(emulator.Repositories, emulator.Object{"name": "odd ref", "git_url": "https://git.example.com/ops.git", "git_ref": "a..b"})
	server.Insert(emulator.Controllers, emulator.Object{"name": "older", "base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": nil})
	server.Insert(emulator.Rules, emulator.Object{
		"name": "both", "provider": "snmp", "auth_method": "v3", "purpose": "snmp_monitoring", "target_query": "in:devices", "scope_type": "agent",
		"scope_value": "edge-1", "secret_id": secret, "ca_bundle_pem": clitest.Certificate(t, -time.Minute), "server_cert_fingerprint": "sha256:" + strings.Repeat("ab", 32),
	})
	server.Insert(emulator.AlertRules, emulator.Object{"name": "uneven", "window_seconds": 100, "bucket_seconds": 7})
	server.Insert(emulator.AlertRules, emulator.Object{"name": "zero", "threshold": 0, "window_seconds": 0, "bucket_seconds": 7})
	w := exportAndAdopt(t, server, 7)
	for file, want := range map[string]string{
		"network_credential_secrets.tf": "does not report its auth_method",
		"ansible_repositories.tf":       "ignore_changes = [git_url]",
		"ansible_controllers.tf":        "ignore_changes = [sync_credential_secret_id]",
		"alert_rules.tf":                "ignore_changes = [bucket_seconds]",
	} {
		if text := w.Read(file); !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", file, want, text)
		}
	}
	w.Settled()
}

func exportAndAdopt(t *testing.T, server *emulator.Server, objects int) *clitest.Workspace {
	t.Helper()
	w := clitest.NewWorkspace(t, server)
	w.Exec(clitest.Binary(), "export", "-out", w.Dir).Succeeds()
	w.Run("fmt", "-check", "-diff").Succeeds()
	w.Apply().Succeeds(fmt.Sprintf("Plan: %d to import, 0 to add, 0 to change, 0 to destroy.", objects))
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Errorf("adopting sent %s %s", writes[0].Method, writes[0].Path)
	}
	return w
}
