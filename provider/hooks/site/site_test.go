package site_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/idempotency"
)

func TestASiteThatCannotBeCreatedIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	bench, hook := overlaytest.New(t, families.EdgeSite), hooks.New()[families.EdgeSite].Overlays()[0]
	bench.Parts.Normalizer = hooks.New()[families.EdgeSite].(lifecycle.Normalizer)
	old := bench.Insert(emulator.Object{"name": "Old", "slug": "old"})
	bench.Insert(emulator.Object{"name": "Other", "slug": "north-2"})
	for _, test := range []struct{ config, says []string }{
		{[]string{"name", "OLD!"}, nil},
		{[]string{"name", "Other"}, nil},
		{[]string{"name", "東京", "slug", "old"}, nil},
		{[]string{"name", "東京", "slug", ""}, []string{"Cannot make a slug"}},
		{[]string{"name", " (North) #2\n"}, []string{"Cannot replace"}},
		{[]string{"name", "Old", "slug", "north-2"}, []string{"Cannot replace"}},
	} {
		c := bench.Change(nil, overlaytest.Text(test.config...))
		c.Replacement = &lifecycle.Replacement{Prior: old}
		hook.Review(t.Context(), c)
		new(idempotency.Base).Review(t.Context(), c)
		overlaytest.Says(t, c, test.says...)
	}

	config := overlaytest.Text("name", "Old")
	config["slug"] = types.StringUnknown()
	c := bench.Change(old, config)
	if hook.Plan(t.Context(), c); !c.Sets("slug") {
		t.Error("a slug that is not known yet passes for unchanged")
	}
}
