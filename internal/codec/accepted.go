package codec

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

// AcceptedFindingsArgument holds the codes that an object accepts.
const AcceptedFindingsArgument = "accepted_findings"

// AcceptedFindings returns the codes that an object's record accepts.
func AcceptedFindings(values family.Record) []string {
	var names []string
	for _, element := range family.Get[types.Set](values, AcceptedFindingsArgument).Elements() {
		text, _ := element.(types.String)
		name := strings.ToLower(strings.TrimSpace(text.ValueString()))
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Accepting is the value of accepted_findings that silences the findings; null for none.
func Accepting(found []findings.Finding) attr.Value {
	var names []attr.Value
	for _, f := range found {
		name := types.StringValue(f.Name)
		if !f.IsFinal && !slices.ContainsFunc(names, name.Equal) {
			names = append(names, name)
		}
	}
	if names == nil {
		return types.SetNull(types.StringType)
	}
	return types.SetValueMust(types.StringType, names)
}
