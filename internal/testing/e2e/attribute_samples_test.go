package e2e

import (
	"crypto/rand"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// samples returns two valid values in Terraform's shape, the second of which is not the default. Each sets every member.
func samples(t *testing.T, server *emulator.Server, f *family.Family, a *family.Attribute) (first, second any) {
	if first, second = checkSamples(t, server, a); first != nil {
		return first, second
	}
	limits := a.Limits
	switch {
	case a.Name == "role_mappings":
		// The members' rules depend on the source, and only a claim's mapping may have them all.
		group := emulator.Object{"source": "groups", "value": "operators", "role": "operator"}
		claim, _ := objectSamples(t, server, f, a.Element)
		claim["source"] = "claim"
		return []any{claim, group}, []any{group, emulator.Object{"source": "email", "value": "a@example.com", "role": "admin"}, claim}
	case a.Name == "match_expression":
		return object{"alert.metadata.team": "shop"}, object{"not": object{"field": "alert.metric_value", "in": []any{0.5, nil}}}
	case a.Name == "schedule_id":
		insert := func() string { // the emulator knows the schedules that a route was given in the UI
			id := uuid.NewString()
			server.Edit(emulator.Routes, server.AddRoute(catalog.ParkedPrefix+id, object{"not": object{}}), object{"schedule_id": id})
			return id
		}
		return insert(), insert()
	case a.Name == "escalation_policy_id":
		return server.Insert(emulator.Policies, object{"name": rand.Text()}), server.Insert(emulator.Policies, object{"name": rand.Text()})
	case a.References == families.RoleProfile.Name:
		insert := func() string {
			return server.Insert(emulator.RoleProfiles, emulator.Object{"name": rand.Text(), "permissions": []string{}})
		}
		return insert(), insert()
	case a.References != "":
		insert := func() string {
			return server.Insert(emulator.Secrets, emulator.Object{"name": rand.Text(), "provider": "awx", "auth_method": "bearer_token"})
		}
		return insert(), insert()
	case a.Name == "plugin_package_id":
		return packageID(t, server, "1.1.0"), nil
	case f.Material != nil && a.Name == f.Material.Name:
		// Every default is overridden, so that the server's object can be compared whole.
		return emulator.Object{"url": "https://a.example.com", "retries": 1, "verify_tls": false}, emulator.Object{"url": "https://b.example.com", "retries": 2, "verify_tls": false}
	case len(a.Fields) > 0:
		return objectSamples(t, server, f, a)
	case a.Element != nil && a.Example == nil:
		first, second = samples(t, server, f, a.Element)
		if _, isMap := a.Type.(types.MapType); isMap {
			return emulator.Object{"a": first, "b": second}, emulator.Object{"b": first}
		}
		return []any{first, second}, []any{second}
	case a.Element != nil:
		example := plain(a, a.Example).([]any)
		return example[:1], example[1:]
	case a.IsOpen() && !slices.Contains(limits.Accepts, family.JSONBoolean):
		return 7, 8
	case a.IsOpen():
		return 7, false
	case a.IsJSON():
		return emulator.Object{"always": true}, emulator.Object{"ratio": 0.5, "nested": emulator.Object{"list": []int{1, 2}}}
	case limits.Format == family.FormatUUID:
		return uuid.NewString(), uuid.NewString()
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
		if a.Type == types.Float64Type {
			return least + 0.1, least + 1.1
		}
		return least, least + 1
	}
	text := "sample"
	if example, ok := a.Example.(types.String); ok {
		text = example.ValueString()
	}
	return text, text[:len(text)-1] + "0"
}

// objectSamples gives a union its first variant, and then its last.
func objectSamples(t *testing.T, server *emulator.Server, f *family.Family, a *family.Attribute) (first, second emulator.Object) {
	first, second = emulator.Object{}, emulator.Object{}
	var variants []string
	for i := range a.Fields {
		member := &a.Fields[i]
		if member.Mode != family.Computed {
			first[member.Name], second[member.Name] = samples(t, server, f, member)
		}
		if member.Variant {
			variants = append(variants, member.Name)
		}
	}
	for i := 1; i < len(variants); i++ {
		delete(first, variants[i])
		delete(second, variants[i-1])
	}
	return first, second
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
			elements = append(elements, plain(a.Element, element))
		}
		return elements
	case types.Map:
		entries := emulator.Object{}
		for key, element := range v.Elements() {
			entries[key] = plain(a.Element, element)
		}
		return entries
	case types.Object:
		members := emulator.Object{}
		for name, member := range v.Attributes() {
			if !member.IsNull() {
				members[name] = plain(a.Member(name), member)
			}
		}
		return members
	}
	return nil
}

// child is the attribute of an object's member or of a map's entry.
func child(a *family.Attribute, name string) *family.Attribute {
	if a.Element != nil {
		return a.Element
	}
	return a.Member(name)
}

func block(f *family.Family, arguments emulator.Object) string {
	var lines []string
	for name, value := range arguments {
		lines = append(lines, name+" = "+expression(f.Attribute(name), value))
	}
	if f.Rotate != nil {
		lines = append(lines, `values_wo = { api_token = "material" }`, "values_version = 1")
	}
	if _, hasFindings := hooks.New()[f].(hooks.OnReview); hasFindings {
		lines = append(lines, `accepted_findings = ["*"]`) // samples and defaults make nothing that works
	}
	for _, first := range f.FirstSecrets {
		lines = append(lines, first.Field+`_wo = "a first password"`)
	}
	return clitest.Block(f.Name, "test", lines...)
}

// expression relies on JSON being valid HCL.
func expression(a *family.Attribute, value any) string {
	if a.IsJSON() {
		return "jsonencode(" + family.Document(value) + ")"
	}
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			parts = append(parts, expression(a.Element, element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case emulator.Object:
		for name, member := range value {
			parts = append(parts, fmt.Sprintf("%q = %s", name, expression(child(a, name), member)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return family.Document(value)
}

func onTheWire(f *family.Family, values emulator.Object) emulator.Object {
	fields := emulator.Object{}
	for name, value := range values {
		if a := f.Attribute(name); f == families.User && name == f.Switch {
			fields["status"] = map[any]string{true: "active", false: "inactive"}[value]
		} else if !a.Unreported {
			fields[a.Field] = wireValue(a, value)
		}
	}
	return fields
}

// wireValue is written apart from the provider's own encoding, so that each checks the other.
func wireValue(a *family.Attribute, value any) any {
	if a.IsJSON() {
		return value
	}
	switch value := value.(type) {
	case []any:
		elements := []any{}
		for _, element := range value {
			elements = append(elements, wireValue(a.Element, element))
		}
		return elements
	case emulator.Object:
		fields := emulator.Object{}
		for name, held := range value {
			member := child(a, name)
			if member.Variant {
				fields[a.Tag] = member.Field
			}
			switch wire := wireValue(member, held); {
			case a.Element != nil:
				fields[name] = wire
			case member.Content != "":
				fields[member.Content] = wire
			case member.Variant:
				maps.Copy(fields, wire.(emulator.Object))
			default:
				fields[member.Field] = wire
			}
		}
		return fields
	}
	return value
}

func inState(f *family.Family, address string, want emulator.Object) resource.TestCheckFunc {
	var checks []resource.TestCheckFunc
	for _, name := range slices.Sorted(maps.Keys(want)) {
		checks = append(checks, stateChecks(f.Attribute(name), address, name, want[name])...)
	}
	return resource.ComposeTestCheckFunc(checks...)
}

func stateChecks(a *family.Attribute, address, path string, want any) (checks []resource.TestCheckFunc) {
	if a.IsJSON() && want != nil {
		want = family.Document(want)
	}
	switch want := want.(type) {
	case nil:
		return append(checks, resource.TestCheckNoResourceAttr(address, path))
	case []any:
		if _, isList := a.Type.(types.ListType); isList {
			for i, element := range want {
				checks = append(checks, stateChecks(a.Element, address, fmt.Sprint(path, ".", i), element)...)
			}
		}
		return append(checks, resource.TestCheckResourceAttr(address, path+".#", fmt.Sprint(len(want))))
	case emulator.Object:
		for name, member := range want {
			checks = append(checks, stateChecks(child(a, name), address, path+"."+name, member)...)
		}
		if a.Element != nil {
			checks = append(checks, resource.TestCheckResourceAttr(address, path+".%", fmt.Sprint(len(want))))
		}
		return checks
	}
	return append(checks, resource.TestCheckResourceAttr(address, path, fmt.Sprint(want)))
}
