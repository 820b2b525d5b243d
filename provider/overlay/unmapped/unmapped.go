// Package unmapped keeps an update from erasing what the server holds inside an argument and Terraform cannot see.
package unmapped

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// pathsKey holds the unmapped paths of the object as it was last seen.
const pathsKey lifecycle.PrivateKey[[]string] = "unheld"

const maxPathsShown = 10

// Guard refuses to send an argument in which the server holds something unmapped, since an argument is sent whole.
type Guard struct{ lifecycle.Base }

// Observed keeps the paths for the next plan.
func (Guard) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	pathsKey.Delete(c)
	if paths := seen.Object.UnmappedPaths(); len(paths) > 0 {
		pathsKey.Store(c, paths)
	}
}

// Review implements lifecycle.Overlay.
func (Guard) Review(_ context.Context, c *lifecycle.Change) {
	if c.Updates() && len(c.Forcing) == 0 {
		paths, _ := pathsKey.Load(c)
		refuse(c, paths, c.Changed)
	}
}

// BeforeWrite reads the object again, because an unmapped key that was added since the plan does not show as an edit.
func (Guard) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	sent := strictArgumentsIn(c.Family, *writes)
	if !c.Updates() || len(sent) == 0 || c.Diags.HasError() {
		return
	}
	object, err := c.Store.Get(ctx, c.Family, c.Prior)
	if err != nil {
		c.Report(ctx, "update", c.Planned, err)
	}
	refuse(c, object.UnmappedPaths(), sent)
}

// strictArgumentsIn names the strict arguments that any of the writes sends.
func strictArgumentsIn(f *family.Family, writes []lifecycle.Write) []string {
	var names []string
	for _, name := range f.Writable() {
		isSent := slices.ContainsFunc(writes, func(w lifecycle.Write) bool { return w.Call.Values.Has(name) })
		if isSent && f.Attribute(name).Strict {
			names = append(names, name)
		}
	}
	return names
}

// refuse adds an error for each argument in sent that has one of the unmapped paths inside it.
func refuse(c *lifecycle.Change, paths, sent []string) {
	for _, name := range sent {
		erased := slices.DeleteFunc(slices.Clone(paths), func(at string) bool {
			return !strings.HasPrefix(at, name+".") && !strings.HasPrefix(at, name+"[")
		})
		if len(erased) == 0 {
			continue
		}
		if more := len(erased) - maxPathsShown; more > 0 {
			erased = append(erased[:maxPathsShown], fmt.Sprintf("and %d more", more))
		}
		summary := fmt.Sprintf("Changing %s would erase part of %s", name, c.Subject(c.Prior))
		c.Diags.AddAttributeError(path.Root(name), summary, fmt.Sprintf(
			"The server holds keys that this provider does not know, or values of another type:\n\n  %s\n\n"+
				"An update sends %s whole and without them, so nothing was changed. "+
				"Upgrade the provider if the server is newer, or remove or correct them in ServiceRadar. "+
				"Until then, edit %[2]s there, and list it under ignore_changes.", strings.Join(erased, "\n  "), name))
	}
}
