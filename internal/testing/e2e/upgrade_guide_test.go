package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
)

var planLineInGuide = regexp.MustCompile("`([-+~] [^`]+)`")

func TestTheUpgradeGuideShowsWhatThePlanPrints(t *testing.T) {
	t.Parallel()
	guide := clitest.ProjectFile(t, "docs/guides/upgrading.md")
	for from, to := range map[string]string{"0.2.0": "0.3.0", "0.3.0": "0.4.0"} {
		t.Run(from, func(t *testing.T) {
			_, section, _ := strings.Cut(guide, "\n## To "+to+"\n")
			section, _, _ = strings.Cut(section, "\n## ")
			shown := planLineInGuide.FindAllStringSubmatch(section, -1)
			if len(shown) == 0 {
				t.Fatalf("the section on %s shows no line of a plan", to)
			}

			w := newLiveWorkspace(t)
			released.Open(t, from, w.Workspace, w.server)
			// A plan pads its lines, to align them.
			printed := strings.Join(strings.Fields(w.Run("plan").Succeeds().Stdout), " ")
			for _, line := range shown {
				if !strings.Contains(printed, line[1]) {
					t.Errorf("the plan does not print %s", line[1])
				}
			}
		})
	}
}
