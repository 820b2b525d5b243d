package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

func firstPartyText(t *testing.T, name string) string {
	t.Helper()
	content := clitest.ProjectFile(t, "internal/testing/e2e/testdata/first-party/"+name)
	return strings.NewReplacer("registry.terraform.io/carverauto/serviceradar", provider.Address, "carverauto/serviceradar", provider.Address).Replace(content)
}

func decodedAs[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestFirstPartyNamesAndTypesAreKept(t *testing.T) {
	t.Parallel()
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure("")
	ours := decodedAs[tfjson.ProviderSchemas](t, w.Run("providers", "schema", "-json").Succeeds().Stdout).Schemas[provider.Address]
	theirs := decodedAs[tfjson.ProviderSchemas](t, firstPartyText(t, "schema.json")).Schemas[provider.Address]

	compare := func(name string, want, got *tfjson.Schema) {
		if got == nil {
			t.Errorf("%s is missing", name)
			return
		}
		for attribute, was := range want.Block.Attributes {
			switch is := got.Block.Attributes[attribute]; {
			case is == nil || !is.AttributeType.Equals(was.AttributeType):
				t.Errorf("%s.%s is missing, or has another type", name, attribute)
			case is.Sensitive != was.Sensitive || is.WriteOnly != was.WriteOnly:
				t.Errorf("%s.%s differs in being sensitive or write-only", name, attribute)
			case (was.Required || was.Optional) && !is.Required && !is.Optional:
				t.Errorf("%s.%s can no longer be set", name, attribute)
			}
		}
		for attribute, is := range got.Block.Attributes {
			if was := want.Block.Attributes[attribute]; is.Required && (was == nil || !was.Required) {
				t.Errorf("%s.%s is newly required", name, attribute)
			}
		}
	}
	compare("provider", theirs.ConfigSchema, ours.ConfigSchema)
	for name, want := range theirs.ResourceSchemas {
		compare(name, want, ours.ResourceSchemas[name])
	}
	for name, want := range theirs.DataSourceSchemas {
		compare("data."+name, want, ours.DataSourceSchemas[name])
	}
}

func TestFirstPartyStatePlansAsEmpty(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	for collection, objects := range decodedAs[map[emulator.Collection]map[string]emulator.Object](t, firstPartyText(t, "server-objects.json")) {
		for _, object := range objects {
			server.Insert(collection, object)
		}
	}
	w := clitest.NewWorkspace(t, server)
	w.Env["TF_VAR_material"] = "second-material"
	w.Write("ca.pem", server.CACertificate)
	w.Write("main.tf", firstPartyText(t, "main.tf"))
	w.Write("terraform.tfstate", firstPartyText(t, "terraform.tfstate"))

	w.Settled().Without("outside", "changed outside Terraform")
	w.Settled("-refresh=false")

	// The state lacks the newer attributes and all private state, and is written from without a refresh.
	w.Write("main.tf", strings.NewReplacer("values_version      = 1", "values_version = 2", "priority            = 50", "priority = 51").Replace(firstPartyText(t, "main.tf")))
	w.Apply("-refresh=false").Succeeds("0 added, 2 changed, 0 destroyed")
	clitest.Has(t, server.Objects(emulator.Rules)[0], emulator.Object{"priority": 51})
	if got := server.Material(server.Objects(emulator.Secrets)[0].Text("id"))["api_token"]; got != "second-material" {
		t.Errorf("the server holds %q", got)
	}
	w.Settled().Without("outside Terraform", "changed outside Terraform")
}
