package guard_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

func TestAbsenceFromAnEmptyCollectionIsDoubted(t *testing.T) {
	b := overlaytest.New(t, families.EventRule)
	alone, among := b.Change(overlaytest.Text("name", "gone"), nil), b.Change(overlaytest.Text("name", "gone"), nil)
	guard.Visibility{}.Absent(t.Context(), alone)
	b.Insert(emulator.Object{"name": "other"})
	guard.Visibility{}.Absent(t.Context(), among)
	if overlaytest.Says(t, alone, "may be hidden"); !alone.Diags.HasError() {
		t.Error("the rule would leave state")
	}
	overlaytest.Says(t, among)
}
