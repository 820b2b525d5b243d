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

// validateParams holds params against the package's schema. An update only warns: the server's refusal of it loses
// nothing, and an error would stop `terraform destroy`.
func validateParams(c *lifecycle.Change, planned views.PluginPackage) {
	if planned.ConfigSchema().IsNull() || assignmentOf(c.Planned).Params().IsUnknown() || len(c.Forcing) > 0 && c.Updates() {
		return
	}
	schema := schemaOf(planned)
	params := schema.completed(paramsOf(c.Planned))
	schema.eachUnknownKey(params, func(place, hint string) {
		c.Diags.AddAttributeWarning(assignment.Params().At(), fmt.Sprintf("Unknown parameter %q", place), fmt.Sprintf(
			"Version %s of %s does not describe it, so the plugin may ignore it.%s", planned.Version().Value(), planned.PluginID().Value(), hint))
	})
	if assignmentOf(c.Config).ParamsWo().IsUnknown() {
		return
	}
	secrets := secret.Keys(c)
	if c.Updates() {
		secrets = slices.AppendSeq(secrets, maps.Keys(family.Members(c.Prior.Text(c.Family.Material.Marker))))
	}
	for _, key := range secrets {
		params[key] = c.Family.Material.ReferencePrefix
	}
	report := c.Diags.AddAttributeWarning
	if c.Creates() {
		report = c.Diags.AddAttributeError
	}
	if problems := schemaProblems(enforcedSchema(planned), params, secrets); len(problems) > 0 {
		report(assignment.Params().At(), fmt.Sprintf("Invalid params for version %s of %s", planned.Version().Value(), planned.PluginID().Value()),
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

// enforcedSchema is a package's schema as the server validates by it: without $schema, and the required keys that it waives.
func enforcedSchema(p views.PluginPackage) string {
	schema, members := schemaOf(p), family.Members(p.ConfigSchema().Raw().ValueString())
	delete(members, "$schema")
	members["required"] = json.RawMessage(family.Document(slices.DeleteFunc(append([]string{}, schema.Required...), func(key string) bool {
		property := schema.Properties[key]
		return property.Materialized || property.Hidden && isBlank(parse(property.Default))
	})))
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

func sureProblems(failure *jsonschema.ValidationError, secrets []string) (problems []string) {
	_, isFormat := failure.ErrorKind.(*kind.Format)
	if at := failure.InstanceLocation; isFormat || len(at) > 0 && slices.Contains(secrets, at[0]) {
		return nil
	}
	if len(failure.Causes) == 0 {
		return []string{failure.Error()}
	}
	for _, cause := range failure.Causes {
		found := sureProblems(cause, secrets)
		switch failure.ErrorKind.(type) {
		case *kind.AnyOf, *kind.OneOf:
			if found == nil {
				return nil // this alternative may hold
			}
		}
		problems = append(problems, found...)
	}
	return problems
}
