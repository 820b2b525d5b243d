package examplestest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/audit"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/playground"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const pagingGuide = "docs/guides/paging.md"

// recipePages hold code that is meant to be pasted beside the paging guide's check and route.
var recipePages = []string{
	pagingGuide, "docs/guides/recipes.md", "docs/guides/checks.md", "docs/guides/rules.md", "docs/guides/match-expression.md",
}

// besideTheGuidesRoute adds the paging guide's blocks to a recipe, but for those that the recipe replaces.
func besideTheGuidesRoute(t *testing.T, recipe string) string {
	t.Helper()
	own := parse(t, recipe).Body()
	for _, block := range parse(t, configurationsOn(t, pagingGuide)[0].Code).Body().Blocks() {
		if own.FirstMatchingBlock(block.Type(), block.Labels()) == nil {
			recipe += string(block.BuildTokens(nil).Bytes())
		}
	}
	return recipe
}

func parse(t *testing.T, code string) *hclwrite.File {
	t.Helper()
	file, problems := hclwrite.ParseConfig([]byte(code), "snippet", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return file
}

func recipeUnder(t *testing.T, heading string) string {
	t.Helper()
	return clitest.FromGuide(t, "recipes", heading, "terraform")
}

// kitchen is a playground on which a recipe has been applied, and whose clock and checks the test moves.
type kitchen struct {
	*clitest.Workspace
	server *playground.Playground
	t      *testing.T
}

func applyRecipe(t *testing.T, recipe string) kitchen {
	t.Helper()
	server, err := playground.Start(emulator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	k := kitchen{clitest.NewWorkspace(t, server.Server), server, t}
	k.Configure(besideTheGuidesRoute(t, recipe))
	drawsNoWarning(t, k.Apply().Succeeds())
	return k
}

// run lets some minutes pass, each with a round of checks and of the server's jobs.
func (k kitchen) run(minutes int) {
	for range minutes {
		k.server.Advance(time.Minute)
		k.server.RunChecks()
		k.server.RunJobs()
	}
}

// post changes the shop, as the recipes tell their reader to.
func (k kitchen) post(path string) {
	k.t.Helper()
	request, err := http.NewRequestWithContext(k.t.Context(), http.MethodPost, k.server.Env()["SHOP"]+path, nil)
	if err != nil {
		k.t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		k.t.Fatal(err)
	}
	_ = response.Body.Close()
}

// expectMessages compares what was sent since its last call, in any order.
func (k kitchen) expectMessages(want ...string) {
	k.t.Helper()
	var got []string
	for _, message := range k.server.NewMessages() {
		got = append(got, playground.Heading(message)+": "+message.Title)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		k.t.Errorf("the channels were sent %q, want %q", got, want)
	}
}

func TestEveryRecipeStandsBesideTheGuidesRoute(t *testing.T) {
	t.Parallel()
	// The playground has no certificate, and one device of its lab is offline.
	rightlyPaged := map[string][]string{
		"Certificate expiry": {"PAGE to shop-oncall: Shop certificate is down"},
		"An SRQL threshold":  {"PAGE to shop-oncall: Lab availability is degraded"},
	}
	for _, page := range recipePages {
		for _, snippet := range slices.DeleteFunc(configurationsOn(t, page), isMistake) {
			t.Run(path.Base(page)+" "+snippet.Heading, func(t *testing.T) {
				t.Parallel()
				if string(hclwrite.Format([]byte(snippet.Code))) != snippet.Code {
					t.Error("the code is not formatted")
				}
				k := applyRecipe(t, snippet.Code)
				k.run(1)
				drawsNoWarning(t, k.Settled())
				k.expectACleanAudit()
				k.expectMessages(rightlyPaged[snippet.Heading]...)
			})
		}
	}
}

func (k kitchen) expectACleanAudit() {
	k.t.Helper()
	printed := k.Exec(clitest.Binary(), "audit", "-json", "-state", "terraform.tfstate").Succeeds().Stdout
	var report audit.Report
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		k.t.Fatal(err)
	}
	for _, object := range report.Objects {
		for _, finding := range object.Findings {
			if object.Ignored == "" && !finding.Accepted {
				k.t.Errorf("audit finds %s on %q: %s", finding.Code, object.Name, finding.Summary)
			}
		}
	}
}

func TestTheRoutingTreeSendsEachAlertItsWay(t *testing.T) {
	t.Parallel()
	k := applyRecipe(t, recipeUnder(t, "A routing tree with a catch-all")+`
resource "serviceradar_declarative_check" "stray" {
  slug = "stray"
  name = "Stray"
  http = { url = "https://shop.example.com/other", agent_id = "edge-1" }
}
`)
	k.post("/slow")
	k.run(1)
	k.expectMessages("PAGE to shop-chat: Shop is degraded")
	k.server.Shop.Break()
	k.run(1)
	k.expectMessages("PAGE to ops-chat: Shop is down", "PAGE to shop-oncall: Shop is down",
		"PAGE to ops-chat: Stray is down", "PAGE to ops-manager: Stray is down")
}

func TestOnlyWhatStaysDownPages(t *testing.T) {
	t.Parallel()
	k := applyRecipe(t, recipeUnder(t, "Page only for what stays down"))
	for range 2 {
		k.server.Shop.Break()
		k.run(6)
		k.server.Shop.Mend()
		k.run(10)
		k.expectMessages()

		k.server.Shop.Break()
		k.run(9)
		k.server.Shop.Mend()
		k.run(1)
		k.expectMessages("PAGE to shop-oncall: Shop is down", "ALL CLEAR to shop-oncall: Shop is down")
	}
}

func TestTheShopCanTripEachRecipe(t *testing.T) {
	t.Parallel()
	k := applyRecipe(t, recipeUnder(t, "A number in JSON")+recipeUnder(t, "Text that must not appear"))
	k.post("/backlog")
	k.run(1)
	k.expectMessages("PAGE to shop-oncall: Shop queue is degraded")
	k.post("/maintenance")
	k.run(1)
	k.expectMessages("ALL CLEAR to shop-oncall: Shop queue is degraded", "PAGE to shop-oncall: Shop storefront is down")
}

func TestAMisspeltLabelKeyIsNamed(t *testing.T) {
	t.Parallel()
	k := applyRecipe(t, "")
	k.Write("typo.tf", `
resource "serviceradar_notification_route" "typo" {
  name         = "Typo"
  match_labels = { taem = "shop" }
  steps        = [{ channels = ["ops-chat"] }]
}`)
	k.Run("plan").Succeeds(`No alert has the label "taem". Did you mean "team"?`)

	k.Write("rule.tf", `
resource "serviceradar_event_rule" "labelled" {
  name  = "labelled"
  match = jsonencode({ body_contains = "link down" })
  event = jsonencode({ alert = { severity = "critical", metadata = { taem = "network", team = "shop" } } })
}`)
	k.Run("plan").Succeeds("The route matches none of the alerts").Without("No alert has the label")
}

func TestTheHeartbeatPagesForADeadAgent(t *testing.T) {
	t.Parallel()
	k := applyRecipe(t, recipeUnder(t, "A dead agent"))
	k.run(20)
	k.expectMessages()
	k.server.KillAgent("edge-1")
	k.run(20)
	k.expectMessages("PAGE to shop-oncall: Agent edge-1 is down")
}

func TestAPausedDeployPagesNobody(t *testing.T) {
	t.Parallel()
	k := applyRecipe(t, recipeUnder(t, "Pause for a deploy"))
	k.run(1)
	drawsNoWarning(t, k.Apply(`-var=paused=["shop", "edge-1"]`).Succeeds("2 changed"))
	drawsNoWarning(t, k.Run("plan", `-var=paused=["shop", "edge-1"]`).Succeeds("No changes"))
	k.run(5)
	k.server.Shop.Break()
	k.run(30)
	k.Exec(clitest.Binary(), "audit").Succeeds(`Disabled, so neither watched nor audited: 2 checks, "Agent edge-1", "Shop".`)
	k.Exec(clitest.Binary(), "audit", "-json").Succeeds(`"disabled_checks": [ "Agent edge-1", "Shop" ]`)
	k.server.Shop.Mend()
	k.Run("plan").Succeeds("can trip its heartbeat")
	drawsNoWarning(t, k.Apply(`-var=paused=["edge-1"]`).Succeeds("1 changed"))
	k.run(6)
	drawsNoWarning(t, k.Apply().Succeeds("1 changed"))
	k.run(6)
	k.expectMessages()

	k.server.Shop.Break()
	k.run(1)
	k.expectMessages("PAGE to shop-oncall: Shop is down")
}

func TestTheRecipesGraphsGiveTheVerdictsThatTheyPromise(t *testing.T) {
	t.Parallel()
	const refused = `{ failure = "refused" }`
	depth := func(value string) string { return `{ body = jsonencode({ queue = { depth = ` + value + ` } }) }` }
	long := strings.Repeat("x", 1100)
	cases := []struct{ check, situation, want string }{
		{"quorum", `{}`, "healthy"},
		{"quorum", `{ nodes = { east = ` + refused + ` } }`, "degraded"},
		{"quorum", `{ nodes = { west = { status_code = 500 } } }`, "degraded"},
		{"quorum", refused, "down"},
		{"queue", depth("100"), "healthy"},
		{"queue", depth("101"), "degraded"},
		{"queue", depth("1001"), "down"},
		{"queue", depth(`"many"`), "down"},
		{"queue", `{ body = "{}" }`, "down"},
		{"queue", refused, "down"},
		{"maintenance", `{ body = "Welcome" }`, "healthy"},
		{"maintenance", `{ body = "Down for maintenance" }`, "down"},
		{"maintenance", `{ body = "` + long + ` maintenance" }`, "down"},
		{"maintenance", `{ body = "Welcome", status_code = 500 }`, "down"},
		{"maintenance", refused, "down"},
	}
	config := recipeUnder(t, "Two locations with a quorum") + recipeUnder(t, "A number in JSON") + recipeUnder(t, "Text that must not appear")
	for i, c := range cases {
		config += fmt.Sprintf("output \"case_%d\" {\n  value = provider::serviceradar::verdict(serviceradar_declarative_check.%s, %s).status\n}\n",
			i, c.check, c.situation)
	}
	outputs := applyRecipe(t, config).Plan().OutputChanges
	for i, c := range cases {
		if got := outputs[fmt.Sprint("case_", i)].After; got != c.want {
			t.Errorf("%s in the situation %.60s is %v, want %s", c.check, c.situation, got, c.want)
		}
	}
}
