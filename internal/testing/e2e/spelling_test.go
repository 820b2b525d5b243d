package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestConfigurationsAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	pem := clitest.Certificate(t, time.Hour)
	w := clitest.NewWorkspace(t, server)
	w.Write("unix.pem", pem)
	w.Write("windows.pem", "\ufeff"+strings.ReplaceAll(pem, "\n", "\r\n"))
	const blank = `description = ""`
	w.Configure(clitest.Secret("test", blank, `timeouts { create = "" }`, `name = " test\n"`) +
		clitest.Rule("test", blank, `ca_bundle_pem = file("unix.pem")`, `server_cert_fingerprint = ""`, "target_query = <<-E\n  in:devices\n  tags.site:lab\nE",
			"secret_id = upper("+clitest.SecretAddress+".id)", `tls_policy = "SKIP_VERIFY"`, `ssh_host_key_policy = ""`, `metadata = "{ \"b\": 1, \"a\": 2.50 }\n"`) +
		clitest.Rule("windows", `ca_bundle_pem = file("windows.pem")`, `metadata = ""`) +
		clitest.Controller("test", blank, `execution_credential_secret_id = ""`, `idempotency_key = "0B0E6F0C-6D3A-4B53-8D55-0C1F3F0A7A01\n"`) +
		clitest.Repository("test", blank, `name = "test\r\n"`, `git_url = "HTTPS://git.example.com:443/test.git"`, `git_ref = ""`, `idempotency_key = ""`))
	w.Apply().Succeeds()
	w.Settled()

	rule, _ := server.Named(emulator.Rules, "test")
	windows, _ := server.Named(emulator.Rules, "windows")
	clitest.Has(t, rule, emulator.Object{
		"description": nil, "ca_bundle_pem": strings.TrimSpace(pem), "target_query": "in:devices\ntags.site:lab", "tls_policy": "skip_verify",
		"ssh_host_key_policy": "known_hosts", "secret_id": server.Objects(emulator.Secrets)[0]["id"], "metadata": emulator.Object{"a": 2.5, "b": 1},
	})
	clitest.Has(t, windows, emulator.Object{"ca_bundle_pem": strings.TrimSpace(pem), "metadata": emulator.Object{}})
	clitest.Has(t, server.Objects(emulator.Repositories)[0], emulator.Object{"name": "test", "git_url": "https://git.example.com/test.git", "git_ref": "main", "description": nil})

	// Writing the same things cleanly changes nothing on the server.
	server.ResetRequests()
	w.Configure(clitest.Secret("test") + clitest.Controller("test") + clitest.Repository("test") + clitest.Rule("windows", `ca_bundle_pem = file("unix.pem")`) +
		clitest.Rule("test", `ca_bundle_pem = trimspace(file("unix.pem"))`, `target_query = "in:devices\ntags.site:lab"`, `tls_policy = "skip_verify"`, "metadata = jsonencode({ a = 2.5, b = 1 })"))
	w.Apply().Succeeds()
	w.Settled()
	if writes := clitest.Writes(server); len(writes) != 0 {
		t.Errorf("respelling wrote %s", writes[0].Body)
	}
}

func TestSwappingTrustAndRepairingDrift(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	fingerprint := "sha256:" + strings.Repeat("ab", 32)
	pinned := clitest.Secret("test") + clitest.Rule("test", fmt.Sprintf("server_cert_fingerprint = upper(%q)", fingerprint))
	onServer := func(want emulator.Object) resource.TestCheckFunc {
		return clitest.OnServer(server, emulator.Rules, clitest.RuleAddress, want)
	}
	expect := func(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
		return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(clitest.RuleAddress, action)}}
	}
	ruleID := func() string { return server.Objects(emulator.Rules)[0].Text("id") }
	clitest.Steps(t, server,
		resource.TestStep{Config: clitest.Secret("test") + clitest.Rule("test", fmt.Sprintf("ca_bundle_pem = %q", clitest.Certificate(t, time.Hour)))},
		resource.TestStep{Config: pinned, Check: onServer(emulator.Object{"ca_bundle_pem": nil, "server_cert_fingerprint": fingerprint})},
		resource.TestStep{
			PreConfig: func() {
				server.Edit(emulator.Rules, ruleID(), emulator.Object{"tls_policy": "skip_verify", "description": "by hand", "metadata": emulator.Object{"ui": true}})
			},
			Config: pinned, ConfigPlanChecks: expect(plancheck.ResourceActionUpdate),
			Check: onServer(emulator.Object{"tls_policy": "verify", "description": nil, "metadata": emulator.Object{"ui": true}}),
		},
		resource.TestStep{PreConfig: func() { server.Remove(emulator.Rules, ruleID()) }, Config: pinned, ConfigPlanChecks: expect(plancheck.ResourceActionCreate),
			Check: onServer(emulator.Object{"name": "test"})},
	)
}

func TestAOneLineChangePlansAsOneLine(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Environment())
	w.Apply().Succeeds()
	w.Configure(clitest.Environment(`description = "new"`))
	changes := w.Plan().ResourceChanges
	if len(changes) != 4 {
		t.Fatalf("%d changes, want 4", len(changes))
	}
	for _, change := range changes {
		before, after := change.Change.Before.(map[string]any), change.Change.After.(map[string]any)
		moved := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(name string) bool { return family.Document(before[name]) == family.Document(after[name]) })
		unknown := maps.Clone(change.Change.AfterUnknown.(map[string]any))
		maps.DeleteFunc(unknown, func(_ string, value any) bool { return value != true })
		if !slices.Equal(moved, []string{"description", "etag", "updated_at"}) || len(unknown) != 2 {
			t.Errorf("%s changes %v, with %v unknown", change.Address, moved, unknown)
		}
	}
	server.ResetRequests()
	w.Run("apply", "tfplan").Succeeds()
	for _, request := range server.Requests() {
		if string(request.Body) != `{"description":"new"}` || request.Header.Get("If-Match") == "" {
			t.Errorf("%s %s sent %s with If-Match %q", request.Method, request.Path, request.Body, request.Header.Get("If-Match"))
		}
	}
}

func TestValidateFindsBadValues(t *testing.T) {
	t.Parallel()
	cases := []struct {
		block func(string, ...string) string
		line  string
		says  string
	}{
		{clitest.Rule, `scope_type = "site"`, "one of: agent, gateway, partition"},
		{clitest.Rule, `tls_policy = "never"`, "one of: verify, skip_verify"},
		{clitest.Rule, `priority = -1`, "at least 0"},
		{clitest.Rule, `allowed_ports = [443, 0]`, "at least 1"},
		{clitest.Rule, `allowed_ports = [65536]`, "at most 65535"},
		{clitest.Rule, `allowed_ports = [null]`, "must not hold a null"},
		{clitest.Rule, `secret_id = "awx reader"`, "must be a UUID"},
		{clitest.Rule, `server_cert_fingerprint = "sha256:AB:CD"`, "64 hexadecimal digits"},
		{clitest.Rule, `ca_bundle_pem = "ca.pem"`, "use file() for a path"},
		{clitest.Rule, `metadata = "[1]"`, "must be a JSON object"},
		{clitest.Rule, `purpose = " "`, "must not be empty"},
		{clitest.Rule, fmt.Sprintf("ca_bundle_pem = %q\nserver_cert_fingerprint = \"sha256:%064d\"", clitest.Certificate(t, time.Hour), 0), "Set only one of"},
		{clitest.Controller, `inventory_sync_interval_seconds = 29`, "at least 30"},
		{clitest.Controller, `base_url = "awx.example.com"`, "can only use a URL"},
		{clitest.Secret, `values_version = -1`, "at least 0"},
		{clitest.Secret, `timeouts { read = "0s" }`, "must be a positive duration"},
		{clitest.Secret, `timeouts { delete = "1d" }`, "24h"},
		{clitest.Secret, `idempotency_key = "mine"`, "must be a UUID"},
		{clitest.Repository, `git_url = "git@git.example.com:ops/playbooks.git"`, "`https://` URL"},
		{clitest.Repository, `git_url = "https://user:password@git.example.com/a.git"`, "no user info"},
		{clitest.Repository, `git_url = "https://git.example.com/a.git?ref=main"`, "query or fragment"},
		{clitest.Repository, `git_ref = "release..next"`, "a Git ref"},
		{clitest.Repository, `git_ref = "two words"`, "a Git ref"},
		{clitest.Repository, `git_ref = "main.lock"`, "a Git ref"},
		{clitest.Repository, `name = "` + strings.Repeat("é", 128) + `"`, "holds 256 bytes"},
	}
	config := clitest.Secret("test")
	for i, c := range cases {
		config += c.block(fmt.Sprint("case_", i), c.line)
	}
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure(config)
	said := map[string]string{}
	for _, diagnostic := range decodedAs[struct {
		Diagnostics []struct{ Address, Detail string }
	}](t, w.Run("validate", "-json").Fails().Stdout).Diagnostics {
		_, label, _ := strings.Cut(diagnostic.Address, ".")
		said[label] += diagnostic.Detail
	}
	for i, c := range cases {
		if got := said[fmt.Sprint("case_", i)]; !strings.Contains(got, c.says) {
			t.Errorf("%s: got %q, want %q", c.line, got, c.says)
		}
	}
	if said["test"] != "" {
		t.Errorf("a valid block got %q", said["test"])
	}
}
