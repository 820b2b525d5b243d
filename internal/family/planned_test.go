package family_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestPlanned(t *testing.T) {
	const a, b = `{"to":"a","handle":"ha","made":"ma"}`, `{"to":"b","handle":"hb","made":"mb"}`
	const fresh = `{"to":"new","handle":"?","made":"?"}`
	check(t, func(a *family.Attribute, v []attr.Value) attr.Value { return a.Planned(v[0], v[1], v[2]) },
		on(&edges, `[{"to":"new"}]`, ``, `[{"to":"new"}]`, `[`+fresh+`]`),
		// Terraform proposes the values of whichever element stood at the same position.
		on(&edges, `[{"to":"new"},{"to":"a"},{"to":"b"}]`, `[`+a+`,`+b+`]`,
			`[{"to":"new","handle":"ha"},{"to":"a","handle":"hb"},{"to":"b"}]`, `[`+fresh+`,`+a+`,`+b+`]`),
		on(&edges, `[{"to":"a "},{"to":"a"}]`, `[`+a+`]`, `[{"to":"a "},{"to":"a"}]`,
			`[{"to":"a ","handle":"ha","made":"ma"},{"to":"a","handle":"?","made":"?"}]`),
		on(&edges, `[{"to":"a","handle":"own"}]`, `[`+a+`]`, `[{"to":"a","handle":"own"}]`, `[{"to":"a","handle":"own","made":"?"}]`),
		on(&edges, `[{"to":"?"}]`, `[`+a+`]`, `[{"to":"?"}]`, `[{"to":"?","handle":"?","made":"?"}]`),
		on(&edges, `null`, `[`+a+`]`, `[{"to":"a"}]`, `[`+a+`]`),
		on(&edges, `null`, `[`+a+`]`, `null`, `null`),
		on(&named, `{"k":{"to":"a"},"l":{"to":"new"}}`, `{"k":`+a+`,"l":`+b+`}`, `{"k":{"to":"a"},"l":{"to":"new"}}`, `{"k":`+a+`,"l":`+fresh+`}`),
		on(&edge, `{"to":"new"}`, a, fresh, `{"to":"new","handle":"ha","made":"ma"}`),
		on(&edge, `{"to":"a","handle":"?"}`, a, `{"to":"a","handle":"?"}`, `{"to":"a","handle":"?","made":"ma"}`))
}
