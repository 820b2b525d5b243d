package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// dynamicArgument is a sample of one. Its texts take a number, which an edit changes and the server must then hold.
type dynamicArgument struct {
	resource, name string
	literal        string
	collections    string // the same with tomap, tolist and toset
	kind           string // a variable's type
	stored         string // a piece of the server's JSON
}

var dynamicArguments = []dynamicArgument{
	{"http", "http", `{ url = "https://a.example.com", agent_id = "edge-1", headers = { A = "N" }, expected_statuses = [200] }`,
		`{ url = "https://a.example.com", agent_id = "edge-1", headers = tomap({ A = "N" }), expected_statuses = toset([200]) }`,
		`object({ url = string, agent_id = string, method = optional(string), headers = optional(map(string)), expected_statuses = optional(list(number)) })`, `"A":"N"`},
	{"http", "schedule", `{ interval_seconds = N }`, `tomap({ interval_seconds = "N" })`,
		`object({ interval_seconds = optional(number), jitter_seconds = optional(number) })`, `"interval_seconds":N`},
	{"http", "alert_policy", `{ renotify_seconds = N, open_on_statuses = ["down"] }`, `{ renotify_seconds = N, open_on_statuses = toset(["down"]) }`,
		`object({ renotify_seconds = optional(number), threshold = optional(number), open_on_statuses = optional(set(string)) })`, `"renotify_seconds":N`},
	{"tls", "tls", `{ host = "192.0.2.1", port = N, agent_id = "edge-1" }`, `tomap({ host = "192.0.2.1", port = N, agent_id = "edge-1" })`,
		`object({ host = string, port = optional(number), sni = optional(string), agent_id = string })`, `"port":N`},
	{"tcp", "tcp", `{ host = "192.0.2.1", port = N, agent_id = "edge-1" }`, `tomap({ host = "192.0.2.1", port = N, agent_id = "edge-1" })`,
		`object({ host = string, port = number, warn_latency_ms = optional(number), agent_id = string })`, `"port":N`},
	{"dns", "dns", `{ hostname = "hN.example.com", nameserver = "192.0.2.53:53", agent_id = "edge-1" }`, `tomap({ hostname = "hN.example.com", nameserver = "192.0.2.53:53", agent_id = "edge-1" })`,
		`object({ hostname = string, nameserver = string, expected_answers = optional(set(string)), agent_id = string })`, `"hN.example.com"`},
	{"heartbeat", "heartbeat", `{ check = "wN", max_age_seconds = 600 }`, `tomap({ check = "wN", max_age_seconds = 600 })`,
		`object({ check = string, max_age_seconds = optional(number) })`, `check wN is`},
	{"hand", "nodes", `[{ id = "q", srql_query = { query = "in:agents uid:none" } }, { id = "t", threshold_assert = { field = "count", crit = { op = "==", value = 0 }, pass_verdict = "vN" } }, { id = "o", alert_output = {} }]`,
		`[{ id = "q", srql_query = tomap({ query = "in:agents uid:none" }) }, { id = "t", threshold_assert = { field = "count", crit = tomap({ op = "==", value = 0 }), pass_verdict = "vN" } }, { id = "o", alert_output = tomap({}) }]`,
		`list(object({ id = string, srql_query = optional(object({ query = string })), alert_output = optional(object({})),
		  threshold_assert = optional(object({ field = string, pass_verdict = string, crit = object({ op = string, value = number }), warn = optional(object({ op = string, value = number })) })) }))`, `"vN"`},
	{"hand", "edges", `[{ id = "aN", source = "q", target = "t" }, { id = "b", source = "t", target = "o" }]`, `toset([tomap({ id = "aN", source = "q", target = "t" }), tomap({ id = "b", source = "t", target = "o" })])`,
		`list(object({ id = optional(string), source = string, target = string, target_handle = optional(string) }))`, `"aN"`},
	{"hand", "inputs", `[{ key = "k", type = "string", default = "dN" }]`, `toset([tomap({ key = "k", type = "string", default = "dN" })])`,
		`list(object({ key = string, type = string, default = optional(string), label = optional(string) }))`, `"dN"`},
	{"hand", "target_binding", `{ mode = "singleton", host = "tN.example.com" }`, `tomap({ mode = "singleton", host = "tN.example.com" })`,
		`object({ mode = string, host = optional(string), target_ids = optional(list(string)) })`, `"tN.example.com"`},
	{"hand", "credential_slots", `[{ slot = "s", label = "lN" }]`, `tolist([tomap({ slot = "s", label = "lN" })])`,
		`list(object({ slot = string, label = optional(string), required = optional(bool) }))`, `"lN"`},
	{"hand", "credential_bindings", `[{ slot = "s", credential_secret_id = "00000000-0000-4000-8000-000000000N" }]`, `toset([{ slot = "s", credential_secret_id = "00000000-0000-4000-8000-000000000N" }])`,
		`set(object({ slot = string, credential_secret_id = optional(string), credential_rule_id = optional(string) }))`, `000000000N"`},
	{"hand", "ui_layout", `{ nodes = { q = { x = N, y = 1 } } }`, `{ nodes = tomap({ q = tomap({ x = N, y = 1 }) }) }`,
		`object({ nodes = map(object({ x = number, y = number, width = optional(number) })), viewport = optional(string) })`, `"x":N`},
	{"route", "steps", `[{ channels = ["on-call"] }, { channels = ["on-call"], delay_seconds = N }]`, `[{ channels = toset(["on-call"]) }, { channels = tolist(["on-call"]), delay_seconds = "N" }]`,
		`list(object({ channels = set(string), delay_seconds = optional(number), condition = optional(string) }))`, `"delay_seconds":N`},
	{"sso", "role_mappings", `[{ source = "groups", value = "gN", role = "viewer" }]`, `toset([tomap({ source = "groups", value = "gN", role = "viewer" })])`,
		`list(object({ source = string, value = string, role = optional(string), claim = optional(string) }))`, `"gN"`},
}

// way is one way to give a value. In its text, LITERAL and COLLECTIONS are the value, VARIABLE is a typed variable that
// holds it, NULL one that is null, and FLAG is true and known only after apply.
type way struct {
	name, text string
	typedNulls bool // the arguments that a resource leaves out are given as NULL
}

var ways = []way{
	{name: "literal", text: "LITERAL"},
	{name: "variable", text: "VARIABLE"},
	{name: "conditional", text: "var.yes ? LITERAL : null"},
	{name: "yaml", text: "yamldecode(yamlencode(LITERAL))"},
	{name: "merge", text: "try(merge(LITERAL, {}), [for element in LITERAL : merge(element, {})])"},
	{name: "collections", text: "COLLECTIONS"},
	{name: "sensitive", text: "sensitive(LITERAL)"},
	{name: "unknown", text: "FLAG ? VARIABLE : null"},
	{name: "untyped_unknown", text: "jsondecode(FLAG ? jsonencode(LITERAL) : null)"},
	{name: "typed_null", text: "VARIABLE", typedNulls: true},
}

// crossing gives each way a server of its own, since the SSO settings are one to a server.
type crossing struct {
	t       *testing.T
	servers []*emulator.Server
	rounds  int
}

func addressIn(resource string, i int) string {
	kind := map[string]string{"route": "notification_route", "sso": "authorization_settings"}[resource]
	return fmt.Sprintf("serviceradar_%s.%s_%d", cmp.Or(kind, "declarative_check"), resource, i)
}

var crossedResources = []string{"http", "tls", "tcp", "dns", "heartbeat", "hand", "route", "sso"}

// config declares every resource on each server, in the way that wayOf chooses.
func (c *crossing) config(number string, wayOf func(server int) way) string {
	c.rounds++
	var config strings.Builder
	fmt.Fprintf(&config, "variable \"yes\" { default = true }\nresource \"terraform_data\" \"flag\" { triggers_replace = %d }\n", c.rounds)
	for _, a := range dynamicArguments {
		fmt.Fprintf(&config, "variable \"given_%s\" {\ntype = %s\ndefault = %s\n}\n", a.name, a.kind, strings.ReplaceAll(a.literal, "N", number))
		fmt.Fprintf(&config, "variable \"null_%s\" {\ntype = %s\ndefault = null\n}\n", a.name, a.kind)
	}
	for i, server := range c.servers {
		config.WriteString(clitest.ProviderBlock(server, fmt.Sprintf(`alias = "s%d"`, i)))
		for _, resource := range crossedResources {
			config.WriteString(crossedBlock(resource, i, number, wayOf(i)))
		}
	}
	return config.String()
}

func crossedBlock(resource string, i int, number string, w way) string {
	lines := []string{fmt.Sprintf("provider = serviceradar.s%d", i)}
	isCheck := resource != "route" && resource != "sso"
	if resource != "sso" {
		lines = append(lines, fmt.Sprintf("name = %q", resource))
	}
	if isCheck {
		lines = append(lines, fmt.Sprintf("slug = %q", resource))
	}
	for _, a := range dynamicArguments {
		if a.resource == resource {
			lines = append(lines, a.name+" = "+strings.NewReplacer(
				"LITERAL", strings.ReplaceAll(a.literal, "N", number), "COLLECTIONS", strings.ReplaceAll(a.collections, "N", number),
				"VARIABLE", "var.given_"+a.name, "FLAG", `terraform_data.flag.id != ""`,
			).Replace(w.text))
		} else if w.typedNulls && isCheck && a.resource != "route" && a.resource != "sso" {
			lines = append(lines, a.name+" = var.null_"+a.name)
		}
	}
	kind, label, _ := strings.Cut(strings.TrimPrefix(addressIn(resource, i), family.Prefix), ".")
	return clitest.Block(kind, label, lines...)
}

func (c *crossing) serversHold(number string) {
	c.t.Helper()
	for i, server := range c.servers {
		held := family.Document([][]object{server.Objects(emulator.Checks), server.Objects(emulator.Steps), server.Objects(emulator.AuthorizationSettings)})
		for _, a := range dynamicArguments {
			if want := strings.ReplaceAll(a.stored, "N", number); !strings.Contains(held, want) {
				c.t.Errorf("%s on server %d: want %s in %s", a.name, i, want, held)
			}
		}
		server.ResetRequests()
	}
}

func (c *crossing) nothingWasWritten() {
	c.t.Helper()
	for _, server := range c.servers {
		nothingWasWritten(c.t, server)
	}
}

func TestNestedArgumentsMayBeGivenInAnyWay(t *testing.T) {
	t.Parallel()
	for _, f := range families.All {
		for _, a := range slices.Concat(f.Attributes, f.Local) {
			if a.Strict && !slices.ContainsFunc(dynamicArguments, func(sample dynamicArgument) bool { return sample.name == a.Name }) {
				t.Fatalf("dynamicArguments lacks %s of %s", a.Name, f.Name)
			}
		}
	}
	random := rand.New(rand.NewPCG(25, 25))
	first, second := fmt.Sprint(100+random.IntN(400)), fmt.Sprint(500+random.IntN(400))
	c := &crossing{t: t}
	for range ways {
		server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
		server.ApproveRunner()
		server.SeedRules()
		server.AddChannel("on-call")
		for _, number := range []string{first, second} {
			server.Insert(emulator.Secrets, object{"id": "00000000-0000-4000-8000-000000000" + number, "name": number, "provider": "awx"})
		}
		c.servers = append(c.servers, server)
	}
	created, edited := random.Perm(len(ways)), random.Perm(len(ways))
	w := clitest.NewWorkspace(t, c.servers[0])
	apply := func(w *clitest.Workspace, config string) {
		t.Helper()
		w.Configure(config)
		w.Apply().Succeeds()
		w.Settled()
	}
	apply(w, c.config(first, func(i int) way { return ways[created[i]] }))
	c.serversHold(first)
	apply(w, c.config(second, func(i int) way { return ways[edited[i]] }))
	c.serversHold(second)

	// Every way respells a literal.
	w.Configure(c.config(second, func(int) way { return ways[0] }))
	w.Apply("-refresh=false").Succeeds()
	apply(w, c.config(second, func(i int) way { return ways[i] }))
	c.nothingWasWritten()

	// An import block needs its values known, so the flag is applied first.
	adopter := clitest.NewWorkspace(t, c.servers[0])
	config := c.config(second, func(i int) way { return ways[i] })
	adopter.Configure(config)
	adopter.Apply("-target=terraform_data.flag").Succeeds()
	for i := range c.servers {
		for _, resource := range crossedResources {
			config += importInto(addressIn(resource, i), cmp.Or(map[string]string{"route": "name:route", "sso": "authorization_settings"}[resource], resource))
		}
	}
	apply(adopter, config)
	c.nothingWasWritten()
}

func TestNestedMemberThatIsUnknownMayTurnOutAsAnotherType(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith("expected_statuses = [200]"))
	w.Configure(shopWith("expected_statuses = tolist([200])"))
	w.Settled()
	w.Configure(`resource "terraform_data" "late" {}
		` + shopWith(`expected_statuses = terraform_data.late.id != "" ? tolist([200]) : null`))
	w.Apply().Succeeds("1 added")
	w.Settled()

	// An edit that respells a value and marks it too needs -refresh=false: its apply looks just like the one above.
	w.Configure(shopWith("expected_statuses = sensitive([200])"))
	w.Apply("-refresh=false").Succeeds("1 changed")
	w.Settled()

	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Configure(importInto(shopCheck, "shop") + shopWith("expected_statuses = sensitive(tolist([200]))"))
	adopter.Apply().Succeeds("1 imported")
	adopter.Settled()
	nothingWasWritten(t, w.server)
}

func TestNestedAndOwnArgumentsMayBeUnknown(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.server.Insert(emulator.AlertRules, object{"name": "other", "renotify_seconds": 0})
	round := 0
	// Each line is given as a value that is known only after apply.
	apply := func(check, route []string) {
		t.Helper()
		round++
		late := func(lines []string) (unknown []string) {
			for _, line := range lines {
				name, value, _ := strings.Cut(line, " = ")
				unknown = append(unknown, fmt.Sprintf(`%s = jsondecode(terraform_data.late.id != "" ? jsonencode(%s) : "")`, name, value))
			}
			return unknown
		}
		w.Configure(fmt.Sprintf("resource \"terraform_data\" \"late\" { triggers_replace = %d }\n", round) + shopWith("", late(check)...) + routeBlock("shop", late(route)...))
		w.Apply().Succeeds()
		w.Settled()
	}
	check := []string{`alert_labels = { team = "shop" }`, `alert_severity = "info"`, "manage_alert_rules = true", `accepted_findings = ["draft"]`, "deletion_protection = false", "tcp = null"}
	route := []string{`match_labels = { team = "shop" }`, `match_severities = ["info"]`, "repeat_count = 1", "repeat_interval_seconds = 86400", "resolve_notifies = false",
		`accepted_findings = ["idle_step"]`, "deletion_protection = false"}
	nulls := func(lines []string) (null []string) {
		for _, line := range lines {
			null = append(null, strings.Fields(line)[0]+" = null")
		}
		return null
	}
	holds := func(severity, expression string) {
		t.Helper()
		if alert := family.Document(w.object(emulator.AlertRules, "declarative_check:shop")["alert"]); !strings.Contains(alert, severity) {
			t.Errorf("want %s in %s", severity, alert)
		}
		clitest.Has(t, w.object(emulator.Routes, "shop"), object{"match_expression": json.RawMessage(expression)})
		w.server.ResetRequests()
	}
	const both = `{"all":[{"field":"alert.metadata.team","equals":"shop"},{"field":"alert.severity","in":["info"]}]}`
	apply(check, route)
	holds("info", both)
	apply(check, route)
	nothingWasWritten(t, w.server)
	apply(nulls(check), nulls(route))
	holds("critical", "{}")
	apply(check, route)
	holds("info", both)
	apply(check, append(route, "match_expression = null", "escalation_policy_id = null"))
	holds("info", both)
	w.tells("shop", shopSteps, 2)
}
