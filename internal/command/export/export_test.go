package export_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/export"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

var firstFiles = []string{"ansible_controllers.tf", "ansible_repositories.tf", "network_credential_rules.tf", "network_credential_secrets.tf", "provider.tf"}

func token(of emulator.Credentials) client.Arguments { return client.Arguments{APIToken: of.APIToken} }

func run(t *testing.T, server *emulator.Server, arguments client.Arguments, folder string, skip ...string) (progress string, err error) {
	t.Helper()
	arguments.Endpoint, arguments.CACertificate = server.URL, server.CACertificate
	settings, err := client.Resolve(arguments, "test")
	if err != nil {
		t.Fatal(err)
	}
	settings.FirstPause = time.Millisecond
	var shown strings.Builder
	err = export.Run(t.Context(), remote.New(client.New(settings), false), export.Options{
		Folder: folder, Source: provider.Address, Skip: skip, Progress: &shown,
	})
	return shown.String(), err
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	if !clitest.Phrases(phrases...).MatchString(text) {
		t.Errorf("want %q, in this order, in:\n%s", phrases, text)
	}
}

func holds(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, want) {
		t.Errorf("the folder holds %q (%v), want %q", names, err, want)
	}
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestReadsLikeAPersons(t *testing.T) {
	t.Parallel()
	server, folder := clitest.Server(t), filepath.Join(t.TempDir(), "new", "folder")
	id := func(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }
	server.Insert(emulator.Secrets, emulator.Object{
		"id": id(1), "name": "Café reader", "provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": "stays-put"},
	})
	server.Insert(emulator.Controllers, emulator.Object{
		"id": id(2), "name": "1st AWX", "base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": id(1),
		"enabled": false, "metadata": emulator.Object{"team": "ops", "weights": []float64{0.5, 2}},
	})
	server.Insert(emulator.PluginAssignments, emulator.Object{
		"id": id(3), "agent_uid": "edge-1", "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"],
		"params": emulator.Object{"url": "https://app.example.com", "api_key": "stays-put"},
	})
	for _, name := range []string{"Lab A", "lab-a", "lab_a_2"} {
		server.Insert(emulator.EventRules, emulator.Object{"name": name})
	}
	server.Insert(emulator.AlertRules, emulator.Object{"name": "seeded", "managed": true})
	server.Insert(emulator.AlertRules, emulator.Object{"name": "contributed", "plugin_package_id": id(4)})
	server.Insert(emulator.AlertRules, emulator.Object{"name": "declarative_check:disk"})

	server.Insert(emulator.RoleProfiles, emulator.Object{"id": id(5), "name": "On call", "permissions": []string{"devices.view"}})
	server.Insert(emulator.Users, emulator.Object{"id": id(6), "email": "On-Call@example.com", "role_profile_id": id(5), "status": "inactive", "password": "stays-put-too"})
	server.Insert(emulator.EdgeSites, emulator.Object{"id": id(7), "name": "North depot"})
	server.Edit(emulator.AuthorizationSettings, "", emulator.Object{"role_mappings": []emulator.Object{
		{"source": "groups", "value": "on-call", "role_profile_id": id(5)}, {"source": "email_domain", "value": "example.com", "role": "helpdesk"},
	}})

	progress, err := run(t, server, token(server.Credentials), folder)
	if err != nil {
		t.Fatal(err)
	}
	says(t, progress, "network_credential_secrets: 1", "alert_rules: 0, and 3 left out", "role_profiles: 1, and 4 left out", "Wrote 10 resources")
	holds(t, folder, "ansible_controllers.tf", "authorization_settings.tf", "edge_sites.tf", "event_rules.tf", "network_credential_secrets.tf",
		"plugin_assignments.tf", "provider.tf", "role_profiles.tf", "users.tf")
	says(t, read(t, folder, "event_rules.tf"), `{ name = "Lab A" # never_matches: No record`, `accepted_findings = ["never_matches"] }`,
		`{ name = "lab-a" #`, `"lab_a_2" { name = "lab_a_2" #`)
	says(t, read(t, folder, "provider.tf"), provider.Address, "# Exported from "+server.URL, `provider "serviceradar" { }`)
	for _, name := range []string{"ansible_controllers.tf", "network_credential_secrets.tf", "plugin_assignments.tf", "users.tf", "authorization_settings.tf", "edge_sites.tf"} {
		if got, want := read(t, folder, name), read(t, "testdata", name); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestEachAcceptedErrorIsPrinted(t *testing.T) {
	t.Parallel()
	type object = emulator.Object
	server := clitest.Server(t)
	insert := func(slug string, probe, binding object) {
		probe["id"] = "probe"
		server.Insert(emulator.Checks, object{
			"slug": slug, "name": slug, "state": "enabled", "target_binding": binding,
			"nodes": []object{
				probe,
				{"id": "limit", "kind": "threshold_assert", "config": object{"crit": object{"op": "==", "value": "down"}}},
				{"id": "out", "kind": "alert_output"},
			},
			"edges": []object{{"id": "a", "source": "probe", "target": "limit"}, {"id": "b", "source": "limit", "target": "out"}},
		})
	}
	insert("fleet", object{"kind": "tcp_connect", "config": object{"host": "{{target.ip}}", "port": 22, "timeout_ms": 100}},
		object{"mode": "srql_devices", "scope_query": "in:devices"})
	insert("journey", object{"kind": "http_journey", "config": object{"steps": []object{{"url": "https://shop.example.com"}}}}, object{"mode": "singleton"})
	folder := t.TempDir()
	progress, err := run(t, server, token(server.Credentials), folder)
	if err != nil {
		t.Fatal(err)
	}
	says(t, progress, "serviceradar_declarative_check.fleet: accepts the error probe_over_devices: A probe over `srql_devices` stops every probe")
	says(t, read(t, folder, "declarative_checks.tf"), "no_verdict_on_hang")
	if strings.Contains(progress, "journey: accepts") {
		t.Errorf("a warning is called an error:\n%s", progress)
	}
}

func TestSettingsAtTheirDefaultsAreNotExported(t *testing.T) {
	t.Parallel()
	server, folder := clitest.Server(t), t.TempDir()
	progress, err := run(t, server, token(server.Credentials), folder)
	if err != nil {
		t.Fatal(err)
	}
	says(t, progress, "authorization_settings: at the defaults")
	holds(t, folder, "provider.tf")
}

func TestANullThatNoConfigurationCanSayIsAnnounced(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Insert(emulator.EventRules, emulator.Object{"name": "odd", "priority": nil})
	progress, err := run(t, server, token(server.Credentials), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	says(t, progress, "serviceradar_event_rule.odd: priority is null on the server", "sets it to 100")
}

const bearerOnly = "alert_rules,authorization_settings,declarative_checks,event_rules,notification_routes,role_profiles,users"

func TestLeavesOutOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	recent := []emulator.Collection{emulator.AlertRules, emulator.EventRules, emulator.RoleProfiles, emulator.PluginAssignments}
	for name, c := range map[string]struct {
		behavior emulator.Behavior
		account  emulator.Account
		useKey   bool
		skip     []string
		want     []string
	}{
		"old server": {behavior: emulator.Behavior{Missing: recent}, want: []string{"alert_rules:", "too old", "event_rules:", "plugin_assignments:", "role_profiles:", "too old"}},
		"server of the first release": {
			behavior: emulator.Behavior{Missing: []emulator.Collection{emulator.AlertRules, emulator.Checks, emulator.Users, emulator.AuthorizationSettings, emulator.EdgeSites}},
			want:     []string{"authorization_settings: ", "too old", "declarative_checks: ", "too old", "edge_sites: ", "too old", "users: ", "too old"},
		},
		"API key": {useKey: true, want: []string{"alert_rules:", "an API key cannot read them", "event_rules:", "role_profiles:"}},
		"asked":   {behavior: emulator.Behavior{PassiveProxy: true}, skip: strings.Split(bearerOnly, ","), want: []string{"declarative_checks:", "skipped as asked", "role_profiles:", "skipped as asked"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, folder := clitest.Server(t), t.TempDir()
			clitest.NewFleet(server, 4)
			server.Insert(emulator.AlertRules, emulator.Object{"name": "out of reach"})
			server.Configure(func(b *emulator.Behavior) { *b = c.behavior })
			arguments := token(server.Account(c.account))
			if c.useKey {
				arguments = client.Arguments{APIKey: server.APIKey}
			}
			progress, err := run(t, server, arguments, folder, c.skip...)
			if err != nil {
				t.Fatal(err)
			}
			holds(t, folder, firstFiles...)
			says(t, progress, c.want...)
			says(t, read(t, folder, "provider.tf"), c.want...)
		})
	}
}

func TestWritesNothingUnlessItReadEverything(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		account emulator.Account
		prepare func(*emulator.Server)
		want    []string
	}{
		"forbidden": {
			account: emulator.Account{Role: "operator"}, prepare: func(*emulator.Server) {},
			want: []string{"network_credential_secrets:", "settings.credentials.manage", "-skip ansible_controllers,network_credential_rules,network_credential_secrets,authorization_settings,edge_sites,role_profiles,users"},
		},
		"tokens ignored": {
			prepare: func(s *emulator.Server) { s.Configure(func(b *emulator.Behavior) { b.PassiveProxy = true }) },
			want:    []string{"takes no token on these routes", "-skip " + bearerOnly},
		},
		"token expires, and a list comes back empty": {
			prepare: func(s *emulator.Server) {
				s.Inject(emulator.Fault{Path: string(emulator.AlertRules), Effect: emulator.Before(s.ExpireTokens)})
			},
			want: []string{"alert_rules could not be read", "wrong or expired"},
		},
		"late family fails": {
			prepare: func(s *emulator.Server) {
				s.Inject(emulator.Fault{Path: string(emulator.PluginAssignments), Times: -1, Effect: emulator.Respond(http.StatusBadGateway, "text/html", "<p>")})
			},
			want: []string{"plugin_assignments could not be read", "502"},
		},
		"package is gone": {
			prepare: func(s *emulator.Server) {
				s.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": "edge-1", "plugin_package_id": s.Objects(emulator.PluginPackages)[0]["id"]})
				s.Remove(emulator.PluginPackages, s.Objects(emulator.PluginPackages)[0].Text("id"))
			},
			want: []string{"plugin_assignments could not be read", "no such plugin package"},
		},
		"one of the first families has no route": {
			prepare: func(s *emulator.Server) {
				s.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.Repositories} })
			},
			want: []string{"ansible_repositories could not be read", "too old"},
		},
		"capped": {
			prepare: func(s *emulator.Server) {
				for i := range 500 {
					s.Insert(emulator.Secrets, emulator.Object{"name": fmt.Sprint(i), "provider": "awx"})
				}
			},
			want: []string{"at most 500", "-skip network_credential_secrets", "terraform query"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, folder := clitest.Server(t), t.TempDir()
			clitest.NewFleet(server, 4)
			arguments := token(server.Account(c.account))
			c.prepare(server)
			_, err := run(t, server, arguments, folder)
			says(t, fmt.Sprint(err), append([]string{"nothing was written"}, c.want...)...)
			holds(t, folder)
		})
	}
}

func TestOverwritesNoFile(t *testing.T) {
	t.Parallel()
	const name, content = "ansible_repositories.tf", "# mine\n"
	for _, appearsLate := range []bool{false, true} {
		server, folder := clitest.Server(t), t.TempDir()
		clitest.NewFleet(server, 4)
		write := func() {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
				t.Error(err)
			}
		}
		if appearsLate {
			server.Inject(emulator.Fault{Effect: emulator.Before(write)})
		} else {
			write()
		}
		_, err := run(t, server, token(server.Credentials), folder)
		says(t, fmt.Sprint(err), name, "exists")
		holds(t, folder, name)
		if got := read(t, folder, name); got != content {
			t.Errorf("the file now holds %q", got)
		}
		if asked := len(server.Requests()) > 0; asked != appearsLate {
			t.Errorf("the server was read: %t, want %t", asked, appearsLate)
		}
	}
}
