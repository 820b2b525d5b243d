package surface

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// addTree adds what a family's attributes say at every depth, and no schema shows.
func (t Type) addTree(prefix string, attributes []family.Attribute) {
	for _, described := range attributes {
		path := prefix + described.Name
		a, found := t.Attributes[path]
		if !found {
			continue // a member of a plain object is a part of that object's type
		}
		object := &described
		if described.Element != nil {
			object = described.Element
		}
		a.Replaces = described.Replaces
		a.Variant = described.Variant
		a.Union = object.Tag != ""
		if a.Optional {
			a.LeftOut = described.Mode
		}
		if condition := described.ShownWhen; condition != nil {
			a.ShownWhen = fmt.Sprint(condition.Attribute, " ", condition.Prefix, condition.OneOf)
		}
		if described.Mode == family.Defaulted && len(object.Fields) > 0 {
			a.Default = string(described.Encode(ownDefault(&described)))
		}
		t.Attributes[path] = a
		t.addTree(path+".", object.Fields)
	}
}

// ownDefault leaves out of an object's default what its members' defaults say, so that a new member does not change it.
func ownDefault(a *family.Attribute) attr.Value {
	members := family.RecordOf(a.Default)
	if members == nil {
		return a.Default
	}
	maps.DeleteFunc(members, func(name string, value attr.Value) bool { return value.Equal(a.Member(name).Default) })
	return a.Object(members)
}
