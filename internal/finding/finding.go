// Package finding is what the provider says of an object that ServiceRadar would store, and that would not do what it
// seems to. Checks, rules and routes share it.
package finding

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Argument holds the codes that an object accepts. Any stands for all of them.
const (
	Argument = "accepted_findings"
	Any      = "*"
)

// Level says whether a finding stops a plan.
type Level string

// The levels. An error would never run, never fire, match everything by mistake, or leave an outage unseen.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

// Code is a kind of finding. Users write its name, so that stays from release to release.
type Code struct {
	Name    string
	Level   Level
	Meaning string
}

// Codes holds every code.
var Codes []Code

func define(name string, level Level, meaning string) Code {
	Codes = append(Codes, Code{name, level, meaning})
	return Codes[len(Codes)-1]
}

// AsWarning is the code for a case that is not sure, or has no remedy.
func (c Code) AsWarning() Code {
	c.Level = Warning
	return c
}

// Finding is one fault of an object. It never quotes a value that could be a credential.
type Finding struct {
	Code
	Path    path.Path
	Summary string
	Detail  string // what would happen, and what to write
}

// Accepted returns the codes that an object's record accepts.
func Accepted(values family.Record) (names []string) {
	for _, element := range family.Get[types.Set](values, Argument).Elements() {
		text, _ := element.(types.String)
		if name := strings.ToLower(strings.TrimSpace(text.ValueString())); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// In reports whether a list of accepted codes silences the code.
func (c Code) In(accepted []string) bool {
	return slices.Contains(accepted, c.Name) || slices.Contains(accepted, Any)
}

// Accepting is the value of Argument that silences the findings; null for none.
func Accepting(found []Finding) attr.Value {
	var names []attr.Value
	for _, f := range found {
		if name := types.StringValue(f.Name); !slices.ContainsFunc(names, name.Equal) {
			names = append(names, name)
		}
	}
	if names == nil {
		return types.SetNull(types.StringType)
	}
	return types.SetValueMust(types.StringType, names)
}
