package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

// validateParams checks params against the package's schema. An update only warns: the server's refusal of it loses
// nothing, and an error would stop `terraform destroy`.
func validateParams(c *lifecycle.Change, planned views.PluginPackage) {
	becomesReplacement := c.Updates() && len(c.Forcing) > 0 // its create is reviewed by itself
	if planned.ConfigSchema().IsNull() || assignmentOf(c.Planned).Params().IsUnknown() || becomesReplacement {
		return
	}
	release := fmt.Sprintf("%s of %s", planned.Version().Value(), planned.PluginID().Value())
	schema := schemaOf(planned)
	params := schema.completed(paramsOf(c.Planned))
	schema.eachUnknownKey(params, func(place, hint string) {
		c.Diags.AddAttributeWarning(assignment.Params().At(), fmt.Sprintf("Unknown parameter %q", place),
			"Version "+release+" does not describe it, so the plugin may ignore it."+hint)
	})
	if assignmentOf(c.Config).ParamsWo().IsUnknown() {
		return
	}
	secrets := secret.Keys(c)
	if c.Updates() {
		stored := family.Members(c.Prior.Text(c.Family.Material.Marker))
		secrets = slices.AppendSeq(secrets, maps.Keys(stored))
	}
	for _, key := range secrets {
		params[key] = c.Family.Material.ReferencePrefix
	}
	report := c.Diags.AddAttributeWarning
	if c.Creates() {
		report = c.Diags.AddAttributeError
	}
	problems := schemaProblems(enforcedSchema(planned), params, secrets)
	if len(problems) > 0 {
		report(assignment.Params().At(), "Invalid params for version "+release,
			"ServiceRadar would refuse them. Nothing was changed. Correct these, and plan again:\n\n"+strings.Join(problems, "\n"))
	}
}

// eachUnknownKey reports the keys of params, at any depth, that the schema lacks where it describes others.
func (s paramSchema) eachUnknownKey(params jsonObject, report func(place, hint string)) {
	for _, p := range s.flattened(params) {
		members, _ := p.value.(jsonObject)
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if _, known := p.Properties[key]; !known && len(p.Properties) > 0 {
				report(placeOf(p.place, key), spelling.DidYouMean(key, slices.Collect(maps.Keys(p.Properties))))
			}
		}
	}
}

// enforcedSchema returns a package's schema as the server validates by it: without $schema, and without the required
// keys that the server waives.
func enforcedSchema(p views.PluginPackage) string {
	schema := schemaOf(p)
	required := []string{}
	for _, key := range schema.Required {
		property := schema.Properties[key]
		hiddenWithoutDefault := property.Hidden && isBlank(parse(property.Default))
		if !property.Materialized && !hiddenWithoutDefault {
			required = append(required, key)
		}
	}
	members := family.Members(p.ConfigSchema().Raw().ValueString())
	delete(members, "$schema")
	members["required"] = json.RawMessage(family.Document(required))
	return family.Document(members)
}

// schemaProblems lists only sure failures: none for a schema that does not compile, a format, or a secret's value.
func schemaProblems(schema string, params jsonObject, secrets []string) []string {
	compiled, err := family.CompileSchema(schema)
	if err != nil {
		return nil
	}
	if failure, failed := errors.AsType[*jsonschema.ValidationError](compiled.Validate(params)); failed {
		return slices.Sorted(slices.Values(sureProblems(failure, secrets)))
	}
	return nil
}

func sureProblems(failure *jsonschema.ValidationError, secrets []string) []string {
	_, isFormat := failure.ErrorKind.(*kind.Format)
	at := failure.InstanceLocation
	inSecret := len(at) > 0 && slices.Contains(secrets, at[0])
	if isFormat || inSecret {
		return nil
	}
	if len(failure.Causes) == 0 {
		return []string{failure.Error()}
	}
	var problems []string
	for _, cause := range failure.Causes {
		found := sureProblems(cause, secrets)
		if found == nil && hasAlternatives(failure) {
			return nil // this alternative may hold
		}
		problems = append(problems, found...)
	}
	return problems
}

func hasAlternatives(failure *jsonschema.ValidationError) bool {
	switch failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		return true
	}
	return false
}
