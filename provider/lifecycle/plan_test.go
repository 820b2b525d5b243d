package lifecycle

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// meddler tries to change a plan while reviewing it.
type meddler struct{ Base }

func (meddler) Review(_ context.Context, c *Change) {
	c.Planned["name"] = types.StringValue("meddled")
	PrivateKey[bool]("meddled").Store(c, true)
	c.Diags.AddWarning("reviewed", "")
}

func TestAReviewCannotChangeThePlan(t *testing.T) {
	c := &Change{
		Parts:   &Parts{Family: families.EventRule, Overlays: []Overlay{meddler{}}},
		Planned: family.Record{"name": types.StringValue("planned")}, Private: PrivateState{}, Diags: &diag.Diagnostics{},
	}
	c.planCreate(t.Context())
	if c.Planned.Text("name") != "planned" || len(c.Private) > 0 || c.Diags.WarningsCount() != 1 {
		t.Errorf("planned %v, private state %v, diagnostics %v", c.Planned, c.Private, c.Diags)
	}
}

func TestPrivateStateOfAnotherShapeReadsAsMissing(t *testing.T) {
	// Release 0.1.0 could leave an object under "replacing".
	c := &Change{Parts: &Parts{}, Private: family.Members(`{"entry":"E","replacing":{"id":"x","subject":"rule"}}`)}
	if first := new(Resource).takeFirstPlan(t.Context(), c); first != nil || c.Entry() != "E" {
		t.Errorf("first plan %v, entry %q", first, c.Entry())
	}
}
