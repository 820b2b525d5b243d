package family_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestSameAndSatisfiesFollowTheTree(t *testing.T) {
	for _, c := range []struct {
		attribute       *family.Attribute
		wanted, held    string
		same, satisfies bool
	}{
		{&edges, `[{"to":"a "}]`, `[{"to":"a","made":"today"}]`, true, true},
		{&edges, `[{"to":"a"}]`, `[{"to":"a","handle":"in"}]`, false, true},
		{&edges, `[{"to":"a","handle":"?","made":"?"}]`, `[{"to":"a","handle":"in"}]`, false, true},
		{&edges, `[{"to":"a","handle":"out"}]`, `[{"to":"a","handle":"in"}]`, false, false},
		{&edges, `[{"to":"?"}]`, `[{"to":"?"}]`, false, false},
		{&edges, `[{"to":"a"},{"to":"b"}]`, `[{"to":"b"},{"to":"a"}]`, false, false},
		{&edges, `[]`, `null`, false, false},
		{&named, `{"k":{"to":"a"}}`, `{"l":{"to":"a"}}`, false, false},
		{&node, `{"out":{}}`, `{"wait":{}}`, false, false},
		{&node, `{"http":{"body":"a\n"}}`, `{"http":{"body":"a"}}`, false, false},
		{&rules, `["{ \"a\": 1.0 }"]`, `["{\"a\":1}"]`, true, true},
		{&tags, `["a"]`, `["a","b"]`, false, false},
		{&scalar, `"7.0"`, `"7"`, true, true},
		{&scalar, `"\"7\""`, `"7"`, false, false},
		{&scalar, `"\"up\""`, `"up"`, true, true},
	} {
		a := c.attribute
		wanted, held := valueOf(t, a, c.wanted), valueOf(t, a, c.held)
		if a.Same(wanted, held) != c.same || a.Same(held, wanted) != c.same || a.Satisfies(wanted, held) != c.satisfies {
			t.Errorf("%s and %s: want Same %v and Satisfies %v", c.wanted, c.held, c.same, c.satisfies)
		}
	}
}
