package e2e

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// liveWorkspace is a workspace with the server that it manages.
type liveWorkspace struct {
	*clitest.Workspace
	server *emulator.Server
	t      *testing.T
}

func newLiveWorkspace(t *testing.T, options ...emulator.Options) liveWorkspace {
	t.Helper()
	server := clitest.Server(t, options...)
	return liveWorkspace{clitest.NewWorkspace(t, server), server, t}
}

// deploy applies a configuration, and forgets the requests that this took.
func (w liveWorkspace) deploy(config string) {
	w.t.Helper()
	w.Configure(config)
	w.Apply().Succeeds()
	w.server.ResetRequests()
}

// recorded reads the state file, which is much cheaper than asking the CLI. An entry that is tainted or deposed has
// that word after its address.
func (w liveWorkspace) recorded() map[string]emulator.Object {
	w.t.Helper()
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct {
				Status, Deposed string
				Attributes      emulator.Object
			}
		}
	}
	if err := json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state); err != nil {
		w.t.Fatal(err)
	}
	entries := map[string]emulator.Object{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			if instance.Deposed != "" {
				instance.Status = "deposed"
			}
			entries[strings.TrimSpace(resource.Type+"."+resource.Name+" "+instance.Status)] = instance.Attributes
		}
	}
	return entries
}

// holds checks that state has just these addresses.
func (w liveWorkspace) holds(addresses ...string) {
	w.t.Helper()
	if got := slices.Sorted(maps.Keys(w.recorded())); !slices.Equal(got, slices.Sorted(slices.Values(addresses))) {
		w.t.Fatalf("state holds %q, want %q", got, addresses)
	}
}

// keepsState checks that commands leave the objects in state as they were.
func (w liveWorkspace) keepsState(commands func()) {
	w.t.Helper()
	before := family.Document(w.recorded())
	commands()
	if after := family.Document(w.recorded()); after != before {
		w.t.Fatalf("state changed from\n%s\nto\n%s", before, after)
	}
}

// object is the server's object of a name.
func (w liveWorkspace) object(collection emulator.Collection, name string) emulator.Object {
	w.t.Helper()
	object, found := w.server.Named(collection, name)
	if !found {
		w.t.Fatalf("the server has no %q in %s", name, collection)
	}
	return object
}

func (w liveWorkspace) id(collection emulator.Collection, name string) string {
	w.t.Helper()
	return w.object(collection, name).Text("id")
}

// nothingWasWritten checks that nothing even tried to change the server.
func nothingWasWritten(t *testing.T, server *emulator.Server) {
	t.Helper()
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Fatalf("the server got %s %s, want no write", writes[0].Method, writes[0].Path)
	}
}

// landedWrites counts, by method or action, the requests that changed the server, and then forgets all requests.
func landedWrites(t *testing.T, server *emulator.Server, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for _, request := range server.Requests() {
		kind := request.Method
		for _, action := range []string{"rotate", "enable", "disable"} {
			if strings.HasSuffix(request.Path, "/"+action) {
				kind = action
			}
		}
		if request.Changed {
			got[kind]++
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("the writes that landed are %v, want %v", got, want)
	}
	server.ResetRequests()
}

// attemptsAt counts the requests with a method and a part of a path.
func attemptsAt(server *emulator.Server, method, path string) int {
	return len(slices.DeleteFunc(server.Requests(), func(r emulator.Request) bool { return r.Method != method || !strings.Contains(r.Path, path) }))
}

// printedBlocks returns the blocks of a type that a command told the operator to paste.
func printedBlocks(t *testing.T, result clitest.Result, blockType string) string {
	t.Helper()
	var blocks strings.Builder
	for _, rest := range strings.Split(result.Output, "  "+blockType+" {\n")[1:] {
		body, _, _ := strings.Cut(rest, "\n  }\n")
		blocks.WriteString(blockType + " {\n" + body + "\n}\n")
	}
	if blocks.Len() == 0 {
		t.Fatalf("no %s block was printed:\n%s", blockType, result.Output)
	}
	return blocks.String()
}

// likeMissingRoute is ServiceRadar's own 404.
var likeMissingRoute = emulator.Respond(http.StatusNotFound, "application/json", `{"errors":{"detail":"Not Found"}}`)
