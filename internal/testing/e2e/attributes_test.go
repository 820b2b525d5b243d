package e2e

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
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
		if a.Replaces {
			changed[name] = set[name]
		}
		switch {
		case a.Mode == family.Required || a.Replaces || f.Material != nil && name == f.Material.Name:
			unset[name], afterUnset[name] = changed[name], changed[name]
		case a.Mode == family.LeftAlone:
			afterUnset[name] = changed[name]
		default:
			afterUnset[name] = plain(a, a.Default)
		}
	}

	address := f.TypeName() + ".test"
	step := func(arguments, want emulator.Object, action plancheck.ResourceActionType) resource.TestStep {
		return resource.TestStep{
			Config:           block(f, arguments),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}},
			Check:            resource.ComposeTestCheckFunc(clitest.OnServer(server, clitest.Collection(f), address, onTheWire(f, want)), inState(f, address, want)),
		}
	}
	importStep := resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true}
	if f.Material != nil {
		importStep.ImportStateVerifyIgnore = []string{f.Material.Version()}
	}
	lookups := fmt.Sprintf(`
		data %[1]q "by_id" { id = %[2]s.id }
		data %[1]q "by_name" { %[3]s = %[2]s.%[3]s }
		data "serviceradar_%[4]s" "all" { depends_on = [%[2]s] }
		output "listed" { value = contains(data.serviceradar_%[4]s.all.items, data.%[1]s.by_id) }`, f.TypeName(), address, f.FindBy[0], f.Plural)
	clitest.Steps(t, server,
		step(set, set, plancheck.ResourceActionCreate),
		importStep,
		step(changed, changed, plancheck.ResourceActionUpdate),
		resource.TestStep{Config: block(f, changed) + lookups, Check: resource.ComposeTestCheckFunc(
			inState(f, "data."+f.TypeName()+".by_id", changed),
			resource.TestCheckResourceAttrPair("data."+f.TypeName()+".by_name", "id", address, "id"),
			resource.TestCheckOutput("listed", "true"),
		)},
		step(unset, afterUnset, plancheck.ResourceActionUpdate),
		importStep,
	)
	for _, left := range server.Objects(clitest.Collection(f)) {
		if left["system"] != true {
			t.Errorf("destroy left %v", left)
		}
	}
}

// samples returns two valid values, the second of which is not the default.
func samples(t *testing.T, server *emulator.Server, f *family.Family, a *family.Attribute) (first, second any) {
	limits := a.Limits
	switch {
	case a.References != "":
		insert := func(n string) string {
			return server.Insert(emulator.Secrets, emulator.Object{"name": a.Name + n, "provider": "awx", "auth_method": "bearer_token"})
		}
		return insert("1"), insert("2")
	case a.Name == "plugin_package_id":
		return packageID(t, server, "1.1.0"), nil
	case f.Material != nil && a.Name == f.Material.Name:
		// Every default is overridden, so that the server's object can be compared whole.
		return emulator.Object{"url": "https://a.example.com", "retries": 1, "verify_tls": false}, emulator.Object{"url": "https://b.example.com", "retries": 2, "verify_tls": false}
	case a.IsJSON():
		return emulator.Object{"always": true}, emulator.Object{"ratio": 0.5, "nested": emulator.Object{"list": []int{1, 2}}}
	case len(limits.Enum) > 0:
		other := slices.IndexFunc(limits.Enum, func(value string) bool { return value != plain(a, a.Default) })
		return limits.Enum[(other+1)%len(limits.Enum)], limits.Enum[other]
	case limits.Format == family.FormatCertificates:
		return strings.TrimSpace(clitest.Certificate(t, time.Hour)), strings.TrimSpace(clitest.Certificate(t, time.Hour))
	}
	least := 1.0
	if limits.Minimum != nil {
		least = math.Max(least, *limits.Minimum)
	}
	switch a.Type {
	case types.BoolType:
		return plain(a, a.Default) == true, plain(a, a.Default) != true
	case types.Int64Type, types.Float64Type:
		if example, ok := a.Example.(types.Int64); ok {
			return example.ValueInt64(), 4 * example.ValueInt64()
		}
		return least, least + 1
	case types.StringType:
		text := "sample"
		if example, ok := a.Example.(types.String); ok {
			text = example.ValueString()
		}
		return text, text[:len(text)-1] + "0"
	}
	if example, ok := plain(a, a.Example).([]any); ok {
		return example[:1], example[1:]
	}
	if a.Type.(attr.TypeWithElementType).ElementType() == types.StringType {
		return []string{"a", "b"}, []string{"c"}
	}
	return []float64{least, least + 1}, []float64{least + 2}
}

func packageID(t *testing.T, server *emulator.Server, version string) string {
	t.Helper()
	for _, found := range server.Objects(emulator.PluginPackages) {
		if found.Text("version") == version {
			return found.Text("id")
		}
	}
	t.Fatalf("the emulator has no package of version %s", version)
	return ""
}

// plain turns a framework value into what encodes to the same JSON.
func plain(a *family.Attribute, value attr.Value) any {
	switch v := value.(type) {
	case types.String:
		if a.IsJSON() {
			return family.Members(v.ValueString())
		}
		return v.ValueString()
	case types.Int64:
		return v.ValueInt64()
	case types.Float64:
		return v.ValueFloat64()
	case types.Bool:
		return v.ValueBool()
	case interface{ Elements() []attr.Value }:
		elements := []any{}
		for _, element := range v.Elements() {
			elements = append(elements, plain(a, element))
		}
		return elements
	}
	return nil
}

// block relies on JSON being valid HCL.
func block(f *family.Family, arguments emulator.Object) string {
	var lines []string
	for name, value := range arguments {
		expression := family.Document(value)
		if f.Attribute(name).IsJSON() {
			expression = "jsonencode(" + expression + ")"
		}
		lines = append(lines, name+" = "+expression)
	}
	if f.Rotate != nil {
		lines = append(lines, `values_wo = { api_token = "material" }`, "values_version = 1")
	}
	return clitest.Block(f.Name, "test", lines...)
}

func onTheWire(f *family.Family, values emulator.Object) emulator.Object {
	fields := emulator.Object{}
	for name, value := range values {
		if a := f.Attribute(name); !a.Unreported {
			fields[a.Field] = value
		}
	}
	return fields
}

func inState(f *family.Family, address string, want emulator.Object) resource.TestCheckFunc {
	var checks []resource.TestCheckFunc
	for _, name := range slices.Sorted(maps.Keys(want)) {
		switch document := family.Document(want[name]); {
		case want[name] == nil:
			checks = append(checks, resource.TestCheckNoResourceAttr(address, name))
		case document[0] == '[':
			checks = append(checks, resource.TestCheckResourceAttr(address, name+".#", fmt.Sprint(len(strings.FieldsFunc(document, func(c rune) bool { return strings.ContainsRune("[,]", c) })))))
		case f.Attribute(name).IsJSON():
			checks = append(checks, resource.TestCheckResourceAttr(address, name, document))
		default:
			checks = append(checks, resource.TestCheckResourceAttr(address, name, fmt.Sprint(want[name])))
		}
	}
	return resource.ComposeTestCheckFunc(checks...)
}
