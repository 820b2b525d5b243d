package spelling

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	candidates := []string{"url", "verify_tls", "status_code", "edge-2", "edge-1"}
	for word, want := range map[string][]string{"verify_tsl": {"verify_tls"}, "status": {"status_code"}, "edge-3": {"edge-1", "edge-2"}} {
		if got := Nearest(word, candidates, len(want)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", word, got, want)
		}
	}
	if got := Nearest("url", nil, 1); len(got) != 0 {
		t.Errorf("no candidates gave %v", got)
	}
}
