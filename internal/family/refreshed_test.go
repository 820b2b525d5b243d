package family_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestRefreshed(t *testing.T) {
	check(t, func(a *family.Attribute, v []attr.Value) attr.Value { return a.Refreshed(v[0], v[1]) },
		on(&edges, ``, `[{"to":"a"}]`, `[{"to":"a"}]`),
		on(&edges, `[{"to":"a ","made":"then"}]`, `[{"to":"a","handle":"in","made":"now"}]`, `[{"to":"a ","handle":"in","made":"now"}]`),
		on(&edges, `[{"to":"a "},{"to":"b "}]`, `[{"to":"new"},{"to":"a"},{"to":"b"}]`, `[{"to":"new"},{"to":"a "},{"to":"b "}]`),
		on(&edges, `[{"to":"a ","handle":"in"}]`, `[{"to":"a","handle":"out"}]`, `[{"to":"a ","handle":"out"}]`),
		on(&edges, `[{"to":"a"}]`, `null`, `null`),
		on(&named, `{"k":{"to":"a "},"gone":{"to":"b"}}`, `{"k":{"to":"a"}}`, `{"k":{"to":"a "}}`),
		on(&schedule, `{"note":"","every":1}`, `{"every":2}`, `{"note":"","every":2}`),
		on(&schedule, `{"every":1}`, `{"note":"","every":1}`, `{"every":1}`),
		on(&node, `{"id":"a ","out":{}}`, `{"id":"a","wait":{}}`, `{"id":"a ","wait":{}}`),
		on(&tags, `["A","a"]`, `["a"]`, `["A","a"]`),
		on(&tags, `["A","B"]`, `["a","c"]`, `["A","c"]`))
}
