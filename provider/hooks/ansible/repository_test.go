package ansible_test

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

func TestARefThatLooksLikeACommitIsWarnedOf(t *testing.T) {
	t.Parallel()
	bench, warned := overlaytest.New(t, families.AnsibleRepository), []string{"looks like a commit"}
	for ref, want := range map[string][]string{
		"3f2a9c1": warned, " 3F2A9C1\n": warned, strings.Repeat("3f2a9", 8): warned, strings.Repeat("1", 64): warned,
		"main": nil, "cafe": nil, "20250101": nil, "fix/3f2a9c1": nil,
	} {
		c := bench.Change(nil, overlaytest.Text("git_ref", ref))
		hooks.New()[families.AnsibleRepository].Overlays()[0].Review(t.Context(), c)
		overlaytest.Says(t, c, want...)
		if c.Diags.HasError() {
			t.Errorf("%q is refused", ref)
		}
	}
}
