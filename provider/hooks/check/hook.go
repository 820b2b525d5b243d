// Package check holds what is particular to declarative checks.
package check

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Hook is the hook of a check.
type Hook struct {
	Normalizer
	Keeper *alerting.Keeper
}

// Overlays implements hooks.Hook. The graph is planned before anything reads it.
func (h Hook) Overlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{shorthands{}, &document{}, refusals{}, h.Keeper}
}

// OnImport implements hooks.OnImport.
func (Hook) OnImport(ctx context.Context, store *remote.Store, state family.Record) (family.Record, error) {
	return alerting.AdoptRules(ctx, store, state)
}

// AfterRead implements hooks.AfterRead.
func (Hook) AfterRead(state, remote, prior family.Record) family.Record {
	return omitDerived(state, remote, prior)
}

// AfterUpgrade implements hooks.AfterUpgrade.
func (Hook) AfterUpgrade(state family.Record, _ int64) family.Record {
	return alerting.MarkRulesMissing(upgradeFromWholeObject(state))
}

// OnReview implements hooks.OnReview.
func (Hook) OnReview(values family.Record) ([]findings.Finding, bool) {
	c := codec.Check(values)
	return findings.OfCheck(c), c.IsEnabled()
}

// OmitForExport implements hooks.OmitForExport. It drops the arguments that a shorthand leaves null, which export would
// take for damage.
func (Hook) OmitForExport(object family.Record) family.Record {
	check := views.DeclarativeCheckOf(object)
	if !hasShorthand(check) {
		return object
	}
	for _, argument := range impliedArguments(check) {
		if argument.IsNull() {
			delete(object, argument.Attribute().Name)
		}
	}
	return object
}

// ExportComment implements hooks.ExportComment.
func (Hook) ExportComment(ctx context.Context, store *remote.Store, object family.Record) string {
	return alerting.ExportComment(ctx, store, object)
}

// ExportSkipReason implements hooks.ExportSkipReason.
func (Hook) ExportSkipReason(values family.Record) string {
	return alerting.LeftByDrill(views.DeclarativeCheckOf(values).Slug().Value())
}
