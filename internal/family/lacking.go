package family

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// lackedArguments is the entry of a decoded record that backs Record.Lacks, with a name on each line. It is in no schema,
// and so never reaches state.
var lackedArguments = Attribute{Name: "(lacked)", Type: types.StringType, Mode: Computed}

// Lacks reports an argument for which the server's answer had no field at all, not even a null one.
func (r Record) Lacks(name string) bool {
	return slices.Contains(strings.Fields(r.Text(lackedArguments.Name)), name)
}

func (r Record) addLacked(name string) {
	r[lackedArguments.Name] = types.StringValue(r.Text(lackedArguments.Name) + name + "\n")
}

// isLackedBy reports an argument that answers should hold, and this one does not.
func (a *Attribute) isLackedBy(object rawObject) bool {
	return a.Mode != Computed && a.Field != "" && !a.Unreported && object[a.Field] == nil
}

// valueWhenLacked is what a server that predates an argument acts as if it had. empty is the value that an answer without
// the field otherwise reads as.
func (a *Attribute) valueWhenLacked(empty attr.Value) attr.Value {
	if a.hasContractDefault() {
		return a.Default
	}
	return empty
}
