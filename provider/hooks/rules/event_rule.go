package rules

import (
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// EventHook is the hook of an event rule.
type EventHook struct{}

// Overlays implements hooks.Hook.
func (EventHook) Overlays() []lifecycle.Overlay { return nil }

// OnReview implements hooks.OnReview.
func (EventHook) OnReview(values family.Record) ([]findings.Finding, bool) {
	rule := codec.EventRule(values)
	return findings.OfEventRule(rule), rule.Enabled
}
