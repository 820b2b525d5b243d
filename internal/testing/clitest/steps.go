package clitest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// Server starts an emulator for one test, which fails if any of its traffic breaks the contract.
func Server(t testing.TB, options ...emulator.Options) *emulator.Server {
	t.Helper()
	server, err := emulator.Start(append(options, emulator.Options{})[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Close()
		for _, violation := range server.Violations() {
			t.Errorf("traffic breaks the contract: %s", violation)
		}
	})
	return server
}

// Factories serve the provider from the test's own process, with pauses of milliseconds.
func Factories() map[string]func() (tfprotov6.ProviderServer, error) {
	return FactoriesPausing(2 * time.Millisecond)
}

// FactoriesPausing is Factories with a first pause, which is the provider's own for 0.
func FactoriesPausing(pause time.Duration) map[string]func() (tfprotov6.ProviderServer, error) {
	return map[string]func() (tfprotov6.ProviderServer, error){
		"serviceradar": func() (tfprotov6.ProviderServer, error) { //nolint:unparam // the library's signature
			return provider.Server(&provider.Provider{Version: "test", FirstPause: pause}), nil
		},
	}
}

var providerBlock = regexp.MustCompile(`(?m)^\s*provider "serviceradar"`)

// ProviderBlock configures the provider for a server, with an administrator's token and any further arguments.
func ProviderBlock(server *emulator.Server, arguments string) string {
	return fmt.Sprintf("provider \"serviceradar\" {\n  endpoint = %q\n  api_token = %q\n  ca_certificate = %q\n  %s\n}\n",
		server.URL, server.APIToken, server.CACertificate, arguments)
}

// Steps runs terraform-plugin-testing against a server. After each apply the library checks that the next plan is
// empty, and at the end it destroys everything. A configuration without a provider block gets one that sets
// disable_before_destroy.
func Steps(t *testing.T, server *emulator.Server, steps ...resource.TestStep) {
	t.Helper()
	for i := range steps {
		if config := steps[i].Config; config != "" && !providerBlock.MatchString(config) {
			steps[i].Config = ProviderBlock(server, "disable_before_destroy = true") + config
		}
	}
	resource.UnitTest(t, resource.TestCase{ProtoV6ProviderFactories: Factories(), Steps: steps})
}

// Phrases matches output that has the phrases in order, wherever the CLI wrapped its lines.
func Phrases(phrases ...string) *regexp.Regexp {
	patterns := make([]string, len(phrases))
	for i, phrase := range phrases {
		patterns[i] = strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `\s+`)
	}
	return regexp.MustCompile(`(?s)` + strings.Join(patterns, `.*`))
}
