package examplestest

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// isMistake says that a snippet shows what not to write.
func isMistake(snippet clitest.Snippet) bool { return strings.Contains(snippet.Code, "# Mistake") }

// configurationsOn returns the Terraform code on a page.
func configurationsOn(t *testing.T, page string) []clitest.Snippet {
	t.Helper()
	return slices.DeleteFunc(clitest.Snippets(t, page), func(snippet clitest.Snippet) bool {
		return snippet.Language != "terraform" && snippet.Language != "hcl"
	})
}

// userPages lists the README and the guides.
func userPages(t *testing.T) []string {
	t.Helper()
	return pagesMatching(t, "README.md", "docs/guides/*.md")
}

// configurations returns the text of each guide's code and of each example's folder, and apart the blocks marked as mistakes.
func configurations(t *testing.T) (sound, mistaken map[string]string) {
	t.Helper()
	sound, mistaken = map[string]string{}, map[string]string{}
	for _, page := range userPages(t) {
		for i, snippet := range configurationsOn(t, page) {
			if isMistake(snippet) {
				mistaken[fmt.Sprintf("%s block %d", page, i+1)] = snippet.Code
			} else if !slices.Contains(recipePages, page) { // TestEveryRecipeStandsBesideTheGuidesRoute applies those
				sound[page] += snippet.Code
			}
		}
	}
	err := fs.WalkDir(os.DirFS(clitest.Root()), "examples", func(file string, _ fs.DirEntry, err error) error {
		// TestExamples applies examples/resources, and holds them to the same.
		if err == nil && path.Ext(file) == ".tf" && !strings.HasPrefix(file, "examples/resources/") {
			sound[path.Dir(file)] += clitest.ProjectFile(t, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sound, mistaken
}

// standalone cuts a configuration down to the provider's resources, with the queries, locals and defaults that they use. A reference
// to anything else becomes an unknown value, so that an excerpt plans by itself. It returns "" when there is no resource.
func standalone(t *testing.T, text string) string {
	t.Helper()
	file, problems := hclsyntax.ParseConfig([]byte(text), "code", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	declared := map[string]bool{}
	var kept []*hclsyntax.Block
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		switch {
		case block.Type == "locals":
		case block.Type == "variable" && block.Body.Attributes["default"] != nil && block.Body.Attributes["ephemeral"] == nil && !declared["var."+block.Labels[0]]:
			declared["var."+block.Labels[0]] = true
		// for_each cannot take an unknown value, and a policy that is unknown is not sure to tell anyone.
		case block.Type == "data" && (block.Labels[0] == "serviceradar_query" || block.Labels[0] == "serviceradar_escalation_policy"):
			declared["data."+block.Labels[0]] = true
		case block.Type == "resource" && strings.HasPrefix(block.Labels[0], "serviceradar_"):
			if declared[strings.Join(block.Labels, ".")] { // a later version of the same block
				block.Labels[1] += fmt.Sprint("_", len(kept))
			}
			declared[strings.Join(block.Labels, ".")] = true
		default:
			continue
		}
		kept = append(kept, block)
	}
	if !slices.ContainsFunc(kept, func(block *hclsyntax.Block) bool { return block.Type == "resource" }) {
		return ""
	}
	config := "resource \"terraform_data\" \"unknown\" {}\n"
	for _, block := range kept {
		config += strings.Join(append([]string{block.Type}, block.Labels...), " ") + " {\n"
		for name, attribute := range block.Body.Attributes {
			if block.Type == "variable" && name == "type" {
				config += string(attribute.Range().SliceBytes([]byte(text))) + "\n"
			} else if name != "depends_on" && name != "provider" {
				config += name + " = " + withUnknowns(text, attribute.Expr, declared) + "\n"
			}
		}
		config += "}\n"
	}
	return config
}

func withUnknowns(text string, expression hcl.Expression, declared map[string]bool) string {
	references := expression.Variables()
	slices.SortFunc(references, func(x, y hcl.Traversal) int { return x.SourceRange().Start.Byte - y.SourceRange().Start.Byte })
	result, from := "", expression.Range().Start.Byte
	for _, reference := range references {
		address := string(reference[:min(2, len(reference))].SourceRange().SliceBytes([]byte(text)))
		if !declared[address] && !slices.Contains([]string{"local", "each", "count", "path"}, reference.RootName()) {
			standIn := "terraform_data.unknown.id"
			if address == "var.name" {
				standIn = `"lab"` // an unknown value would hide the site module's JSON and its devices from the checks
			}
			result += text[from:reference.SourceRange().Start.Byte] + standIn
			from = reference.SourceRange().End.Byte
		}
	}
	return result + text[from:expression.Range().End.Byte]
}

var warning = regexp.MustCompile(`Warning: .*`)

// drawsNoWarning passes over the CLI's notice that the provider under test is a local build, and the warning that every
// create of a user draws.
func drawsNoWarning(t *testing.T, result clitest.Result) {
	t.Helper()
	for _, summary := range warning.FindAllString(result.Output, -1) {
		if !strings.Contains(summary, "Provider development overrides") && !strings.Contains(summary, "never sign in by SSO") {
			t.Errorf("a sound configuration draws %s", summary)
		}
	}
}

func TestSoundConfigurationsDrawNoWarning(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.ApproveRunner()
	server.SeedDevices("lab")
	seedNotifications(server)
	server.AddChannel("qa-chat")
	server.AddChannel("production-on-call")
	// An excerpt's route takes alerts that the rest of its root raises.
	for _, site := range []string{"qa", "production"} {
		server.Insert(emulator.AlertRules, emulator.Object{
			"name": site, "signal": "event", "match": emulator.Object{"service_name": site}, "renotify_seconds": 0, "cooldown_seconds": 0,
			"alert": emulator.Object{"severity": "emergency", "metadata": emulator.Object{"site": site, "team": "shop"}},
		})
	}
	plan := func(t *testing.T, config string) clitest.Result {
		t.Parallel()
		w := clitest.NewWorkspace(t, server)
		w.Configure(config)
		return w.Run("plan")
	}
	sound, mistaken := configurations(t)
	if sound["README.md"] == "" || sound["examples/demo"] == "" || len(mistaken) == 0 {
		t.Fatalf("found only %v and %v", names(sound), names(mistaken))
	}
	for name, text := range sound {
		if config := standalone(t, text); config != "" {
			t.Run(name, func(t *testing.T) { drawsNoWarning(t, plan(t, config).Succeeds("to add")) })
		}
	}
	diagnostic := regexp.MustCompile(`(?:Warning|Error): [^\n]*\s+with serviceradar_`)
	for name, text := range mistaken {
		t.Run(name, func(t *testing.T) {
			if output := plan(t, standalone(t, text)).Output; !diagnostic.MatchString(output) {
				t.Errorf("a block that is marked as a mistake draws no diagnostic:\n%s", output)
			}
		})
	}
}
