package family

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Planned completes the framework's proposal for an attribute. A nested member that the configuration leaves to the
// server keeps its prior value in a single object, and in an element that is otherwise unchanged. Elsewhere it is
// unknown. Prior is nil for a create. What the configuration sets stays as proposed, which Terraform demands.
func (a *Attribute) Planned(config, prior, proposed attr.Value) attr.Value {
	if !Known(proposed) || a.Mode == Computed || !a.leavesMembersToServer() {
		return proposed
	}
	switch v := proposed.(type) {
	case types.Object:
		return a.plannedMembers(RecordOf(config), RecordOf(prior), v.Attributes())
	case types.Map:
		configured, before := entriesOf(config), entriesOf(prior)
		return a.buildMap(v.Elements(), func(key string, entry attr.Value) attr.Value {
			fresh := a.Element.Planned(configured[key], nil, entry)
			if !a.Element.Satisfies(fresh, before[key]) {
				return fresh
			}
			return a.Element.Planned(configured[key], before[key], entry)
		})
	case types.List:
		return a.plannedElements(elementsOf(config), elementsOf(prior), v.Elements())
	}
	return proposed
}

func (a *Attribute) leftToServer() bool { return a.Mode == Computed || a.Mode == LeftAlone }

func (a *Attribute) leavesMembersToServer() bool {
	if a.Element != nil {
		return a.Element.leavesMembersToServer()
	}
	return slices.ContainsFunc(a.Fields, func(member Attribute) bool { return member.leftToServer() || member.leavesMembersToServer() })
}

func (a *Attribute) plannedMembers(config, prior, proposed Record) attr.Value {
	return a.buildObject(func(member *Attribute) attr.Value {
		name := member.Name
		switch {
		case !member.leftToServer() || !Null(config[name]):
			return member.Planned(config[name], prior[name], proposed[name])
		case prior == nil:
			return member.Unknown()
		}
		return prior[name]
	})
}

// plannedElements matches elements by meaning, because Terraform proposes by position and would hand an inserted
// element the values of the one that it displaced.
func (a *Attribute) plannedElements(config, prior, proposed []attr.Value) attr.Value {
	configured := make([]attr.Value, len(proposed)) // a list that stands at its default has no configured elements
	copy(configured, config)
	planned := make([]attr.Value, len(proposed))
	for i := range proposed {
		planned[i] = a.Element.Planned(configured[i], nil, proposed[i])
	}
	for i, before := range counterparts(planned, prior, a.Element.Satisfies) {
		if before != nil {
			planned[i] = a.Element.Planned(configured[i], before, proposed[i])
		}
	}
	return a.buildSequence(planned)
}
