package e2e

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// subcommandRunner has a server, and none of the developer's proxy settings.
type subcommandRunner struct {
	*clitest.Workspace
	server *emulator.Server
}

func newSubcommandRunner(t *testing.T) subcommandRunner {
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	maps.Copy(w.Env, map[string]string{"HTTPS_PROXY": "", "https_proxy": "", "NO_PROXY": "", "no_proxy": ""})
	return subcommandRunner{w, server}
}

func (r subcommandRunner) run(line string) clitest.Result {
	return r.Exec(clitest.Binary(), strings.Fields(line)...)
}

func TestSubcommandUsage(t *testing.T) {
	t.Parallel()
	r := newSubcommandRunner(t)
	r.run("").Succeeds("Usage:", "check [-wait DURATION]", "export -out DIR", "SERVICERADAR_ENDPOINT")
	r.run("version").Succeeds("terraform-provider-serviceradar ").Without("Usage:")
	r.run("export -h").Succeeds("-out folder", "role_profiles")
	r.run("chekc").Exits(2, `Unknown command "chekc"`, "Usage:")
	r.run("export").Exits(2, "export needs -out DIR")
	r.run("export here").Exits(2, `Unexpected argument "here"`)
	r.run("check -wait 10").Exits(2, "such as 10m")
	r.run("check -wait -1m").Exits(2, "-wait must not be negative")
	r.run("check -skip secrets").Exits(2, "must be one of: ansible_controllers")
	if requests := r.server.Requests(); len(requests) > 0 {
		t.Errorf("the server got %s", requests[0].Path)
	}
}

func TestCheckSubcommand(t *testing.T) {
	t.Parallel()
	r := newSubcommandRunner(t)
	r.run("check").Succeeds("ok settings", "ok dns", "ok proxy none", "ok tls", "ok readiness", "ok credential", "ok plugin_assignments").Without(r.server.APIToken, "Remedy")

	r.Env["SERVICERADAR_API_TOKEN"] = r.server.Account(emulator.Account{Role: "operator"}).APIToken
	r.run("check -skip network_credential_secrets,Network_Credential_Rules -skip ansible_controllers,role_profiles,users,edge_sites,authorization_settings,").Succeeds("skipped network_credential_rules as asked")
	var report preflight.Report
	result := r.run("check -json -wait 10m").Fails().Without(r.Env["SERVICERADAR_API_TOKEN"], "waiting for")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatal(err)
	}
	if failure := report.FirstFailure(); report.OK || report.Endpoint != r.server.URL || failure.Step != "ansible_controllers" || failure.Remedy == "" {
		t.Errorf("the report is %s", result.Stdout)
	}

	r.Env["SERVICERADAR_API_KEY"] = r.server.APIKey
	r.run("check -wait 10m").Fails("failed settings", "set exactly one credential", "skipped dns not reached", "Remedy:").Without(r.server.APIKey)
	if files, _ := os.ReadDir(r.Dir); len(files)+len(clitest.Writes(r.server)) > 0 {
		t.Errorf("check left the files %v and sent %v", files, clitest.Writes(r.server))
	}
}

func TestCheckWaits(t *testing.T) {
	t.Parallel()
	r := newSubcommandRunner(t)
	r.server.Inject(emulator.Fault{Times: 2, Effect: emulator.RetryAfter(http.StatusServiceUnavailable, 5)})
	result := r.run("check -wait 10m -json").Succeeds(`"ok": true`)
	if !json.Valid([]byte(result.Stdout)) || strings.Count(result.Output, "waiting for readiness") != 1 {
		t.Errorf("want JSON alone on standard output, and one line of progress:\n%s", result.Output)
	}
	r.server.Configure(func(b *emulator.Behavior) { b.Migrating = true })
	r.run("check -wait 2s").Fails("failed readiness", "503")
}

func TestCheckFindsDNSAndProxyFaults(t *testing.T) {
	t.Parallel()
	r := newSubcommandRunner(t)
	// Go's own resolver refuses a name with an empty label without sending a query.
	r.Env["GODEBUG"], r.Env["SERVICERADAR_ENDPOINT"] = "netdns=go", "https://serviceradar..test"
	r.run("check").Fails("failed dns", "skipped proxy not reached", "Remedy: Check the spelling of serviceradar..test")

	proxy, err := emulator.StartProxy(r.server)
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	const password = "proxy-password"
	use := func(url string) { r.Env["HTTPS_PROXY"] = strings.Replace(url, "://", "://runner:"+password+"@", 1) }
	use(proxy.URL)
	r.Env["SERVICERADAR_ENDPOINT"] = proxy.Endpoint
	r.run("check").Succeeds("ok proxy through 127.0.0.1").Without(password)
	if proxy.Tunnels() == 0 {
		t.Error("the proxy was not used")
	}
	r.Env["SERVICERADAR_ENDPOINT"] = "https://other.test"
	r.run("check -wait 10m").Fails("ok dns", "failed proxy", "403", "Remedy: Check HTTPS_PROXY").Without(password, "waiting for")
	proxy.Close()
	r.run("check").Fails("failed proxy", "refused").Without(password)
	use("http://proxy..test")
	r.run("check").Fails("failed dns", "Check the spelling of proxy..test").Without(password)

	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	r.Env["HTTPS_PROXY"], r.Env["SERVICERADAR_ENDPOINT"] = "", "https://"+plain.Listener.Addr().String()
	r.run("check -wait 10m").Fails("failed tls", "Check the endpoint's name and port")
}

func TestExportSubcommand(t *testing.T) {
	t.Parallel()
	r := newSubcommandRunner(t)
	clitest.NewFleet(r.server, 4)
	r.run("export -out adopted -skip ansible_controllers -source example.com/ops/serviceradar").
		Succeeds("network_credential_secrets: 1", "ansible_controllers: not exported", "Wrote 3 resources to adopted")
	if text := r.Read("adopted/provider.tf"); !strings.Contains(text, `source = "example.com/ops/serviceradar"`) || strings.Contains(text, r.server.APIToken) {
		t.Errorf("provider.tf is\n%s", text)
	}
	r.run("export -out adopted").Fails("provider.tf exists")
	r.Env["SERVICERADAR_ENDPOINT"] = ""
	r.run("export -out other").Fails("SERVICERADAR_ENDPOINT) is not set")
}
