package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// TestEveryAttribute takes its cases from the generated descriptions, so a new attribute or family is set, changed,
// unset, imported and looked up with no edit here.
func TestEveryAttribute(t *testing.T) {
	t.Parallel()
	for _, f := range families.All {
		// Each round leaves out all but one of the attributes that exclude each other.
		rounds := 1
		for _, set := range f.Exclusive {
			rounds = max(rounds, len(set))
		}
		for round := range rounds {
			t.Run(fmt.Sprintf("%s/%d", f.Name, round), func(t *testing.T) {
				t.Parallel()
				testAttributes(t, f, round)
			})
		}
	}
}

func testAttributes(t *testing.T, f *family.Family, round int) {
	server := clitest.Server(t)
	set, changed, unset, afterUnset := emulator.Object{}, emulator.Object{}, emulator.Object{}, emulator.Object{}
	for _, name := range f.Writable() {
		a := f.Attribute(name)
		if slices.ContainsFunc(f.Exclusive, func(names []string) bool { return slices.Contains(names, name) && names[round%len(names)] != name }) {
			continue
		}
		set[name], changed[name] = samples(t, server, f, a)
		if a.Replaces && f.Update != nil {
			changed[name] = set[name]
		}
		switch {
		case a.Mode == family.Required || a.Replaces || f.Material != nil && name == f.Material.Name,
			f == families.User && a.References != "", // deleting it moves the user to a built-in profile
			f == families.DeclarativeCheck && slices.Contains(keptInACheck, name):
			unset[name], afterUnset[name] = changed[name], changed[name]
		case a.Mode == family.LeftAlone || a.ServerFilled:
			afterUnset[name] = changed[name]
		default:
			afterUnset[name] = plain(a, a.Default)
		}
	}

	if f == families.DeclarativeCheck {
		// Left out, the statuses follow the graph, and this one can give degraded.
		afterUnset["alert_policy"].(emulator.Object)["open_on_statuses"] = []any{"down", "degraded"}
	}
	if f == families.AlertRule {
		afterUnset["cooldown_seconds"] = 300 // it has no recovery
	}
	if f == families.NotificationRoute {
		afterUnset["dedupe_key_template"] = "{{ alert.id }}"
	}
	address := f.TypeName() + ".test"
	step := func(arguments, want emulator.Object, action plancheck.ResourceActionType) resource.TestStep {
		// A nested argument that is left out shows no default in state.
		written := maps.Clone(want)
		for name := range want {
			if a := f.Attribute(name); a.Strict && a.Mode == family.Defaulted && arguments[name] == nil {
				if written[name] = nil; a.Element != nil {
					written[name] = []any{}
				}
			}
		}
		return resource.TestStep{
			Config:           block(f, arguments),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}},
			Check:            resource.ComposeTestCheckFunc(onServerByKey(server, f, address, onTheWire(f, want)), inState(f, address, written)),
		}
	}
	importStep := resource.TestStep{
		ResourceName: address, ImportState: true, ImportStateVerify: true,
		ImportStateIdFunc: func(state *terraform.State) (string, error) {
			return cmp.Or(keyInState(state, f, address), f.Name), nil
		},
	}
	importStep.ImportStateVerifyIgnore = []string{"accepted_findings"} // an import lists the codes that the object has
	if f.Material != nil {
		importStep.ImportStateVerifyIgnore = append(importStep.ImportStateVerifyIgnore, f.Material.Version())
	}
	steps := []resource.TestStep{step(set, set, plancheck.ResourceActionCreate), importStep}
	// An import leaves out the defaults that a nested argument may spell out, so there it is the plan that must be empty.
	if strict := slices.DeleteFunc(f.Writable(), func(name string) bool { return !f.Attribute(name).Strict }); len(strict) > 0 {
		importStep.ImportStateVerifyIgnore = append(importStep.ImportStateVerifyIgnore, strict...)
		steps[1] = importStep
		config := block(f, set)
		if hook, hasFindings := hooks.New()[f].(hooks.OnReview); hasFindings {
			found, _ := hook.OnReview(clitest.Arguments(t, f, family.Document(set)))
			config = strings.Replace(config, `["*"]`, codec.Accepting(found).String(), 1)
		}
		steps = append(steps, resource.TestStep{
			Config: config, ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithID, ImportStateIdFunc: importStep.ImportStateIdFunc,
		})
	}
	if f == families.EdgeSite {
		// The leaf server appears only after the answer to the create.
		steps = slices.Insert(steps, 1, resource.TestStep{RefreshState: true})
	}
	if f.Update == nil {
		steps = append(steps, step(changed, changed, plancheck.ResourceActionReplace), lookupStep(f, address, changed))
	} else {
		steps = append(steps, step(changed, changed, plancheck.ResourceActionUpdate), lookupStep(f, address, changed),
			step(unset, afterUnset, plancheck.ResourceActionUpdate), importStep)
	}
	clitest.Steps(t, server, steps...)
	for _, left := range server.Objects(clitest.Collection(f)) {
		if f.Delete != nil && left["system"] != true || f == families.User && left["status"] != "inactive" {
			t.Errorf("destroy left %v", left)
		}
	}
}

// lookupStep finds the object in each way that its family has.
func lookupStep(f *family.Family, address string, want emulator.Object) resource.TestStep {
	found := "data." + f.TypeName() + ".by_key"
	if f.Key == "" {
		return resource.TestStep{Config: block(f, want) + fmt.Sprintf(`data %q "by_key" {}`, f.TypeName()), Check: inState(f, found, want)}
	}
	lookups := fmt.Sprintf(`
		data %[1]q "by_key" { %[5]s = %[2]s.%[5]s }
		data %[1]q "by_name" { %[3]s = %[2]s.%[3]s }
		data "serviceradar_%[4]s" "all" { depends_on = [%[2]s] }
		output "listed" { value = contains(data.serviceradar_%[4]s.all.items, data.%[1]s.by_key) }`, f.TypeName(), address, f.FindBy[0], f.Plural, f.Key)
	return resource.TestStep{Config: block(f, want) + lookups, Check: resource.ComposeTestCheckFunc(
		inState(f, found, want),
		resource.TestCheckResourceAttrPair("data."+f.TypeName()+".by_name", f.Key, address, f.Key),
		resource.TestCheckOutput("listed", "true"),
	)}
}

// keyInState is empty for a singleton.
func keyInState(state *terraform.State, f *family.Family, address string) string {
	return state.RootModule().Resources[address].Primary.Attributes[f.Key]
}

func onServerByKey(server *emulator.Server, f *family.Family, address string, want emulator.Object) resource.TestCheckFunc {
	return func(state *terraform.State) error {
		object, _ := server.Object(clitest.Collection(f), keyInState(state, f, address))
		// A check's binding has fields of the server's own, and a null for the kind of credential that it is not.
		bindings, _ := object["credential_bindings"].([]any)
		for _, binding := range bindings {
			maps.DeleteFunc(binding.(map[string]any), func(field string, value any) bool {
				return value == nil || slices.Contains([]string{"id", "binding_kind", "inserted_at", "updated_at"}, field)
			})
		}
		return clitest.Mismatch(object, want)
	}
}
