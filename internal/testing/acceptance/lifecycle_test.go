package acceptance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/compare"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

func TestLifecycle(t *testing.T) {
	if !live {
		emulate(t)
	}
	r := newRun(t)
	tried := false
	for _, f := range families.All {
		t.Run(f.Name, func(t *testing.T) {
			defer func() {
				tried = tried || !t.Skipped()
				if t.Skipped() && !live {
					t.Error("the emulator allows every family")
				}
			}()
			r.test(t, f)
		})
	}
	if !tried {
		t.Error("the server and the credential allow no family, so nothing was proved")
	}
}

var refusedCreate = clitest.Phrases("Cannot create", "answered 403")

func (r *run) test(t *testing.T, f *family.Family) {
	c, ok := r.lifecycleOf(f)
	if !ok {
		t.Fatalf("add %s to lifecycleOf, with values that are harmless on a real server", f.Name)
	}
	if c.skip != "" {
		t.Skip(c.skip)
	}
	needed := []*family.Family{f}
	if c.secret {
		needed = append(needed, families.NetworkCredentialSecret)
	}
	for _, each := range needed {
		if reason, err := r.obstacle(interrupted, each); err != nil {
			t.Fatal(err)
		} else if reason != "" {
			t.Skip(reason)
		}
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"serviceradar": providerserver.NewProtocol6WithError(&provider.Provider{Version: "test"}),
		},
		Steps: r.steps(f, c),
		// Only a write shows whether a credential that can read a family may also change it.
		ErrorCheck: func(err error) error {
			if err != nil && refusedCreate.MatchString(err.Error()) {
				t.Skipf("the credential may not create it: %v", err)
			}
			return err
		},
		CheckDestroy: func(*terraform.State) error {
			left, err := r.leftovers(t.Context(), f)
			// Another family's failed test may have left its own secret.
			left = slices.DeleteFunc(left, func(row family.Record) bool { return strings.HasPrefix(row.Text("name"), r.supportPrefix()) })
			if len(left) > 0 {
				err = errors.Join(err, fmt.Errorf("the destroy left %s", left[0].Text(family.ID)))
			}
			return err
		},
	})
}

// supportPrefix starts the name of a secret that is there only for another object to refer to.
func (r *run) supportPrefix() string { return r.prefix + "-for-" }

func (r *run) steps(f *family.Family, c lifecycle) []resource.TestStep {
	address, found := f.TypeName()+".test", "data."+f.TypeName()+".test"
	config := func(lines ...[]string) string {
		text := `provider "serviceradar" { disable_before_destroy = true }` + "\n" + clitest.Block(f.Name, "test", slices.Concat(lines...)...)
		if c.secret {
			text += clitest.Secret("test", r.secretBlock(r.supportPrefix()+f.Name)...)
		}
		return text
	}
	inPlace := resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate)}}

	// An agent can have other assignments, so only a name finds an object for sure.
	named := f.FindBy[0] == "name"
	key := family.ID
	if named {
		key = "name"
	}
	lookups := fmt.Sprintf(`
		data %[1]q "test" {
			%[3]s = %[2]s.%[3]s
			depends_on = [%[2]s]
		}
		data "serviceradar_%[4]s" "all" { depends_on = [%[2]s] }
		output "listed" { value = contains(data.serviceradar_%[4]s.all.items[*].id, %[2]s.id) }`, f.TypeName(), address, key, f.Plural)
	var update []string
	checks := []resource.TestCheckFunc{resource.TestCheckResourceAttrPair(found, family.ID, address, family.ID), resource.TestCheckOutput("listed", "true")}
	for name, value := range c.update {
		update = append(update, fmt.Sprintf("%s = %q", name, value))
		checks = append(checks, resource.TestCheckResourceAttr(found, name, value))
	}

	steps := []resource.TestStep{
		{Config: config(c.create)},
		{Config: config(c.create, update) + lookups, ConfigPlanChecks: inPlace, Check: resource.ComposeAggregateTestCheckFunc(checks...)},
	}
	unverified := c.moving
	if f.Material != nil {
		unverified = append(unverified, f.Material.Version())
	}
	if c.rotate != nil {
		marker := statecheck.CompareValue(compare.ValuesDiffer())
		steps[1].ConfigStateChecks = []statecheck.StateCheck{marker.AddStateValue(address, tfjsonpath.New(f.Material.Marker))}
		steps = append(steps, resource.TestStep{
			Config: config(c.create, update, c.rotate), ConfigPlanChecks: inPlace,
			ConfigStateChecks: []statecheck.StateCheck{marker.AddStateValue(address, tfjsonpath.New(f.Material.Marker))},
		})
	}
	byID := resource.TestStep{Config: config(c.create, update, c.rotate), ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: unverified}
	steps = append(steps, byID)
	if named {
		byName := byID
		byName.ImportStateIdFunc = func(state *terraform.State) (string, error) {
			return "name:" + state.RootModule().Resources[address].Primary.Attributes["name"], nil
		}
		steps = append(steps, byName)
	}
	return steps
}
