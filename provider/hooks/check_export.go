package hooks

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// withoutDefaultHandles leaves out the handles that the server would fill in again.
func withoutDefaultHandles(object family.Record) family.Record {
	e, tidy, handles := check.Edges, maps.Clone(object), outputHandles(object)
	edges := recordsIn(e.In(object))
	for _, edge := range edges {
		if e.SourceHandle.In(edge).ValueString() == handles[e.Source.In(edge).ValueString()] {
			e.SourceHandle.Set(edge, types.StringNull())
		}
		if e.TargetHandle.In(edge).ValueString() == "in" {
			e.TargetHandle.Set(edge, types.StringNull())
		}
	}
	e.Set(tidy, listOf(e.Attribute(), edges...))
	return tidy
}
