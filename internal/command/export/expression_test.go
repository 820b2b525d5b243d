package export

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

func readsBack(written hclwrite.Tokens, want cty.Value) bool {
	parsed, problems := hclsyntax.ParseExpression(hclwrite.Format(written.Bytes()), "", hcl.InitialPos)
	if problems.HasErrors() {
		return false
	}
	got, problems := parsed.Value(nil)
	return !problems.HasErrors() && got.RawEquals(want)
}

func TestEveryShortTextReadsBack(t *testing.T) {
	t.Parallel()
	texts := []string{""}
	for i := 0; len(texts[i]) < 5; i++ {
		for _, c := range "$%{}~\\\"\na" {
			texts = append(texts, texts[i]+string(c))
		}
	}
	for _, text := range texts {
		if value := cty.StringVal(text); !readsBack(tokens(value), value) {
			t.Fatalf("%q is written as %s", text, tokens(value).Bytes())
		}
	}
}

func TestKeysReadBack(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"for", "if", "in", "null", "true", "a.b", "a-b", "1", "", "$${x}", "é", "\ufeffa"} {
		if value := cty.ObjectVal(map[string]cty.Value{key: cty.True}); !readsBack(tokens(value), value) {
			t.Errorf("the key %q is written as %s", key, tokens(value).Bytes())
		}
	}
}

// When this fails, hclwrite has been mended, and tokens can lose the case.
func TestTheLibraryStillNeedsHelp(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"for", "\ufeffa"} {
		if value := cty.ObjectVal(map[string]cty.Value{key: cty.True}); readsBack(hclwrite.TokensForValue(value), value) {
			t.Errorf("hclwrite writes %#v correctly", value)
		}
	}
}
