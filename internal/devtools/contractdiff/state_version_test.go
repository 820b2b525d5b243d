package contractdiff_test

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractdiff"
)

func TestReshapedStateNeedsANewVersion(t *testing.T) {
	at := func(version int64, members attributes) surface.Surface {
		return thing(surface.Type{StateVersion: &version, Attributes: members})
	}
	text := attribute{Type: "string", Optional: true}
	nested := attribute{Type: "single nested", Optional: true}
	for name, c := range map[string]struct {
		base, head surface.Surface
		forbidden  string
	}{
		"retyped":            {at(0, attributes{"a": text}), at(0, attributes{"a": nested}), "set `state_version: 1`"},
		"retyped and raised": {at(0, attributes{"a": text}), at(1, attributes{"a": nested}), ""},
		"renamed":            {at(2, attributes{"a": text}), at(2, attributes{"b": text}), "set `state_version: 3`"},
		"a member renamed":   {at(1, attributes{"a": nested, "a.b": text}), at(1, attributes{"a": nested, "a.c": text}), "thing.a.b: retyped or renamed"},
		"removed":            {at(0, attributes{"a": text}), at(0, nil), ""},
		"lowered":            {at(1, nil), at(0, nil), "lowered from 1 to 0"},
		"0.3.0's snapshot":   {one(nested), at(1, attributes{"a": text}), "set `state_version: 2`"},
	} {
		got := ""
		for _, change := range contractdiff.CompareSurfaces(c.base, c.head) {
			if change.Verdict == contractdiff.Forbidden {
				got += change.String()
			}
		}
		if !strings.Contains(got, c.forbidden) || (got == "") != (c.forbidden == "") {
			t.Errorf("%s: forbidden is %q, want %q", name, got, c.forbidden)
		}
	}
}
