package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// jsonObject is a decoded free-form object, whose values can be of any JSON type.
type jsonObject = map[string]any

// ruleFinding is one mistake in a rule.
type ruleFinding struct {
	problem, effect, remedy string
	// skippedKey is set when the server goes on as if that key were absent.
	skippedKey string
}

// writesRule reports a plan that creates or changes a rule. One that is only imported or refreshed draws no warning.
func writesRule(c *lifecycle.Change) bool { return c.Creates() || c.Updates() && len(c.Changed) > 0 }

// warnOfRule names the rule in each summary, since Terraform folds warnings whose summaries are equal.
func warnOfRule(c *lifecycle.Change, at path.Path, findings ...ruleFinding) {
	for _, f := range findings {
		c.Diags.AddAttributeWarning(at, f.problem+" in "+c.Subject(c.Planned), f.effect+" "+f.remedy)
	}
}

// plannedObject decodes a JSON argument. Null reads as an empty object.
func plannedObject(c *lifecycle.Change, argument family.Handle[types.String]) (object jsonObject, known bool) {
	value := argument.Canonical(c.Planned)
	if value.IsUnknown() {
		return nil, false
	}
	err := json.Unmarshal([]byte(cmp.Or(value.ValueString(), "{}")), &object)
	return object, err == nil
}

// reviewKeys warns of the keys and values of an argument that the server does not read as they were meant.
func reviewKeys(c *lifecycle.Change, argument family.Handle[types.String], keys *family.Keys) jsonObject {
	object, _ := plannedObject(c, argument)
	warnOfRule(c, argument.Path(), checkKeys(argument.Name(), object, keys)...)
	return object
}

// checkKeys compares an object, and those inside it, with the contract.
func checkKeys(place string, object jsonObject, keys *family.Keys) (findings []ruleFinding) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		at, key, value := place+"."+name, keys.Find(name), object[name]
		var finding ruleFinding
		switch {
		case key == nil:
			finding = ruleFinding{problem: "Unknown key " + at, effect: keys.Otherwise, remedy: fmt.Sprintf("The nearest key is %q. The keys of %s are %s.",
				nearestKey(name, keys), strings.ReplaceAll(keys.Title, "`", ""), strings.Join(keys.Names(), ", "))}
		case len(key.Types) == 0:
			continue
		case value == nil:
			finding = ruleFinding{problem: "Null for " + at, remedy: "Give it a value, or leave the key out."}
		case !hasType(key, value):
			finding = ruleFinding{problem: "Wrong type for " + at, effect: key.Otherwise,
				remedy: fmt.Sprintf("Its type is %s, and %s was given.", strings.Join(key.Types, " or "), describeValue(value))}
		default:
			findings = append(findings, checkValue(at, name, key, value)...)
			continue
		}
		if finding.effect == "" {
			finding.effect, finding.skippedKey = "ServiceRadar stores the key and skips it.", at
		}
		findings = append(findings, finding)
	}
	return findings
}

// nearestKey prefers a key that a short form such as "body" or "metric" is the start of.
func nearestKey(name string, keys *family.Keys) string {
	name = strings.ToLower(name)
	candidates := slices.DeleteFunc(keys.Names(), func(key string) bool { return !strings.HasPrefix(key, name) })
	if len(candidates) == 0 {
		candidates = keys.Names()
	}
	return spelling.Nearest(name, candidates, 1)[0]
}

func hasType(key *family.Key, value any) bool {
	takes := func(name string) bool { return slices.Contains(key.Types, name) }
	switch value := value.(type) {
	case bool:
		return takes("boolean")
	case float64:
		return takes("number") || takes("integer") && value == math.Trunc(value)
	case string:
		number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		return takes("string") || key.NumericText && err == nil && hasType(key, number)
	case []any:
		return takes("array") || takes(family.ArrayOfStrings) && len(value) > 0 && len(textsIn(value)) == len(value)
	default:
		return takes("object")
	}
}

// describeValue does not quote the value, which may come from a sensitive variable.
func describeValue(value any) string {
	switch value := value.(type) {
	case bool:
		return "a boolean"
	case float64:
		return "a number"
	case string:
		return "a string"
	case []any:
		if len(value) == 0 {
			return "an empty array"
		} else if len(textsIn(value)) < len(value) {
			return "an array with something other than strings"
		}
		return "an array"
	default:
		return "an object"
	}
}

// textsIn returns a string, or the strings of an array.
func textsIn(value any) (texts []string) {
	elements, isArray := value.([]any)
	if !isArray {
		elements = []any{value}
	}
	for _, element := range elements {
		if text, isText := element.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// checkValue checks a value of the right type.
func checkValue(at, name string, key *family.Key, value any) (findings []ruleFinding) {
	if object, isObject := value.(jsonObject); isObject && key.Members != nil {
		return checkKeys(at, object, key.Members)
	}
	if number, isNumber := value.(float64); isNumber && key.Min != nil && key.Max != nil && (number < *key.Min || number > *key.Max) {
		effect := "No severity has that number."
		switch {
		case name == severityMin && number > *key.Max, name == severityMax && number < *key.Min:
			effect = "No record is within that bound, so it never matches."
		case name == severityMin, name == severityMax:
			effect = "Every record is within that bound, so it narrows nothing."
		}
		return []ruleFinding{{problem: "Severity out of range for " + at, effect: effect,
			remedy: fmt.Sprintf("Write a number from %v to %v. Events count from 0 to 6, and logs from 1 to 24.", *key.Min, *key.Max)}}
	}
	for _, text := range textsIn(value) {
		if len(key.Enum) > 0 && !slices.ContainsFunc(slices.Concat(key.Enum, key.Also), func(known string) bool { return strings.EqualFold(known, text) }) {
			findings = append(findings, ruleFinding{problem: fmt.Sprintf("Unknown value %q for %s", text, at),
				effect: cmp.Or(key.Otherwise, "ServiceRadar skips it."), remedy: "Write one of " + strings.Join(key.Enum, ", ") + "."})
		}
	}
	return findings
}
