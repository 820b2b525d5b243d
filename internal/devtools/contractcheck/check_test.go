package contractcheck_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractcheck"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// private is in every object's values, and may be in no report.
const private = "private-value"

// scene is an emulator with an object in every collection, and the settings to check it with.
type scene struct {
	*emulator.Server
	settings   client.Arguments
	repository string
	known      []contractcheck.Disagreement
}

// newScene serves the contract with each pair of texts replaced.
func newScene(t *testing.T, edits ...string) *scene {
	t.Helper()
	server, err := emulator.Start(emulator.Options{Contract: []byte(strings.NewReplacer(edits...).Replace(string(openapi.Contract))), SkipContractCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	s := &scene{Server: server, settings: client.Arguments{Endpoint: server.URL, CACertificate: server.CACertificate, APIToken: server.APIToken, MaxRetries: "0"}}
	s.known = committedDisagreements(t)
	secret := s.Insert(emulator.Secrets, emulator.Object{"name": private, "provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": private}})
	s.Insert(emulator.Rules, emulator.Object{
		"name": private, "provider": "awx", "auth_method": "bearer_token", "purpose": private, "target_query": "in:devices",
		"scope_type": "agent", "scope_value": private, "secret_id": secret, "metadata": emulator.Object{private: 1},
	})
	s.Insert(emulator.Controllers, emulator.Object{"name": private, "base_url": "https://awx.example.com", "agent_id": private, "sync_credential_secret_id": secret})
	s.repository = s.Insert(emulator.Repositories, emulator.Object{"name": private, "git_url": "https://git.example.com/a.git"})
	s.Insert(emulator.AlertRules, emulator.Object{"name": private})
	s.Insert(emulator.EventRules, emulator.Object{"name": private})
	s.SignInBySSO(private+"@example.com", emulator.Object{"display_name": private})
	s.Insert(emulator.EdgeSites, emulator.Object{"name": private})
	s.Edit(emulator.AuthorizationSettings, "", emulator.Object{"role_mappings": []emulator.Object{{"source": "groups", "value": private, "role": "viewer"}}})
	s.SeedChecks()
	s.Evaluate(emulator.PackCheck, "device:"+private, "down")
	s.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": "edge-1", "plugin_id": "http-probe", "plugin_package_id": s.Objects(emulator.PluginPackages)[0].Text("id")})
	return s
}

func (s *scene) check(t *testing.T) (contractcheck.Report, error) {
	t.Helper()
	settings, err := client.Resolve(s.settings, "test")
	if err != nil {
		t.Fatal(err)
	}
	contract, err := openapi.Parse(t.Context(), openapi.Contract)
	if err != nil {
		t.Fatal(err)
	}
	report, err := contractcheck.Check(t.Context(), client.New(settings), contract, s.known)
	for _, request := range s.Requests() {
		if request.Method != http.MethodGet && request.Path != "/oauth/token" {
			t.Errorf("it sent %s %s", request.Method, request.Path)
		}
	}
	for _, hidden := range []string{private, s.repository, s.APIToken, s.APIKey, s.ClientSecret} {
		if strings.Contains(report.Markdown(), hidden) || err != nil && strings.Contains(err.Error(), hidden) {
			t.Errorf("it shows %q: %v\n%s", hidden, err, report.Markdown())
		}
	}
	return report, err
}

func (s *scene) expect(t *testing.T, kind contractcheck.Kind, place, phrase string) {
	t.Helper()
	report, err := s.check(t)
	if err != nil {
		t.Fatal(err)
	}
	if fails := kind == contractcheck.Mismatch || kind == contractcheck.Unread; report.Failed() != fails {
		t.Errorf("want failure to be %t:\n%s", fails, report.Markdown())
	}
	for _, finding := range report.Findings {
		if finding.Kind == kind && finding.Place == place && strings.Contains(finding.Text, phrase) {
			return
		}
	}
	t.Errorf("no finding of kind %d at %s says %q:\n%s", kind, place, phrase, report.Markdown())
}

func TestMatchingServerIsCheckedInFull(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.AddRoute("Shop", emulator.Object{}, s.AddChannel("on call"))
	s.Insert(emulator.AlertRules, emulator.Object{
		"name": "any event", "signal": "event", "threshold": 1, "group_by": []string{}, "match": emulator.Object{"always": true},
	})
	s.Evaluate(s.Objects(emulator.Checks)[0].Text("slug"), "singleton", "down")
	s.settings.APIToken, s.settings.ClientID, s.settings.ClientSecret = "", s.ClientID, s.ClientSecret
	report, err := s.check(t)
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		expected := []contractcheck.Kind{contractcheck.Checked, contractcheck.Known, contractcheck.Undocumented, contractcheck.UnmappedElsewhere}
		// An entry may be about an error of upstream's that the emulator does not imitate.
		if !slices.Contains(expected, finding.Kind) && finding.Kind != contractcheck.Obsolete {
			t.Errorf("unexpected %+v", finding)
		}
	}
	for _, route := range []string{
		"GET /api/admin/ansible-controllers/{id}/readiness", "GET /api/v2/event-rules/{id}", "GET /api/admin/agents",
		"GET /api/admin/users/{id}", "GET /api/admin/authorization-settings", "GET /api/admin/edge-sites/{id}",
		"`/api/docs/v1/admin/openapi.json`: ", "`/api/v2/open_api`: ", "`/api/v2/devices`: GET",
	} {
		if !strings.Contains(report.Markdown(), route) {
			t.Errorf("%s was not checked:\n%s", route, report.Markdown())
		}
	}
}

func TestServerPassesOnlyThanksToKnownDisagreements(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.known = nil
	s.expect(t, contractcheck.Mismatch, "RoleMapping.source", `no longer accepts "email"`)
	s.expect(t, contractcheck.Mismatch, "DeclarativeCheckCreate.slug", "the published pattern is")
}

func TestDifferentDocument(t *testing.T) {
	t.Parallel()
	const field = "sync_interval_seconds: &repository-interval"
	const syncRoute = "      operationId: syncAnsibleRepository\n"
	for _, c := range []struct {
		edits         []string
		kind          contractcheck.Kind
		place, phrase string
	}{
		{[]string{syncRoute + "      tags: [repositories]", syncRoute + "      tags: [server]"},
			contractcheck.Mismatch, "POST /api/admin/ansible-repositories/{id}/sync", "missing from the published document"},
		{[]string{syncRoute, syncRoute + "      parameters: [{name: depth, in: query, required: true, schema: {type: integer}}]\n"},
			contractcheck.Mismatch, "POST /api/admin/ansible-repositories/{id}/sync", `requires the new parameter "depth"`},
		{[]string{"diagnostic_count: {type: integer", "diagnostic_count: {type: string"},
			contractcheck.Mismatch, "AnsibleRepositorySync.diagnostic_count", `the published type is "string"`},
		{[]string{"required: [name, git_url]", "required: [name, git_url, git_ref]"},
			contractcheck.Mismatch, "AnsibleRepositoryCreate", `requires the field "git_ref"`},
		{[]string{"diagnostic_count", "problem_count"}, contractcheck.Drift, "AnsibleRepositorySync.diagnostic_count", "says nothing of the field"},
		{[]string{"&alert-cooldown\n", "&alert-cooldown\n          deprecated: true\n"},
			contractcheck.Mismatch, "AlertRuleUpdateAttributes.cooldown_seconds", "deprecates"},
		{[]string{"maximum: 86400, default: 300", "maximum: 86400, default: 60"},
			contractcheck.Mismatch, "DeclarativeCheckCreate.schedule.interval_seconds", "default is `60`"},
		{[]string{"enum: [agent, gateway, partition]", "enum: [agent, gateway]"},
			contractcheck.Mismatch, "GET /api/admin/network-credential-rules scope_type", `no longer accepts "partition"`},
		{[]string{field, "shallow: {type: boolean, nullable: true}\n        " + field}, contractcheck.Drift, "AnsibleRepositoryCreate", `new field "shallow"`},
		{[]string{"enum: [pending, ok, error]", "enum: [pending, ok, error, queued]"}, contractcheck.Drift, "AnsibleRepositorySync.status", `new enum value "queued"`},
	} {
		t.Run(c.phrase, func(t *testing.T) {
			t.Parallel()
			newScene(t, c.edits...).expect(t, c.kind, c.place, c.phrase)
		})
	}
}

func TestDifferentAnswers(t *testing.T) {
	t.Parallel()
	const repositories, alerts = "GET /api/admin/ansible-repositories", "GET /api/v2/stateful-alert-rules"
	behave := func(behavior emulator.Behavior) func(*scene) {
		return func(s *scene) { s.Configure(func(b *emulator.Behavior) { *b = behavior }) }
	}
	edit := func(fields emulator.Object) func(*scene) {
		return func(s *scene) { s.Edit(emulator.Repositories, s.repository, fields) }
	}
	answer := func(path string, status int, body string) func(*scene) {
		return func(s *scene) {
			s.Inject(emulator.Fault{Path: path, Times: -1, Effect: emulator.Respond(status, "application/json", body)})
		}
	}
	allow := func(permissions ...string) func(*scene) {
		return func(s *scene) { s.settings.APIToken = s.Account(emulator.Account{Permissions: permissions}).APIToken }
	}
	for _, c := range []struct {
		name          string
		differ        func(*scene)
		kind          contractcheck.Kind
		place, phrase string
	}{
		{"missing family", behave(emulator.Behavior{Missing: []emulator.Collection{emulator.Repositories}}), contractcheck.Mismatch, repositories, "404"},
		{"missing route of an object", answer("/sync", 404, `{"errors":{"detail":"Not Found"}}`), contractcheck.Mismatch, repositories + "/{id}/sync", "404"},
		{"changed type", edit(emulator.Object{"sync_interval_seconds": private}), contractcheck.Mismatch, "AnsibleRepository.sync_interval_seconds", "sends string"},
		{"fraction", edit(emulator.Object{"sync_interval_seconds": 60.5}), contractcheck.Mismatch, "AnsibleRepository.sync_interval_seconds", "sends number"},
		{"changed format", edit(emulator.Object{"last_sync_at": private}), contractcheck.Mismatch, "AnsibleRepository.last_sync_at", "no date-time"},
		{"null", behave(emulator.Behavior{ExtraFields: emulator.Object{"git_ref": nil}}), contractcheck.Mismatch, "AnsibleRepository.git_ref", "sends null"},
		{"changed type in a newer family", behave(emulator.Behavior{ExtraFields: emulator.Object{"threshold": true}}),
			contractcheck.Mismatch, "AlertRule.attributes.threshold", "sends boolean"},
		{"new envelope", answer("ansible-controllers", 200, `{"data":[]}`), contractcheck.Mismatch, "GET /api/admin/ansible-controllers", "sends object"},
		{"missing field", answer("/sync", 200, `{}`), contractcheck.Mismatch, "AnsibleRepositorySync.status", "missing from the answer"},
		{"login page", answer("ansible-repositories", 200, "<html>"+private), contractcheck.Mismatch, repositories, "not JSON"},

		{"no document", answer("openapi.json", 404, `{}`), contractcheck.Unread, "/api/docs/v1/admin/openapi.json", "404"},
		{"bad document", answer("openapi.json", 200, "<html>"), contractcheck.Unread, "/api/docs/v1/admin/openapi.json", "OpenAPI"},
		{"broken v2 document", answer("open_api", 500, `{}`), contractcheck.Unread, "/api/v2/open_api", "500"},
		{"server error", answer("/sync", 500, `{"error":"internal_error","message":"`+private+`"}`), contractcheck.Unread, repositories + "/{id}/sync", "500"},
		{"no permission", allow("plugins.view"), contractcheck.Unread, repositories, "ansible.catalog.view"},

		{"new field", behave(emulator.Behavior{ExtraFields: emulator.Object{"owner": private}}), contractcheck.Drift, "CredentialSecret", `new field "owner"`},
		{"new enum value", edit(emulator.Object{"last_sync_status": "queued"}), contractcheck.Drift, "AnsibleRepository.last_sync_status", `"queued"`},
		{"prose for an enum", edit(emulator.Object{"last_sync_status": "failed on " + private}), contractcheck.Drift, "AnsibleRepository.last_sync_status", "not shown"},
		{"credential for an enum", func(s *scene) { edit(emulator.Object{"last_sync_status": s.APIToken})(s) },
			contractcheck.Drift, "AnsibleRepository.last_sync_status", "not shown"},

		{"no v2 document", answer("open_api", 404, `{}`), contractcheck.Unchecked, "/api/v2/open_api", "404"},
		{"no object", func(s *scene) { s.Remove(emulator.Repositories, s.repository) }, contractcheck.Unchecked, repositories, "no object"},
		{"missing newer family", behave(emulator.Behavior{Missing: []emulator.Collection{emulator.AlertRules}}), contractcheck.Unchecked, alerts, "missing"},
		{"API key", func(s *scene) { s.settings.APIToken, s.settings.APIKey = "", s.APIKey }, contractcheck.Unchecked, alerts, "takes no API key"},
		{"token taken for nobody", behave(emulator.Behavior{PassiveProxy: true}), contractcheck.Unchecked, alerts, "cannot reach"},
		{"no permission for a newer family", allow("settings.credentials.manage", "ansible.controllers.manage", "ansible.catalog.view"),
			contractcheck.Unchecked, "GET /api/admin/role-profiles", "settings.rbac.manage"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			c.differ(s)
			s.expect(t, c.kind, c.place, c.phrase)
		})
	}
}

func TestServerThatCannotBeAsked(t *testing.T) {
	t.Parallel()
	for phrase, spoil := range map[string]func(*scene){
		"401": func(s *scene) { s.settings.APIToken = private },
		"cannot sign in": func(s *scene) {
			s.settings.APIToken, s.settings.ClientID, s.settings.ClientSecret = "", s.ClientID, private
		},
		"failed": func(s *scene) { s.Inject(emulator.Fault{Times: -1, Effect: emulator.Drop()}) },
	} {
		s := newScene(t)
		spoil(s)
		if _, err := s.check(t); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}
