// Package validate holds the small overlays that refuse bad arguments, or explain why the server did.
package validate

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Advice adds the remedies of generator_config.yml to the refusals that they answer.
// It goes after every overlay that rewrites a diagnostic.
type Advice struct{ lifecycle.Base }

// Explain implements lifecycle.Overlay.
func (Advice) Explain(_ context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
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
