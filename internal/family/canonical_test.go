package family_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestCanonical(t *testing.T) {
	check(t, func(a *family.Attribute, v []attr.Value) attr.Value { return a.Canonical(v[0]) },
		on(&edges, `[{"to":" a\r\nb\n","handle":"?"}]`, `[{"to":"a\nb","handle":"?"}]`),
		on(&named, `{" k ":{"to":"a "}}`, `{" k ":{"to":"a"}}`),
		on(&schedule, `{"note":" ","every":5}`, `{"every":5}`),
		on(&node, `{"http":{"body":" a\r\n","tags":["B","b ","a"]}}`, `{"http":{"body":" a\r\n","tags":["a","b"]}}`),
		on(&node, `{"http":{"body":""}}`, `{"http":{"body":""}}`))
}
