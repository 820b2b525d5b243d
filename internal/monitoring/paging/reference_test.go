package paging

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheReferenceHasEveryOperatorFieldAndLimit(t *testing.T) {
	page, err := os.ReadFile("../../../docs/guides/match-expression.md")
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{
		fmt.Sprintf("%d levels and %d objects", maxDepth, maxObjects),
		fmt.Sprintf("1 to %d expressions", maxOperands),
		fmt.Sprintf("1 to %d such values", maxChoices),
		fmt.Sprintf("up to %d bytes", maxPatternBytes),
	}
	for _, combinator := range combinators {
		wanted = append(wanted, "| `{ "+combinator+" = ")
	}
	for _, each := range operators {
		wanted = append(wanted, "| `"+each.name+"` |")
	}
	for _, field := range fields {
		wanted = append(wanted, "`"+field.Name+"`")
		for _, word := range field.Words {
			wanted = append(wanted, "`"+word+"`")
		}
	}
	for _, text := range wanted {
		if !strings.Contains(string(page), text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}
