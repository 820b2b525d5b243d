package rules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// jsonObject is a decoded free-form object, whose values can be of any JSON type.
type jsonObject = map[string]any

// fault is a finding at a place such as "match.recovery.always". A key that nothing can satisfy stops the rule only
// in the match itself.
func fault(code findings.Code, place, summary, detail string) findings.Finding {
	argument, _, _ := strings.Cut(place, ".")
	if code.Name == findings.NeverMatches.Name && strings.HasPrefix(place, "match."+recoveryKey) {
		code = findings.NeverResolves
	} else if code.Name == findings.NeverMatches.Name && argument != "match" {
		code = findings.IgnoredKey
	}
	return findings.Finding{Code: code, Path: codec.MonitoringPath(path.Root(argument)), Summary: summary, Detail: detail}
}

// objectIn decodes a JSON argument. Null reads as an empty object.
func objectIn(argument family.Text) (object jsonObject, known bool) {
	err := json.Unmarshal([]byte(cmp.Or(argument.Value(), "{}")), &object)
	return object, err == nil && !argument.IsUnknown()
}

// keyFindings lists the keys and values of an argument that the server does not read as they were meant.
func keyFindings(argument family.Text, schema string) []findings.Finding {
	object, _ := objectIn(argument)
	keys, _ := family.CompileSchema(schema) // generating the reference has compiled each
	return validateKeys(argument.Name(), object, keys)
}

// validateKeys holds an object, and those inside it, against its table of keys. The comment on families.AllKeys says
// which annotation holds which words.
func validateKeys(place string, object jsonObject, keys *jsonschema.Schema) (found []findings.Finding) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		at, key, value := place+"."+name, keys.Properties[name], object[name]
		failure, failed := errors.AsType[*jsonschema.ValidationError](keys.Validate(jsonObject{name: value}))
		switch nested, isObject := value.(jsonObject); {
		case !failed:
		case key == nil:
			names := slices.Sorted(maps.Keys(keys.Properties))
			found = append(found, unread(at, "Unknown key ", keys.Comment, fmt.Sprintf("The nearest key is %q. The keys of %s are %s.",
				nearestKey(name, names), strings.ReplaceAll(keys.Title, "`", ""), strings.Join(names, ", "))))
		case value == nil:
			found = append(found, unread(at, "Null for ", "", "Give it a value, or leave the key out."))
		case isObject && key.AllOf != nil:
			found = append(found, validateKeys(at, nested, key.AllOf[0])...)
		default:
			found = append(found, explainValue(at, name, key, value, failure)...)
		}
	}
	return found
}

// unread is the finding for a key that the server cannot read, and skips unless the contract names another effect.
func unread(at, problem, effect, remedy string) findings.Finding {
	if effect == "" {
		return fault(findings.IgnoredKey, at, problem+at, "ServiceRadar stores the key and skips it. "+remedy)
	}
	return fault(findings.NeverMatches, at, problem+at, effect+" "+remedy)
}

// nearestKey prefers a key that a short form such as "body" or "metric" is the start of.
func nearestKey(name string, names []string) string {
	name = strings.ToLower(name)
	if longer := slices.DeleteFunc(slices.Clone(names), func(key string) bool { return !strings.HasPrefix(key, name) }); len(longer) > 0 {
		names = longer
	}
	return spelling.Nearest(name, names, 1)[0]
}

// explainValue words the failures of a key's value. A wrong type hides the others.
func explainValue(at, name string, key *jsonschema.Schema, value any, failure *jsonschema.ValidationError) (found []findings.Finding) {
	for _, cause := range causes(failure) {
		mismatch, isPattern := cause.(*kind.Pattern)
		_, isLow := cause.(*kind.Minimum)
		switch _, isHigh := cause.(*kind.Maximum); {
		case isPattern && key.Examples != nil:
			code := findings.NeverMatches
			if name == "severity_text" { // an event from elsewhere may have that name
				code = code.AsWarning()
			}
			found = append(found, fault(code, at, fmt.Sprintf("Unknown value %q for %s", mismatch.Got, at),
				cmp.Or(key.Comment, "ServiceRadar skips it.")+" Write one of "+strings.Join(textsIn(key.Examples), ", ")+"."))
		case isLow || isHigh:
			code, effect := findings.IgnoredKey, "No severity has that number."
			if name == severityMin && isHigh || name == severityMax && isLow {
				code, effect = findings.NeverMatches, "No record is within that bound, so it never matches."
			} else if name == severityMin || name == severityMax {
				effect = "Every record is within that bound, so it narrows nothing."
			}
			found = append(found, fault(code, at, "Severity out of range for "+at,
				fmt.Sprintf("%s Write a number from %s to %s. Events count from 0 to 6, and logs from 1 to 24.", effect, key.Minimum.RatString(), key.Maximum.RatString())))
		default:
			return []findings.Finding{unread(at, "Wrong type for ", key.Comment, fmt.Sprintf("Its type is %s, and %s was given.", key.Title, describeValue(value)))}
		}
	}
	return found
}

func causes(failure *jsonschema.ValidationError) (kinds []jsonschema.ErrorKind) {
	if len(failure.Causes) == 0 {
		return []jsonschema.ErrorKind{failure.ErrorKind}
	}
	for _, cause := range failure.Causes {
		kinds = append(kinds, causes(cause)...)
	}
	return kinds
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
