package acceptance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/compare"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestLifecycle(t *testing.T) {
	if !live {
		// No family is skipped here, so all can share each run of the CLI, which is what takes the time.
		emulate(t)
		defer func() {
			if t.Skipped() {
				t.Error("the emulator allows every family")
			}
		}()
		newRun(t).test(t, families.All...)
		return
	}
	r := newRun(t)
	tried := false
	for _, f := range families.All {
		t.Run(f.Name, func(t *testing.T) {
			defer func() { tried = tried || !t.Skipped() }()
			r.test(t, f)
		})
	}
	if !tried {
		t.Error("the server and the credential allow no family, so nothing was proved")
	}
}

var refusedCreate = clitest.Phrases("Cannot create", "answered 403")

// trial is one family's object in a configuration.
type trial struct {
	*family.Family
	lifecycle
}

// trialOf skips the test when the family cannot be tried.
func (r *run) trialOf(t *testing.T, f *family.Family) trial {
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
	if f.Create == nil {
		if current, err := r.store.Get(interrupted, f, nil); err != nil {
			t.Fatal(err)
		} else if !f.AtDefaults(current) {
			t.Skip("someone has set the " + f.Noun)
		}
	}
	return trial{f, c}
}

func (r *run) test(t *testing.T, tried ...*family.Family) {
	var trials []trial
	for _, f := range tried {
		trials = append(trials, r.trialOf(t, f))
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: clitest.FactoriesPausing(0),
		Steps:                    r.steps(trials),
		// Only a write shows whether a credential that can read a family may also change it.
		ErrorCheck: func(err error) error {
			if err != nil && refusedCreate.MatchString(err.Error()) {
				t.Skipf("the credential may not create it: %v", err)
			}
			return err
		},
		CheckDestroy: func(*terraform.State) error {
			var problems []error
			for _, f := range tried {
				left, err := r.leftovers(t.Context(), f)
				if f.Create == nil {
					if len(left) == 0 {
						err = errors.Join(err, fmt.Errorf("the destroy reset the %s", f.Noun))
					}
					left = nil
				}
				// Another family's failed test may have left its own secret.
				left = slices.DeleteFunc(left, func(row family.Record) bool { return strings.HasPrefix(row.Text("name"), r.supportPrefix()) })
				if len(left) > 0 {
					err = errors.Join(err, fmt.Errorf("the destroy left %s %s", f.Noun, left[0].Text(family.ID)))
				}
				problems = append(problems, err)
			}
			return errors.Join(problems...)
		},
	})
}

// supportPrefix starts the name of a secret that is there only for another object to refer to.
func (r *run) supportPrefix() string { return r.prefix + "-for-" }

func (c trial) address() string { return c.TypeName() + ".subject" }

// name is the attribute that finds the object for sure; "" if none does. An agent can have other assignments.
func (c trial) name() string {
	if len(c.FindBy) > 0 && (c.FindBy[0] == "name" || c.FindBy[0] == "email") {
		return c.FindBy[0]
	}
	return ""
}

// lookups finds the object with both data sources, and checks that they show the update.
func (c trial) lookups() (config string, checks []resource.TestCheckFunc) {
	key, found := cmp.Or(c.name(), c.Key), "data."+c.address()
	if c.List == nil {
		const value = "role_mappings.0.value"
		return fmt.Sprintf("data %q \"subject\" { depends_on = [%s] }\n", c.TypeName(), c.address()),
			[]resource.TestCheckFunc{resource.TestCheckResourceAttrPair(found, value, c.address(), value)}
	}
	checks = []resource.TestCheckFunc{resource.TestCheckResourceAttrPair(found, family.ID, c.address(), family.ID), resource.TestCheckOutput(c.Plural, "true")}
	for name, value := range c.update {
		checks = append(checks, resource.TestCheckResourceAttr(found, name, value))
	}
	return fmt.Sprintf(`
		data %[1]q "subject" {
			%[3]s = %[2]s.%[3]s
			depends_on = [%[2]s]
		}
		data "serviceradar_%[4]s" "all" { depends_on = [%[2]s] }
		output %[4]q { value = contains(data.serviceradar_%[4]s.all.items[*].id, %[2]s.id) }
	`, c.TypeName(), c.address(), key, c.Plural), checks
}

func (c trial) imports(config string) []resource.TestStep {
	unverified := c.moving
	if c.Material != nil {
		unverified = append(unverified, c.Material.Version())
	}
	byID := resource.TestStep{Config: config, ResourceName: c.address(), ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: unverified}
	byID.ImportStateIdFunc = func(state *terraform.State) (string, error) {
		return state.RootModule().Resources[c.address()].Primary.Attributes[cmp.Or(c.Key, family.ID)], nil
	}
	if c.name() == "" {
		return []resource.TestStep{byID}
	}
	byName := byID
	byName.ImportStateIdFunc = func(state *terraform.State) (string, error) {
		return "name:" + state.RootModule().Resources[c.address()].Primary.Attributes[c.name()], nil
	}
	return []resource.TestStep{byID, byName}
}

func (r *run) steps(trials []trial) []resource.TestStep {
	common := `provider "serviceradar" { disable_before_destroy = true }` + "\n"
	if i := slices.IndexFunc(trials, func(c trial) bool { return c.secret }); i >= 0 {
		common += clitest.Secret("test", r.secretBlock(r.supportPrefix()+trials[i].Name)...)
	}
	create, update, rotate := resource.TestStep{Config: common}, resource.TestStep{Config: common}, resource.TestStep{Config: common}
	var checks []resource.TestCheckFunc
	for _, c := range trials {
		changes := slices.Clone(c.nested)
		for name, value := range c.update {
			changes = append(changes, fmt.Sprintf("%s = %q", name, value))
		}
		lookups, found := c.lookups()
		checks = append(checks, found...)
		create.Config += clitest.Block(c.Name, "subject", c.create...)
		update.Config += clitest.Block(c.Name, "subject", slices.Concat(c.create, changes)...) + lookups
		rotate.Config += clitest.Block(c.Name, "subject", slices.Concat(c.create, changes, c.rotate)...)

		inPlace := plancheck.ExpectResourceAction(c.address(), plancheck.ResourceActionUpdate)
		if c.Update != nil {
			update.ConfigPlanChecks.PreApply = append(update.ConfigPlanChecks.PreApply, inPlace)
		}
		if c.rotate != nil {
			rotate.ConfigPlanChecks.PreApply = append(rotate.ConfigPlanChecks.PreApply, inPlace)
			marker := statecheck.CompareValue(compare.ValuesDiffer())
			for _, step := range []*resource.TestStep{&update, &rotate} {
				step.ConfigStateChecks = append(step.ConfigStateChecks, marker.AddStateValue(c.address(), tfjsonpath.New(c.Material.Marker)))
			}
		}
	}
	update.Check = resource.ComposeAggregateTestCheckFunc(checks...)
	steps := []resource.TestStep{create, update}
	if rotate.ConfigStateChecks != nil {
		steps = append(steps, rotate)
	}
	for _, c := range trials {
		steps = append(steps, c.imports(rotate.Config)...)
	}
	return steps
}
