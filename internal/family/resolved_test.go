package family_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestResolved(t *testing.T) {
	check(t, func(a *family.Attribute, v []attr.Value) attr.Value { return a.Resolved(v[0], v[1]) },
		on(&edge, `{"to":"a ","handle":"?","made":"?"}`, `{"to":"other","handle":"in"}`, `{"to":"a ","handle":"in"}`),
		on(&edges, `[{"to":"b","made":"?"},{"to":"a","made":"?"}]`, `[{"to":"a","made":"1"},{"to":"b","made":"2"}]`,
			`[{"to":"b","made":"2"},{"to":"a","made":"1"}]`),
		on(&edges, `[{"to":"a","made":"?"}]`, `[{"to":"rewritten","made":"1"}]`, `[{"to":"a","made":"1"}]`),
		on(&edges, `[{"to":"a","made":"?"}]`, ``, `[{"to":"a"}]`),
		on(&named, `{"k":{"to":"a","made":"?"}}`, `{"k":{"made":"1"}}`, `{"k":{"to":"a","made":"1"}}`))
}
