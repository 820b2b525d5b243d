package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// serverDefault is what the server takes a defaulted attribute to be when it holds no value for it.
func (a *Attribute) serverDefault() attr.Value {
	if a.ServerDefault != nil {
		return a.ServerDefault
	}
	return a.Default
}

// hasContractDefault reports a default that is the server's own, and so need not be sent.
func (a *Attribute) hasContractDefault() bool { return a.Mode == Defaulted && a.ServerDefault == nil }

// IsContractDefault reports a value that the server would choose if it were left out. A server that predates the
// attribute acts as if it had that value.
func (a *Attribute) IsContractDefault(value attr.Value) bool {
	return a.hasContractDefault() && a.Same(a.Default, value)
}

// orContractDefault gives a nested member that is left out the value that the server takes it for.
func (a *Attribute) orContractDefault(value attr.Value) attr.Value {
	if Null(value) && a.hasContractDefault() {
		return a.Default
	}
	return value
}

// WithoutContractDefaults leaves out the nested members that the server would fill in. One for which prior, which may be
// nil, has another value stays, since the server may merge an object with the one that it holds.
func (a *Attribute) WithoutContractDefaults(value, prior attr.Value) attr.Value {
	if !Known(value) || a.Fields == nil && a.Element == nil {
		return value
	}
	switch v := value.(type) {
	case types.Object:
		members := v.Attributes()
		priorMembers := RecordOf(prior)
		return a.buildObject(func(member *Attribute) attr.Value {
			was := priorMembers[member.Name]
			isReset := Known(was) && !member.IsContractDefault(was)
			if member.IsContractDefault(members[member.Name]) && !isReset {
				return nil
			}
			return member.WithoutContractDefaults(members[member.Name], was)
		})
	case types.Map:
		priorEntries := entriesOf(prior)
		return a.buildMap(v.Elements(), func(key string, entry attr.Value) attr.Value {
			return a.Element.WithoutContractDefaults(entry, priorEntries[key])
		})
	}
	elements := elementsOf(value)
	for i, element := range elements {
		elements[i] = a.Element.WithoutContractDefaults(element, nil)
	}
	return a.Sequence(elements)
}
