package hooks

import (
	"context"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var (
	site        = families.EdgeSiteFields
	outsideSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

// slugRule is the Normalizer that foresees the slug which the server makes from a name. Only a slug tells sites apart.
type slugRule struct{}

func (slugRule) Declared(values family.Record) family.Record {
	slug := strings.Trim(outsideSlug.ReplaceAllString(strings.ToLower(site.Name.In(values).ValueString()), "-"), "-")
	if slug == "" || family.Known(site.Slug.Canonical(values)) {
		return values
	}
	return records.Merged(values, family.Record{site.Slug.Name(): types.StringValue(slug)})
}

func (slugRule) Held(object, _ family.Record) family.Record { return object }

type edgeSiteHook struct{ lifecycle.Base }

// Plan counts a slug that is given and not yet known as a change, which slugRule would take for one that is left out.
func (edgeSiteHook) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Updates() && site.Slug.In(c.Config).IsUnknown() {
		c.Changed = append(c.Changed, site.Slug.Name())
	}
}

// Review refuses a create that is sure to fail, before a replacement has deleted the old site.
func (edgeSiteHook) Review(_ context.Context, c *lifecycle.Change) {
	if !c.Creates() || site.Slug.In(c.Config).IsUnknown() {
		return
	}
	declared := slugRule{}.Declared(c.Config)
	slug, name := site.Slug.Canonical(declared), site.Name.In(declared)
	if slug.IsNull() && family.Known(name) {
		c.Diags.AddAttributeError(site.Name.Path(), "Cannot make a slug for "+c.Subject(declared),
			"ServiceRadar makes a slug from the ASCII letters and digits of the name, and this one has none. Set slug.")
	}
}

// BeforeWrite expects the slug that the server will make, without sending it, so that a create whose answer is lost is found.
func (edgeSiteHook) BeforeWrite(_ context.Context, _ *lifecycle.Change, writes *[]lifecycle.Write) {
	for i, w := range *writes {
		(*writes)[i].Target = slugRule{}.Declared(w.Target)
	}
}
