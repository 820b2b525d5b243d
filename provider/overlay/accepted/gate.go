// Package accepted reports the findings that an object does not accept, and refuses a plan that gives it a new error.
package accepted

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Gate is the overlay behind accepted_findings.
type Gate struct {
	lifecycle.Base
	Of   func(family.Record) (found []findings.Finding, inForce bool)
	Next lifecycle.Remover

	mutex   sync.Mutex
	removed []findings.Finding
}

// Remove remembers what the object had. An apply plans a replacement's create again, with no sign of what it replaces,
// and refusing it then would lose the object.
func (g *Gate) Remove(ctx context.Context, c *lifecycle.Change) error {
	had := g.had(c.Prior)
	g.mutex.Lock()
	g.removed = append(g.removed, had...)
	g.mutex.Unlock()
	return g.Next.Remove(ctx, c)
}

// had lists the findings of an object that was in force or, for none, of those that this run has removed.
func (g *Gate) had(prior family.Record) []findings.Finding {
	if prior == nil {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		return g.removed
	}
	found, inForce := g.Of(prior)
	if !inForce {
		return nil
	}
	return found
}

// Validate refuses a code that does not exist.
func (*Gate) Validate(c *lifecycle.Change) {
	known := []string{findings.AnyCode}
	for _, code := range findings.Codes {
		known = append(known, code.Name)
	}
	for _, name := range codec.AcceptedFindings(c.Config) {
		if !slices.Contains(known, name) {
			c.Diags.AddAttributeError(path.Root(codec.AcceptedFindingsArgument), fmt.Sprintf("Unknown finding %q", name),
				"The guide to findings lists the codes."+spelling.DidYouMean(name, known))
		}
	}
}

// Review reports every finding that is not accepted. A replacement is reviewed as the create that it is.
func (g *Gate) Review(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() || len(c.Forcing) > 0 || c.Diags.HasError() || !family.FullyKnown(c.Planned[codec.AcceptedFindingsArgument]) {
		return
	}
	prior := c.Prior
	if c.Replacement != nil {
		prior = c.Replacement.Prior
	}
	found, inForce := g.Of(c.Planned)
	var had []findings.Finding
	if len(found) > 0 {
		had = g.had(prior)
	}
	for _, f := range found {
		if c.ConfigUnchanged || !inForce || !isNew(f, found, had) {
			f.Code = f.AsWarning()
		}
		Report(c, f)
	}
}

// isNew goes by the number of findings with the code, since an edit can move an old one or change its words.
func isNew(f findings.Finding, found, had []findings.Finding) bool {
	isSame := func(old findings.Finding) bool { return old.Summary == f.Summary && old.Path.Equal(f.Path) }
	return count(f.Code, found) > count(f.Code, had) && !slices.ContainsFunc(had, isSame)
}

func count(code findings.Code, all []findings.Finding) int {
	n := 0
	for _, f := range all {
		if f.Code == code {
			n++
		}
	}
	return n
}
