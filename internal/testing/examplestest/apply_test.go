package examplestest

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// TestExamples applies the resources first: the other examples look up, list and import what those create.
func TestExamples(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t, emulator.Options{Jobs: 50 * time.Millisecond, ProbeInterval: time.Hour})
	server.Configure(func(b *emulator.Behavior) { b.Newer, b.NoRateLimits = true, true })
	server.SeedChecks()
	server.SeedDevices("lab")
	seedNotifications(server)
	resources := modules(t, server, "resources/*/resource*.tf")
	drawsNoWarning(t, resources.Apply().Succeeds())
	resources.Settled()
	if state := resources.Read("terraform.tfstate"); strings.Contains(state, "value-of-") {
		t.Errorf("an example keeps a secret in state:\n%s", state)
	}

	for name, test := range map[string]func(*testing.T, *emulator.Server){
		"provider": testProvider, "data sources": testDataSources, "ephemeral resources": testEphemeralResources,
		"actions": testActions, "list resources": testListResources, "import commands": testImportCommands,
		"import by string ID": func(t *testing.T, server *emulator.Server) { testImportBlocks(t, server, "import-by-string-id.tf") },
		"import by identity": func(t *testing.T, server *emulator.Server) {
			clitest.NeedsTerraform(t, "1.12.0")
			testImportBlocks(t, server, "import-by-identity.tf")
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

// seedNotifications stores the channels and the policy that the examples take as made in the UI, and a route for the
// alerts of those that have none of their own.
func seedNotifications(server *emulator.Server) {
	server.AddChannel("ops-manager")
	policy := server.Insert(emulator.Policies, emulator.Object{"name": "Night shift"})
	step := server.Insert(emulator.Steps, emulator.Object{"policy_id": policy, "step_number": 1})
	server.Insert(emulator.StepChannels, emulator.Object{"step_id": step, "channel_id": server.AddChannel("shop-oncall")})
	server.Insert(emulator.Routes, emulator.Object{
		"name": "The rest", "priority": 10000, "escalation_policy_id": policy, "dedupe_key_template": paging.AlertKey,
	})
}

// modules makes each example a module, so that one run tries them all and yet each has to stand by itself.
func modules(t *testing.T, server *emulator.Server, pattern string) *clitest.Workspace {
	t.Helper()
	w := clitest.NewWorkspace(t, server)
	var root strings.Builder
	for name, example := range examples(t, pattern) {
		w.Write(name+"/main.tf", clitest.RequiredProviders+example)
		fmt.Fprintf(&root, "module %[1]q {\n  source = \"./%[1]s\"\n", name)
		for variable, value := range inputs(example) {
			fmt.Fprintf(&root, "  %s = %q\n", variable, value)
		}
		fmt.Fprintf(&root, "}\noutput %[1]q { value = module.%[1]s }\n", name)
	}
	w.Configure("provider \"serviceradar\" {}\n" + root.String())
	w.Run("get").Succeeds()
	return w
}

func testProvider(t *testing.T, server *emulator.Server) {
	w := clitest.NewWorkspace(t, server)
	delete(w.Env, "SERVICERADAR_ENDPOINT")
	delete(w.Env, "SERVICERADAR_API_TOKEN")
	w.Env["TF_VAR_endpoint"], w.Env["TF_VAR_api_token"] = server.URL, server.APIToken
	w.Write("main.tf", examples(t, "provider/provider.tf")["provider"])
	w.Write("use.tf", examples(t, "data-sources/serviceradar_agents/*.tf")["serviceradar_agents"])
	w.Apply().Succeeds("edge-1")
}

func testDataSources(t *testing.T, server *emulator.Server) {
	server.Evaluate("shop", "singleton", "healthy")
	server.Evaluate("shop-certificate", "singleton", "down") // for an open alert
	server.Insert(emulator.Channels, emulator.Object{"name": "old-pager", "health": "failing"})
	// A filter that matches nothing would show as an empty output.
	modules(t, server, "data-sources/*/*.tf").Apply().Succeeds().Without("= []", "= {}", "([])", "(null)")
}

func testEphemeralResources(t *testing.T, server *emulator.Server) {
	w := modules(t, server, "ephemeral-resources/*/*.tf")
	delete(w.Env, "SERVICERADAR_API_TOKEN")
	w.Env["SERVICERADAR_CLIENT_ID"], w.Env["SERVICERADAR_CLIENT_SECRET"] = server.ClientID, server.ClientSecret
	w.Apply().Succeeds("edge-1")
}

func testActions(t *testing.T, server *emulator.Server) {
	clitest.NeedsTerraform(t, "1.14.0")
	// The request brings no sync forward, so the repository's interval has to pass.
	interval, _ := time.ParseDuration(fmt.Sprint(server.Objects(emulator.Repositories)[0]["sync_interval_seconds"], "s"))
	server.Inject(emulator.Fault{Method: http.MethodPost, Path: "/sync", Effect: emulator.After(func() { server.Advance(interval) })})
	modules(t, server, "actions/*/*.tf").Apply().Succeeds("Action complete")
}

func testListResources(t *testing.T, server *emulator.Server) {
	clitest.NeedsTerraform(t, "1.14.0")
	w := clitest.NewWorkspace(t, server)
	w.Configure("provider \"serviceradar\" {}\n")
	var lists []string
	for name, example := range examples(t, "list-resources/*/*.tfquery.hcl") {
		w.Write(name+".tfquery.hcl", example)
		lists = append(lists, "list."+name+".")
	}
	w.Run("query", "-generate-config-out=found.tf").Succeeds(lists...)
}

// imported is an object that an import example is about.
type imported struct{ address, id string }

var (
	importCommand = regexp.MustCompile(`(?m)^terraform import (\S+) (?:'(.+)'|(\S+))$`)
	exampleUUID   = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// importing returns a workspace with the resource examples and no state, since only a root module can import, and
// by type the object that import.sh names.
func importing(t *testing.T, server *emulator.Server) (*clitest.Workspace, map[string]imported) {
	t.Helper()
	w := clitest.NewWorkspace(t, server)
	config := strings.Join(slices.Collect(maps.Values(examples(t, "resources/*/resource*.tf"))), "\n")
	w.Configure(config)
	for variable, value := range inputs(config) {
		w.Env["TF_VAR_"+variable] = value
	}
	scripts, objects := examples(t, "resources/*/import.sh"), map[string]imported{}
	for _, f := range families.All {
		for _, command := range importCommand.FindAllStringSubmatch(scripts[f.TypeName()], -1) {
			for _, object := range server.Objects(clitest.Collection(f)) {
				if f.Key == "" {
					objects[f.TypeName()] = imported{command[1], f.Name}
				} else if command[2] == "name:"+object.Text(f.Attribute(f.FindBy[0]).Field) || command[3] == object.Text(f.Key) {
					objects[f.TypeName()] = imported{command[1], object.Text("id")}
				}
			}
		}
		if objects[f.TypeName()].id == "" {
			t.Fatalf("import.sh of %s names nothing that its resource.tf creates", f.TypeName())
		}
	}
	return w, objects
}

// testImportCommands gives each command's arguments to an import block: one plan is far quicker than a run for each.
func testImportCommands(t *testing.T, server *emulator.Server) {
	for form := range 2 {
		w, objects := importing(t, server)
		for name, script := range examples(t, "resources/*/import.sh") {
			commands := importCommand.FindAllStringSubmatch(script, -1)
			if exampleUUID.MatchString(script) != (len(commands) == 2) {
				t.Fatalf("import.sh of %s has %d commands, want one by UUID and one by name, or one by slug", name, len(commands))
			}
			command := commands[form%len(commands)]
			id := exampleUUID.ReplaceAllString(command[2]+command[3], objects[name].id)
			w.Write(name+".tf", fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", command[1], id))
		}
		expectImports(t, w, objects)
	}
}

func testImportBlocks(t *testing.T, server *emulator.Server, file string) {
	w, objects := importing(t, server)
	for name, block := range examples(t, "resources/*/"+file) {
		w.Write(name+".tf", exampleUUID.ReplaceAllString(block, objects[name].id))
	}
	expectImports(t, w, objects)
}

func expectImports(t *testing.T, w *clitest.Workspace, objects map[string]imported) {
	t.Helper()
	got := map[string]imported{}
	for _, resource := range w.Plan().ResourceChanges {
		if change := resource.Change; change.Importing != nil && !change.Actions.Replace() {
			before, _ := change.Before.(map[string]any)
			got[resource.Type] = imported{resource.Address, emulator.Object(before).Text("id")}
		}
	}
	if !maps.Equal(got, objects) {
		t.Errorf("the plan imports and keeps\n%v, want\n%v", got, objects)
	}
}
