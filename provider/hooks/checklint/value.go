package checklint

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// value is a part of a check, with the path at which a finding about it is reported. Every member of an unknown value
// is unknown, and every member of a null is null.
type value struct {
	path      path.Path
	attribute *family.Attribute
	held      attr.Value
}

// handle is a generated handle, of any type.
type handle interface{ Name() string }

func (v value) null() bool    { return family.Null(v.held) }
func (v value) unknown() bool { return family.Unknown(v.held) }
func (v value) known() bool   { return family.Known(v.held) }

func (v value) get(h handle) value { return v.member(h.Name()) }

// member is null where the object has no such member, so that kinds of node which share a key can share a rule.
func (v value) member(name string) value {
	member := value{path: v.path.AtName(name), held: family.RecordOf(v.held)[name]}
	if v.attribute != nil {
		member.attribute = v.attribute.Member(name)
	}
	if v.unknown() && member.attribute != nil {
		member.held = member.attribute.Unknown()
	}
	return member
}

// items returns the elements of a list or a set. Terraform cannot point into a set, so its elements share its path.
func (v value) items() []value {
	var items []value
	switch held := v.held.(type) {
	case types.List:
		for i, element := range held.Elements() {
			items = append(items, value{v.path.AtListIndex(i), v.attribute.Element, element})
		}
	case types.Set:
		for _, element := range held.Elements() {
			items = append(items, value{v.path, v.attribute.Element, element})
		}
	}
	return items
}

// entries yields the entries of a map, by key.
func (v value) entries() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		held, _ := v.held.(types.Map)
		elements := held.Elements()
		for _, key := range slices.Sorted(maps.Keys(elements)) {
			if !yield(key, value{v.path.AtMapKey(key), v.attribute.Element, elements[key]}) {
				return
			}
		}
	}
}

// sent returns a value as the server decodes it; nil when it is null or unknown.
func (v value) sent() any {
	var decoded any
	if !v.known() || json.Unmarshal(v.attribute.Encode(v.held), &decoded) != nil {
		return nil
	}
	return decoded
}

// text returns a value that is sent as a JSON string; otherwise "".
func (v value) text() string {
	held, _ := v.held.(types.String)
	if !family.Known(held) || !v.attribute.IsOpen() {
		return held.ValueString()
	}
	text, _ := v.sent().(string)
	return text
}

// written returns a string as the configuration has it, whatever it is sent as.
func (v value) written() string {
	held, _ := v.held.(types.String)
	return held.ValueString()
}

func (v value) number() (float64, bool) {
	number, ok := v.sent().(float64)
	return number, ok
}

// eachString visits every known string inside a value.
func (v value) eachString(visit func(value)) {
	v.attribute.Walk(v.path, v.held, func(at path.Path, a *family.Attribute, held attr.Value) {
		if _, isString := held.(types.String); isString && family.Known(held) {
			visit(value{at, a, held})
		}
	})
}

// names are the identifiers that a list declares.
type names struct {
	known    []string
	complete bool
}

func namesIn(list value, key handle) names {
	found := names{complete: !list.unknown()}
	for _, item := range list.items() {
		if name := item.get(key); name.known() {
			found.known = append(found.known, name.text())
		} else if name.unknown() {
			found.complete = false
		}
	}
	return found
}

// lacks reports whether a name is certainly not declared.
func (n names) lacks(name string) bool { return n.complete && !slices.Contains(n.known, name) }
