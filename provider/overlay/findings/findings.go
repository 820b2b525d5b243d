// Package findings refuses a plan that gives an object a fault which is sure to keep it from working.
package findings

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/finding"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Gate is the overlay behind accepted_findings.
type Gate struct {
	lifecycle.Base
	Of   func(family.Record) (found []finding.Finding, inForce bool)
	Next lifecycle.Remover

	mutex   sync.Mutex
	removed []finding.Finding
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
func (g *Gate) had(prior family.Record) []finding.Finding {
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
	known := []string{finding.Any}
	for _, code := range finding.Codes {
		known = append(known, code.Name)
	}
	for _, name := range finding.Accepted(c.Config) {
		if !slices.Contains(known, name) {
			c.Diags.AddAttributeError(path.Root(finding.Argument), fmt.Sprintf("Unknown finding %q", name),
				"The guide to findings lists the codes."+spelling.DidYouMean(name, known))
		}
	}
}

// Review reports every finding that is not accepted. A replacement is reviewed as the create that it is.
func (g *Gate) Review(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() || len(c.Forcing) > 0 || c.Diags.HasError() || !family.FullyKnown(c.Planned[finding.Argument]) {
		return
	}
	prior := c.Prior
	if c.Replacement != nil {
		prior = c.Replacement.Prior
	}
	found, inForce := g.Of(c.Planned)
	var had []finding.Finding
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
func isNew(f finding.Finding, found, had []finding.Finding) bool {
	count := func(all []finding.Finding) int {
		return len(slices.DeleteFunc(slices.Clone(all), func(other finding.Finding) bool { return other.Code != f.Code }))
	}
	return count(found) > count(had) && !slices.ContainsFunc(had, func(old finding.Finding) bool { return old.Summary == f.Summary && old.Path.Equal(f.Path) })
}

// Warn reports a finding that hangs on what else the server holds, which can change before the object is used.
func Warn(c *lifecycle.Change, f finding.Finding) {
	f.Code = f.AsWarning()
	Report(c, f)
}

// Report adds a finding at its own level, unless the object accepts it.
func Report(c *lifecycle.Change, f finding.Finding) {
	accepted := finding.Accepted(c.Planned)
	if f.In(accepted) {
		return
	}
	// Terraform shows only the first of several warnings that have one summary.
	summary := fmt.Sprintf("%s (%s)", f.Summary, c.Subject(c.Planned))
	detail := fmt.Sprintf("%s\n\nIf this is meant, accept it:\n\n  %s = [\"%s\"]", f.Detail, finding.Argument, strings.Join(append(accepted, f.Name), `", "`))
	switch {
	case f.Level == finding.Error:
		c.Diags.AddAttributeError(f.Path, summary, detail)
	case f.Path.Equal(path.Empty()):
		c.Diags.AddWarning(summary, detail)
	default:
		c.Diags.AddAttributeWarning(f.Path, summary, detail)
	}
}
