package findings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// keyReview collects the findings of one of a rule's free-form arguments, such as match.
type keyReview struct {
	argument monitoring.Path
	found    []*keyFinding
}

// keyFinding is a finding with the key that it is about. Its own Path is the argument, since that is one string to Terraform.
type keyFinding struct {
	Finding
	key monitoring.Path
}

// keyedObject is an object inside a free-form argument, or the argument itself.
type keyedObject struct {
	at      monitoring.Path
	members monitoring.Object
	// keys lists what the server reads. The comment on families.AllKeys says which annotation holds which words.
	keys *jsonschema.Schema
	// unsatisfiable is the code for a key that nothing can satisfy. That stops the rule only in the match itself.
	unsatisfiable Code
}

func newKeyedObject(at monitoring.Path, members monitoring.Object, schema string, unsatisfiable Code) keyedObject {
	keys, _ := family.CompileSchema(schema) // generating the reference has compiled each
	return keyedObject{at: at, members: members, keys: keys, unsatisfiable: unsatisfiable}
}

// inner returns a member that is an object with its own table of keys.
func (o keyedObject) inner(name string) (inner keyedObject, found bool) {
	members, isObject := o.members[name].(monitoring.Object)
	key := o.keys.Properties[name]
	if !isObject || key == nil || key.AllOf == nil {
		return keyedObject{}, false
	}
	inner = keyedObject{at: o.at.Member(name), members: members, keys: key.AllOf[0], unsatisfiable: o.unsatisfiable}
	if name == paging.RecoveryKey {
		inner.unsatisfiable = NeverResolves
	}
	return inner, true
}

func (o keyedObject) names() []string { return slices.Sorted(maps.Keys(o.members)) }

// unreadKeys lists the keys and values of an argument that the server does not read as they were meant.
func unreadKeys(place monitoring.Place, members monitoring.Object, schema string) []Finding {
	review := keyReview{argument: place.At}
	review.checkKeys(newKeyedObject(place.At, members, schema, IgnoredKey))
	return review.findings()
}

func (r *keyReview) add(code Code, key monitoring.Path, summary, detail string) {
	r.found = append(r.found, &keyFinding{Finding: Finding{Code: code, Path: r.argument, Summary: summary, Detail: detail}, key: key})
}

func (r *keyReview) findings() []Finding {
	var all []Finding
	for _, f := range r.found {
		all = append(all, f.Finding)
	}
	return all
}

// skipped returns the first finding which says that the server goes on without the key, or without one inside it.
func (r *keyReview) skipped(key monitoring.Path) *keyFinding {
	for _, f := range r.found {
		if f.Code == IgnoredKey && f.key.IsWithin(key) {
			return f
		}
	}
	return nil
}

// checkKeys holds an object, and those inside it, against its table of keys.
func (r *keyReview) checkKeys(object keyedObject) {
	for _, name := range object.names() {
		value := object.members[name]
		failure, failed := errors.AsType[*jsonschema.ValidationError](object.keys.Validate(monitoring.Object{name: value}))
		if !failed {
			continue
		}
		inner, hasKeys := object.inner(name)
		switch {
		case object.keys.Properties[name] == nil:
			known := slices.Sorted(maps.Keys(object.keys.Properties))
			remedy := fmt.Sprintf("The nearest key is %q. The keys of %s are %s.",
				nearestKey(name, known), strings.ReplaceAll(object.keys.Title, "`", ""), strings.Join(known, ", "))
			r.addUnread(object, name, "Unknown key ", object.keys.Comment, remedy)
		case value == nil:
			r.addUnread(object, name, "Null for ", "", "Give it a value, or leave the key out.")
		case hasKeys:
			r.checkKeys(inner)
		default:
			r.explainValue(object, name, leafErrors(failure))
		}
	}
}

// addUnread reports a key that the server cannot read, and skips unless the contract names another effect.
func (r *keyReview) addUnread(object keyedObject, name, problem, effect, remedy string) {
	at := object.at.Member(name)
	code := object.unsatisfiable
	if effect == "" {
		code = IgnoredKey
		effect = "ServiceRadar stores the key and skips it."
	}
	r.add(code, at, problem+at.String(), effect+" "+remedy)
}

// nearestKey prefers a key that a short form such as "body" or "metric" is the start of.
func nearestKey(name string, known []string) string {
	name = strings.ToLower(name)
	longer := slices.DeleteFunc(slices.Clone(known), func(key string) bool { return !strings.HasPrefix(key, name) })
	if len(longer) > 0 {
		known = longer
	}
	return spelling.Nearest(name, known, 1)[0]
}

func leafErrors(failure *jsonschema.ValidationError) []jsonschema.ErrorKind {
	if len(failure.Causes) == 0 {
		return []jsonschema.ErrorKind{failure.ErrorKind}
	}
	var kinds []jsonschema.ErrorKind
	for _, cause := range failure.Causes {
		kinds = append(kinds, leafErrors(cause)...)
	}
	return kinds
}

// explainValue words the failures of a key's value. A wrong type hides the others.
func (r *keyReview) explainValue(object keyedObject, name string, failures []jsonschema.ErrorKind) {
	key := object.keys.Properties[name]
	if slices.ContainsFunc(failures, func(failure jsonschema.ErrorKind) bool { return isWrongType(key, failure) }) {
		remedy := fmt.Sprintf("Its type is %s, and %s was given.", key.Title, describeJSONType(object.members[name]))
		r.addUnread(object, name, "Wrong type for ", key.Comment, remedy)
		return
	}
	for _, failure := range failures {
		switch failure := failure.(type) {
		case *kind.Pattern:
			r.addUnknownWord(object, name, failure.Got)
		case *kind.Minimum:
			r.addSeverityOutOfRange(object, name, name == paging.SeverityMaxKey)
		case *kind.Maximum:
			r.addSeverityOutOfRange(object, name, name == paging.SeverityMinKey)
		}
	}
}

// isWrongType counts a pattern that has no examples, which spells a type such as a number in text.
func isWrongType(key *jsonschema.Schema, failure jsonschema.ErrorKind) bool {
	switch failure.(type) {
	case *kind.Minimum, *kind.Maximum:
		return false
	case *kind.Pattern:
		return key.Examples == nil
	}
	return true
}

func (r *keyReview) addUnknownWord(object keyedObject, name, word string) {
	at := object.at.Member(name)
	key := object.keys.Properties[name]
	code := object.unsatisfiable
	if name == paging.SeverityTextKey { // an event from elsewhere may have that name
		code = code.AsWarning()
	}
	r.add(code, at, fmt.Sprintf("Unknown value %q for %s", word, at),
		cmp.Or(key.Comment, "ServiceRadar skips it.")+" Write one of "+strings.Join(monitoring.TextsIn(key.Examples), ", ")+".")
}

func (r *keyReview) addSeverityOutOfRange(object keyedObject, name string, excludesAll bool) {
	code := IgnoredKey
	effect := "No severity has that number."
	if excludesAll {
		code = object.unsatisfiable
		effect = "No record is within that bound, so it never matches."
	} else if name == paging.SeverityMinKey || name == paging.SeverityMaxKey {
		effect = "Every record is within that bound, so it narrows nothing."
	}
	at := object.at.Member(name)
	key := object.keys.Properties[name]
	r.add(code, at, "Severity out of range for "+at.String(),
		fmt.Sprintf("%s Write a number from %s to %s. Events count from 0 to 6, and logs from 1 to 24.",
			effect, key.Minimum.RatString(), key.Maximum.RatString()))
}

// describeJSONType does not quote the value, which may come from a sensitive variable.
func describeJSONType(value monitoring.JSON) string {
	switch value := value.(type) {
	case bool:
		return "a boolean"
	case float64:
		return "a number"
	case string:
		return "a string"
	case []monitoring.JSON:
		if len(value) == 0 {
			return "an empty array"
		}
		if len(monitoring.TextsIn(value)) < len(value) {
			return "an array with something other than strings"
		}
		return "an array"
	}
	return "an object"
}
