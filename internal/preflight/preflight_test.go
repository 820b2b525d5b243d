package preflight_test

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// fixture is a server, and the settings of a runner, which start out right.
type fixture struct {
	*emulator.Server
	arguments client.Arguments
}

func newFixture(t *testing.T) *fixture {
	server := clitest.Server(t)
	return &fixture{server, client.Arguments{Endpoint: server.URL, CACertificate: server.CACertificate, APIToken: server.APIToken}}
}

func (s *fixture) store(t *testing.T) *remote.Store {
	t.Helper()
	settings, err := client.Resolve(s.arguments, "test")
	if err != nil {
		t.Fatal(err)
	}
	settings.FirstPause = time.Millisecond
	return remote.New(client.New(settings), false)
}

func (s *fixture) useKey(key string) { s.arguments.APIToken, s.arguments.APIKey = "", key }

func (s *fixture) useClient(secret string) {
	s.arguments.APIToken, s.arguments.ClientID, s.arguments.ClientSecret = "", s.ClientID, secret
}

func behaving(behavior emulator.Behavior) func(*fixture) {
	return func(s *fixture) { s.Configure(func(b *emulator.Behavior) { *b = behavior }) }
}

func answering(path string, effect emulator.Effect) func(*fixture) {
	return func(s *fixture) { s.Inject(emulator.Fault{Path: path, Times: -1, Effect: effect}) }
}

func signedInAs(account emulator.Account) func(*fixture) {
	return func(s *fixture) { s.arguments.APIToken = s.Account(account).APIToken }
}

// outcome names the steps that are not ok, separated by spaces.
type outcome struct {
	stopsAt         string // the step that failed, after which none was reached
	failed, skipped string
}

func outcomeOf(report preflight.Report) outcome {
	named := map[preflight.Status][]string{}
	notReached := 0
	for _, finding := range report.Findings {
		if finding.Detail == "not reached" {
			notReached++
		} else {
			named[finding.Status] = append(named[finding.Status], finding.Step)
		}
	}
	got := outcome{failed: strings.Join(named[preflight.Failed], " "), skipped: strings.Join(named[preflight.Skipped], " ")}
	if notReached > 0 {
		got.stopsAt, got.failed = got.failed, ""
	}
	return got
}

func TestSteps(t *testing.T) {
	t.Parallel()
	recent := []emulator.Collection{
		emulator.AlertRules, emulator.Checks, emulator.EventRules, emulator.RoleProfiles, emulator.PluginAssignments,
		emulator.Users, emulator.AuthorizationSettings, emulator.EdgeSites,
	}
	for name, c := range map[string]struct {
		prepare   func(*fixture)
		skip      []string
		want      outcome
		says      string
		retryable bool
	}{
		"token":              {prepare: func(*fixture) {}, want: outcome{}, says: "with a bearer token"},
		"client credentials": {prepare: func(s *fixture) { s.useClient(s.ClientSecret) }, want: outcome{}, says: "with OAuth client credentials"},
		"API key":            {prepare: func(s *fixture) { s.useKey(s.APIKey) }, want: outcome{skipped: "alert_rules authorization_settings declarative_checks event_rules notification_routes role_profiles users"}, says: "needs client_id and client_secret"},
		"read scope":         {prepare: signedInAs(emulator.Account{Scope: "read"}), want: outcome{}, says: "readable"},
		"old server":         {prepare: behaving(emulator.Behavior{Missing: recent}), want: outcome{skipped: "alert_rules authorization_settings declarative_checks edge_sites event_rules plugin_assignments role_profiles users"}, says: "too old to have /api/v2/event-rules"},
		"skipped as asked": {
			prepare: signedInAs(emulator.Account{Role: "operator"}), want: outcome{skipped: "ansible_controllers network_credential_rules network_credential_secrets authorization_settings edge_sites role_profiles users"}, says: "as asked",
			skip: []string{"network_credential_secrets", "network_credential_rules", "ansible_controllers", "authorization_settings", "edge_sites", "role_profiles", "users"},
		},
		"settings skipped":   {prepare: func(*fixture) {}, skip: []string{"authorization_settings"}, want: outcome{skipped: "authorization_settings"}, says: "authorization_settings"},
		"not listening":      {prepare: func(s *fixture) { s.Close() }, want: outcome{stopsAt: "tls"}, says: "Remedy: No connection was made", retryable: true},
		"unknown CA":         {prepare: func(s *fixture) { s.arguments.CACertificate = "" }, want: outcome{stopsAt: "tls"}, says: "SERVICERADAR_CA_CERTIFICATE"},
		"migrating":          {prepare: behaving(emulator.Behavior{Migrating: true}), want: outcome{stopsAt: "readiness"}, says: "check -wait", retryable: true},
		"restarting":         {prepare: answering("/health", emulator.Drop()), want: outcome{stopsAt: "readiness"}, says: "starting", retryable: true},
		"no route yet":       {prepare: answering("", emulator.Respond(http.StatusNotFound, "text/plain", "no\nbackend")), want: outcome{stopsAt: "readiness"}, says: "no backend", retryable: true},
		"login page":         {prepare: answering("", emulator.Respond(http.StatusOK, "text/html", "<form>")), want: outcome{stopsAt: "readiness"}, says: "Check that the endpoint is ServiceRadar's"},
		"login before API":   {prepare: answering("/api", emulator.Redirect("/login")), want: outcome{stopsAt: "credential"}, says: "no redirect is followed"},
		"wrong key":          {prepare: func(s *fixture) { s.useKey("not-the-right-key") }, want: outcome{stopsAt: "credential"}, says: "wrong or expired"},
		"wrong secret":       {prepare: func(s *fixture) { s.useClient("not-the-right-secret") }, want: outcome{stopsAt: "credential"}, says: "Check client_id and client_secret"},
		"inactive user":      {prepare: signedInAs(emulator.Account{Inactive: true}), want: outcome{stopsAt: "credential"}, says: "inactive"},
		"credential echoed":  {prepare: answering("/api", emulator.EchoRequest(http.StatusUnauthorized)), want: outcome{stopsAt: "credential"}, says: "(sensitive)"},
		"API still away":     {prepare: answering("/api", emulator.RetryAfter(http.StatusServiceUnavailable, 5)), want: outcome{stopsAt: "credential"}, says: "503", retryable: true},
		"no permission":      {prepare: signedInAs(emulator.Account{Role: "operator"}), want: outcome{failed: "ansible_controllers network_credential_rules network_credential_secrets authorization_settings edge_sites role_profiles users"}, says: "Remedy: For this call the account needs ansible.controllers.manage"},
		"may not see checks": {prepare: signedInAs(emulator.Account{Role: "helpdesk"}), want: outcome{failed: "ansible_controllers network_credential_rules network_credential_secrets authorization_settings declarative_checks edge_sites plugin_assignments role_profiles users"}, says: "declarative_checks.view"},
		"tokens ignored":     {prepare: behaving(emulator.Behavior{PassiveProxy: true}), want: outcome{failed: "alert_rules authorization_settings declarative_checks event_rules notification_routes role_profiles users"}, says: "Remedy: The server takes no token on these routes"},
		"too old to use":     {prepare: behaving(emulator.Behavior{Missing: []emulator.Collection{emulator.Secrets}}), want: outcome{failed: "network_credential_secrets"}, says: "too old"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFixture(t)
			c.prepare(s)
			report := preflight.Once(t.Context(), s.store(t), c.skip)
			text, passes := report.String(), c.want.stopsAt+c.want.failed == ""
			if outcomeOf(report) != c.want || report.OK != passes || !strings.Contains(text, c.says) {
				t.Fatalf("want %+v and %q, got %+v:\n%s", c.want, c.says, outcomeOf(report), text)
			}
			for i, finding := range report.Findings {
				if first := !passes && finding == report.FirstFailure(); (finding.Remedy != "") != first {
					t.Errorf("%s has the remedy %q", finding.Step, finding.Remedy)
				}
				if line := strings.Fields(strings.Split(text, "\n")[i]); !slices.Equal(line[:2], []string{string(finding.Status), finding.Step}) {
					t.Errorf("line %d is %q, want the step %s", i, line, finding.Step)
				}
			}
			if strings.Contains(text, cmp.Or(s.arguments.APIToken, s.arguments.APIKey, s.arguments.ClientSecret)) {
				t.Errorf("the report shows the credential:\n%s", text)
			}
			if writes := clitest.Writes(s.Server); len(writes) > 0 {
				t.Errorf("check sent %s %s", writes[0].Method, writes[0].Path)
			}
			if waits := waitsAgain(t, s, c.skip); waits != c.retryable {
				t.Errorf("Wait tries again: %t, want %t", waits, c.retryable)
			}
		})
	}
}

func TestWaitsThroughARestartAndMigrations(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	s.useClient(s.ClientSecret)
	s.Inject(emulator.Fault{Times: 2, Effect: emulator.Drop()})
	s.Inject(emulator.Fault{Times: 2, Effect: emulator.RetryAfter(http.StatusServiceUnavailable, 5)})
	s.Inject(emulator.Fault{Path: "/oauth/token", Effect: emulator.RetryAfter(http.StatusServiceUnavailable, 5)})
	s.Inject(emulator.Fault{Path: string(emulator.Repositories), Effect: emulator.Respond(http.StatusBadGateway, "text/html", "<p>")})
	var steps []string
	report := preflight.Wait(t.Context(), s.store(t), nil, time.Minute, func(finding preflight.Finding) { steps = append(steps, finding.Step) })
	if want := []string{"readiness", "credential", "ansible_repositories"}; !report.OK || !slices.Equal(slices.Compact(steps), want) {
		t.Errorf("waited for %q, want %q:\n%s", steps, want, report)
	}
}

func TestAWaitThatEndsReportsTheLastWholePass(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	ctx, end := context.WithCancel(t.Context())
	defer end()
	s.Inject(emulator.Fault{Skip: 2, Effect: emulator.Before(end)})
	behaving(emulator.Behavior{Migrating: true})(s)
	report := preflight.Wait(ctx, s.store(t), nil, time.Minute, func(preflight.Finding) {})
	if failure := report.FirstFailure(); failure.Step != "readiness" || !strings.Contains(failure.Detail, "503") {
		t.Errorf("want the 503 at readiness:\n%s", report)
	}
}

func waitsAgain(t *testing.T, s *fixture, skip []string) (waits bool) {
	ctx, end := context.WithCancel(t.Context())
	defer end()
	preflight.Wait(ctx, s.store(t), skip, time.Minute, func(preflight.Finding) {
		waits = true
		end()
	})
	return waits
}
