// Package advice adds a family's remedies, from generator_config.yml, to the refusals that they answer.
package advice

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Remedies is the overlay. It goes after every overlay that rewrites a diagnostic.
type Remedies struct{ lifecycle.Base }

// Explain implements lifecycle.Overlay.
func (Remedies) Explain(_ context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
	for _, entry := range c.Family.Advice {
		if !f.Refusal.Says(entry.Says) || f.Refusal.Status == http.StatusUnauthorized {
			continue
		}
		f.Paragraphs = append(f.Paragraphs, entry.Remedy)
		if entry.Attribute != "" {
			f.Path = path.Root(entry.Attribute)
		}
	}
}
