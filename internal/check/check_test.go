package check_test

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/check"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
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

// outline has a letter for each step: ok, failed or skipped.
func outline(report check.Report) (letters string) {
	for i, finding := range report.Findings {
		if i == 6 {
			letters += " "
		}
		letters += string(finding.Status[0])
	}
	return letters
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
		outline   string
		says      string
		retryable bool
	}{
		"token":              {prepare: func(*fixture) {}, outline: "oooooo ooooooooooooo", says: "with a bearer token"},
		"client credentials": {prepare: func(s *fixture) { s.useClient(s.ClientSecret) }, outline: "oooooo ooooooooooooo", says: "with OAuth client credentials"},
		"API key":            {prepare: func(s *fixture) { s.useKey(s.APIKey) }, outline: "oooooo oooosssossoss", says: "needs client_id and client_secret"},
		"read scope":         {prepare: signedInAs(emulator.Account{Scope: "read"}), outline: "oooooo ooooooooooooo", says: "readable"},
		"old server":         {prepare: behaving(emulator.Behavior{Missing: recent}), outline: "oooooo oooosssssosss", says: "too old to have /api/v2/event-rules"},
		"skipped as asked": {
			prepare: signedInAs(emulator.Account{Role: "operator"}), outline: "oooooo sossososoooss", says: "as asked",
			skip: []string{"network_credential_secrets", "network_credential_rules", "ansible_controllers", "role_profiles"},
		},
		"settings skipped":             {prepare: func(*fixture) {}, skip: []string{"authorization_settings"}, outline: "oooooo ooooosooooooo", says: "authorization_settings"},
		"account of the first release": {prepare: signedInAs(emulator.Account{Permissions: clitest.FirstReleasePermissions}), outline: "oooooo ooooosssoooos", says: "may not read them"},
		"not listening":                {prepare: func(s *fixture) { s.Close() }, outline: "ooofss sssssssssssss", says: "Remedy: No connection was made", retryable: true},
		"unknown CA":                   {prepare: func(s *fixture) { s.arguments.CACertificate = "" }, outline: "ooofss sssssssssssss", says: "SERVICERADAR_CA_CERTIFICATE"},
		"migrating":                    {prepare: behaving(emulator.Behavior{Migrating: true}), outline: "oooofs sssssssssssss", says: "check -wait", retryable: true},
		"restarting":                   {prepare: answering("/health", emulator.Drop()), outline: "oooofs sssssssssssss", says: "starting", retryable: true},
		"no route yet":                 {prepare: answering("", emulator.Respond(http.StatusNotFound, "text/plain", "no\nbackend")), outline: "oooofs sssssssssssss", says: "no backend", retryable: true},
		"login page":                   {prepare: answering("", emulator.Respond(http.StatusOK, "text/html", "<form>")), outline: "oooofs sssssssssssss", says: "Check that the endpoint is ServiceRadar's"},
		"login before API":             {prepare: answering("/api", emulator.Redirect("/login")), outline: "ooooof sssssssssssss", says: "no redirect is followed"},
		"wrong key":                    {prepare: func(s *fixture) { s.useKey("not-the-right-key") }, outline: "ooooof sssssssssssss", says: "wrong or expired"},
		"wrong secret":                 {prepare: func(s *fixture) { s.useClient("not-the-right-secret") }, outline: "ooooof sssssssssssss", says: "Check client_id and client_secret"},
		"inactive user":                {prepare: signedInAs(emulator.Account{Inactive: true}), outline: "ooooof sssssssssssss", says: "inactive"},
		"credential echoed":            {prepare: answering("/api", emulator.EchoRequest(http.StatusUnauthorized)), outline: "ooooof sssssssssssss", says: "(sensitive)"},
		"API still away":               {prepare: answering("/api", emulator.RetryAfter(http.StatusServiceUnavailable, 5)), outline: "ooooof sssssssssssss", says: "503", retryable: true},
		"no permission":                {prepare: signedInAs(emulator.Account{Role: "operator"}), outline: "oooooo foffososooofs", says: "Remedy: For this call the account needs ansible.controllers.manage"},
		"may not see checks":           {prepare: signedInAs(emulator.Account{Role: "helpdesk"}), outline: "oooooo foffosssooffs", says: "declarative_checks.view"},
		"tokens ignored":               {prepare: behaving(emulator.Behavior{PassiveProxy: true}), outline: "oooooo oooofssofsofs", says: "Remedy: The server takes no token on these routes"},
		"too old to use":               {prepare: behaving(emulator.Behavior{Missing: []emulator.Collection{emulator.Secrets}}), outline: "oooooo ooofooooooooo", says: "too old"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFixture(t)
			c.prepare(s)
			report := check.Once(t.Context(), s.store(t), c.skip)
			text, passes := report.String(), !strings.Contains(c.outline, "f")
			if outline(report) != c.outline || report.OK != passes || !strings.Contains(text, c.says) {
				t.Fatalf("want %s and %q, got %s:\n%s", c.outline, c.says, outline(report), text)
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
	report := check.Wait(t.Context(), s.store(t), nil, time.Minute, func(finding check.Finding) { steps = append(steps, finding.Step) })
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
	report := check.Wait(ctx, s.store(t), nil, time.Minute, func(check.Finding) {})
	if failure := report.FirstFailure(); failure.Step != "readiness" || !strings.Contains(failure.Detail, "503") {
		t.Errorf("want the 503 at readiness:\n%s", report)
	}
}

func waitsAgain(t *testing.T, s *fixture, skip []string) (waits bool) {
	ctx, end := context.WithCancel(t.Context())
	defer end()
	check.Wait(ctx, s.store(t), skip, time.Minute, func(check.Finding) {
		waits = true
		end()
	})
	return waits
}
