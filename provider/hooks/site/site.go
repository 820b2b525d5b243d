// Package site predicts the slug that ServiceRadar gives an edge site.
package site

import (
	"context"
	"maps"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var outsideSlug = regexp.MustCompile(`[^a-z0-9]+`)

// Normalizer fills in the slug that the server makes from a name. Only a slug tells sites apart.
type Normalizer struct{}

// NormalizeConfig implements lifecycle.Normalizer.
func (Normalizer) NormalizeConfig(values family.Record) family.Record {
	site := views.EdgeSiteOf(maps.Clone(values))
	// The server lower-cases in full: İ becomes i and a combining dot, where strings.ToLower gives i alone.
	lower := cases.Lower(language.Und).String(site.Name().Value())
	slug := strings.Trim(outsideSlug.ReplaceAllString(lower, "-"), "-")
	if slug != "" && !site.Slug().IsKnown() {
		site.SetSlug(types.StringValue(slug))
	}
	return site.Record()
}

// NormalizeRemote implements lifecycle.Normalizer.
func (Normalizer) NormalizeRemote(object, _ family.Record) family.Record { return object }

// Hook is the hook of an edge site, and its only overlay.
type Hook struct {
	lifecycle.Base
	Normalizer
}

// Overlays implements hooks.Hook.
func (h Hook) Overlays() []lifecycle.Overlay { return []lifecycle.Overlay{h} }

// Plan counts a slug that is given and not yet known as a change, which Normalizer would take for one that is left out.
func (Hook) Plan(_ context.Context, c *lifecycle.Change) {
	slug := views.EdgeSiteOf(c.Config).Slug()
	if c.Updates() && slug.IsUnknown() {
		c.Changed = append(c.Changed, slug.Name())
	}
}

// Review refuses a create that is sure to fail, before a replacement has deleted the old site.
func (Hook) Review(_ context.Context, c *lifecycle.Change) {
	site := views.EdgeSiteOf(Normalizer{}.NormalizeConfig(c.Config))
	if c.Creates() && site.Slug().IsNull() && family.Known(site.Name().Raw()) {
		c.Diags.AddAttributeError(site.Name().At(), "Cannot make a slug for "+c.Subject(c.Config),
			"ServiceRadar makes a slug from the ASCII letters and digits of the name, and this one has none. Set slug.")
	}
}

// BeforeWrite expects the slug that the server will make, without sending it, so that a create whose answer is lost is found.
func (Hook) BeforeWrite(_ context.Context, _ *lifecycle.Change, writes *[]lifecycle.Write) {
	for i, w := range *writes {
		(*writes)[i].Target = Normalizer{}.NormalizeConfig(w.Target)
	}
}
