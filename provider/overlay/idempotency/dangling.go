package idempotency

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// danglingReference is an argument that names an object which does not exist.
type danglingReference struct {
	at     path.Path
	target *family.Family
	id     string
}

// findDangling reads the objects that values refer to, until one is absent. It returns nil if none is.
func (s *Base) findDangling(ctx context.Context, c *lifecycle.Change, values family.Record) *danglingReference {
	var found *danglingReference
	visit := func(v family.View) {
		i := slices.IndexFunc(s.Families, func(f *family.Family) bool { return f.Name == v.Attribute().References })
		id, isText := v.Stored().(types.String)
		if found != nil || i < 0 || !isText || id.IsUnknown() {
			return
		}
		target := s.Families[i]
		_, err := c.Store.Get(ctx, target, family.Record{target.Key: id})
		if errors.Is(err, remote.ErrAbsent) {
			found = &danglingReference{at: v.ExactPath(), target: target, id: id.ValueString()}
		}
	}
	for name, value := range c.Family.Sendable(values, c.Family.Writable()) {
		c.Family.Attribute(name).View(value).Walk(visit)
	}
	return found
}
