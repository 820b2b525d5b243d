package examplestest

import (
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
)

var (
	markdownLink   = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	anchorSource   = regexp.MustCompile(`(?m)^#+ (.*)$|<a id="([^"]*)">`)
	notInAnAnchor  = regexp.MustCompile(`[^\w -]`)
	hasSubcategory = regexp.MustCompile(`(?m)^subcategory: "\w`)
)

func pagesMatching(t *testing.T, patterns ...string) (pages []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := fs.Glob(os.DirFS(clitest.Root()), pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no page matches %s (%v)", pattern, err)
		}
		pages = append(pages, found...)
	}
	return pages
}

func anchorsOf(text string) (anchors []string) {
	for _, found := range anchorSource.FindAllStringSubmatch(text, -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(found[1]+found[2]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	root := os.DirFS(clitest.Root())
	for _, page := range pagesMatching(t, "*.md", "examples/*.md", "docs/*.md", "docs/*/*.md") {
		for _, link := range markdownLink.FindAllStringSubmatch(clitest.ProjectFile(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(clitest.ProjectFile(t, target)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}

func TestEveryPageOnTheRegistryHasItsPlace(t *testing.T) {
	t.Parallel()
	index := clitest.ProjectFile(t, "docs/index.md")
	for _, page := range pagesMatching(t, "docs/*/*.md") {
		text := clitest.ProjectFile(t, page)
		folder := path.Base(path.Dir(page))
		if folder != "contributing" && !hasSubcategory.MatchString(text) {
			t.Errorf("%s has no subcategory", page)
		}
		if folder == "guides" && !strings.Contains(index, "guides/"+path.Base(page)) {
			t.Errorf("the index does not link to %s", page)
		}
		if folder == "resources" && !strings.Contains(text, "\nGuide: [") {
			t.Errorf("%s links to no guide: add its type to internal/codegen/reference/topics.go", page)
		}
	}
}

// declaredName is how an expression refers to a block.
func declaredName(block *hclsyntax.Block) string {
	switch block.Type {
	case "resource":
		return strings.Join(block.Labels, ".")
	case "variable":
		return "var." + block.Labels[0]
	}
	return strings.Join(append([]string{block.Type}, block.Labels...), ".")
}

func TestAGuideDeclaresTheNamesThatItsCodeUses(t *testing.T) {
	t.Parallel()
	for _, page := range userPages(t) {
		var code string
		for _, snippet := range configurationsOn(t, page) {
			code += snippet.Code
		}
		file, problems := hclsyntax.ParseConfig([]byte(code), page, hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		blocks := file.Body.(*hclsyntax.Body).Blocks
		declared := []string{"each", "count", "path"}
		for _, block := range blocks {
			declared = append(declared, declaredName(block))
			for _, scoped := range block.Body.Blocks {
				declared = append(declared, declaredName(scoped))
			}
			if block.Type == "locals" {
				for name := range block.Body.Attributes {
					declared = append(declared, "local."+name)
				}
			}
		}
		for _, reference := range referencesIn(blocks, code) {
			if !slices.ContainsFunc(declared, func(name string) bool { return strings.HasPrefix(reference+".", name+".") }) {
				t.Errorf("%s uses %s, and does not declare it", page, reference)
			}
		}
	}
}

// referencesIn lists what the arguments of some blocks, and of those within them, refer to.
func referencesIn(blocks hclsyntax.Blocks, code string) (references []string) {
	for _, block := range blocks {
		// These hold types and addresses, or belong to a test of a module that is not shown.
		if slices.Contains([]string{"variable", "import", "moved", "list", "run"}, block.Type) {
			continue
		}
		references = append(references, referencesIn(block.Body.Blocks, code)...)
		for _, attribute := range block.Body.Attributes {
			for _, traversal := range attribute.Expr.Variables() {
				written, _, _ := strings.Cut(string(traversal.SourceRange().SliceBytes([]byte(code))), "[")
				references = append(references, written)
			}
		}
	}
	return references
}
