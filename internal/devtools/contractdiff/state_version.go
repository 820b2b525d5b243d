package contractdiff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
)

// compareStateVersions refuses a change of a resource's state that Terraform would not hand to the upgrader.
func (c *changes) compareStateVersions(name string, base, head surface.Type) {
	if !strings.HasPrefix(name, "resource ") {
		return
	}
	before, after := stateVersion(base), stateVersion(head)
	switch {
	case after > before:
		c.add(Compatible, name, "state version raised from %d to %d", before, after)
	case after < before:
		c.add(Forbidden, name, "state version lowered from %d to %d, so released state would not open", before, after)
	default:
		for _, path := range reshapedAttributes(base, head) {
			c.add(Forbidden, name+"."+path, "retyped or renamed while the state version stays: set %s for the family in %s",
				code(fmt.Sprint("state_version: ", after+1)), code(configFile))
		}
	}
}

// stateVersion returns a resource's schema version. The snapshot of 0.3.0 records none: that release gave version 1 to
// the resources with a nested argument.
func stateVersion(t surface.Type) int64 {
	if t.StateVersion != nil {
		return *t.StateVersion
	}
	for _, a := range t.Attributes {
		if strings.HasSuffix(a.Type, " nested") && (a.Required || a.Optional) {
			return 1
		}
	}
	return 0
}

// reshapedAttributes lists what was retyped, and what was removed where a sibling was added, which may be a rename.
func reshapedAttributes(base, head surface.Type) []string {
	gainedAMember := map[string]bool{}
	for path := range head.Attributes {
		if !has(base, path) {
			gainedAMember[parentOf(path)] = true
		}
	}
	var paths []string
	for _, path := range slices.Sorted(maps.Keys(base.Attributes)) {
		isRetyped := has(head, path) && head.Attributes[path].Type != base.Attributes[path].Type
		isRenamed := !has(head, path) && gainedAMember[parentOf(path)]
		if isRetyped || isRenamed {
			paths = append(paths, path)
		}
	}
	return paths
}

// parentOf returns "" for an attribute at the top.
func parentOf(path string) string {
	return path[:max(strings.LastIndex(path, "."), 0)]
}
