package export

import (
	"slices"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// placeholderFor stands in for a value that the server holds and that `terraform validate` would refuse.
// It is nil for any other.
func placeholderFor(f *family.Family, a *family.Attribute, row family.Record) hclwrite.Tokens {
	missing := a.Mode == family.Required && !a.Unreported && family.Null(a.Canonical(row[a.Name]))
	switch standIn := hooks.Of(f).Placeholder(row, a.Name); {
	case standIn != nil:
		return expression(a, standIn)
	case !missing && a.Limits.Problem(row[a.Name]) == "" && !isExcluded(f, a, row):
		return nil
	case a.Mode != family.Required:
		return hclwrite.TokensForIdentifier("null")
	case a.Example != nil:
		return expression(a, a.Example)
	}
	return tokens(cty.StringVal(uuid.Nil.String()))
}

// isExcluded reports a value that is set together with an earlier one that rules it out.
func isExcluded(f *family.Family, a *family.Attribute, row family.Record) bool {
	return slices.ContainsFunc(f.Exclusive, func(names []string) bool {
		i := slices.Index(names, a.Name)
		return i > 0 && len(f.Sendable(row, names[:i])) > 0 && family.Known(a.Canonical(row[a.Name]))
	})
}
