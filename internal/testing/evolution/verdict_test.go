package evolution

import (
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractdiff"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// checkVerdicts compares each change's contract with the project's, and takes its share of the batch's surface.
func (b batch) checkVerdicts(t *testing.T) {
	base, head := surfaceOf(t, clitest.Root()), surfaceOf(t, b.folder)
	seenByUsers := contractdiff.CompareSurfaces(base, head)
	for _, found := range seenByUsers {
		if !slices.ContainsFunc(b.changes, func(c change) bool { return c.explains(found) }) {
			t.Errorf("no change explains %s", found)
		}
	}
	ifVersionsStayed := contractdiff.CompareSurfaces(base, withVersionsOf(base, head))
	for _, c := range b.changes {
		t.Run(c.name, func(t *testing.T) {
			inContract, err := contractdiff.CompareContracts(t.Context(), openapi.Contract, edited(t, string(openapi.Contract), c.edits...))
			if err != nil {
				t.Fatal(err)
			}
			report := contractdiff.Report{Surface: c.shareOf(seenByUsers), Contract: inContract}
			if len(report.Surface)+len(report.Contract) == 0 {
				t.Error("contract-diff sees no change")
			}
			if breaks := len(report.Breaks()) > 0; breaks != c.breaks {
				t.Errorf("want breaks to be %t in:\n%s", c.breaks, report.Markdown())
			}
			if slices.ContainsFunc(report.Surface, isForbidden) {
				t.Errorf("no reason on record could excuse:\n%s", report.Markdown())
			}
			if fails := slices.ContainsFunc(c.shareOf(ifVersionsStayed), isForbidden); fails != c.reshapesState {
				t.Errorf("contract-diff asks for a new state version: %t, want %t", fails, c.reshapesState)
			}
		})
	}
}

func isForbidden(found contractdiff.Change) bool { return found.Verdict == contractdiff.Forbidden }

// withVersionsOf returns head as it would be had no state_version been raised, which spares a third build.
func withVersionsOf(base, head surface.Surface) surface.Surface {
	stayed := surface.Surface{}
	for name, block := range head {
		block.StateVersion = base[name].StateVersion
		stayed[name] = block
	}
	return stayed
}

func (c change) shareOf(all []contractdiff.Change) []contractdiff.Change {
	return slices.DeleteFunc(slices.Clone(all), func(found contractdiff.Change) bool { return !c.explains(found) })
}

// explains reports a difference in the change's attributes, in its family's resource or in either data source.
func (c change) explains(found contractdiff.Change) bool {
	typeName, path, _ := strings.Cut(found.Subject, ".")
	if !strings.Contains(typeName, " serviceradar_"+strings.TrimSuffix(c.family, "y")) {
		return false
	}
	if path == "" {
		return c.reshapesState || c.attributes == nil
	}
	return slices.ContainsFunc(c.attributes, func(attribute string) bool { return strings.Contains("."+path+".", "."+attribute+".") })
}
