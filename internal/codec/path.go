// Package codec turns the records of checks, rules and routes into the values of internal/monitoring, and back. It is
// the only package that knows both.
package codec

import (
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// FrameworkPath is a path as a diagnostic takes it.
func FrameworkPath(at monitoring.Path) path.Path {
	converted := path.Empty()
	for _, step := range at.Steps() {
		switch step.Kind {
		case monitoring.KeyStep:
			converted = converted.AtMapKey(step.Name)
		case monitoring.IndexStep:
			converted = converted.AtListIndex(int(step.Index))
		default:
			converted = converted.AtName(step.Name)
		}
	}
	return converted
}

// PathOf is where a view's value stands.
func PathOf(view family.Viewer) monitoring.Path { return MonitoringPath(view.At()) }

// MonitoringPath is the reverse of FrameworkPath.
func MonitoringPath(at path.Path) monitoring.Path {
	var converted monitoring.Path
	for _, step := range at.Steps() {
		parent := converted
		switch step := step.(type) {
		case path.PathStepAttributeName:
			converted = parent.Member(string(step))
		case path.PathStepElementKeyString:
			converted = parent.Key(string(step))
		case path.PathStepElementKeyInt:
			converted = parent.Index(int(step))
		}
	}
	return converted
}
