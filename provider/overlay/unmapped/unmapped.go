// Package unmapped keeps an update from erasing what the server holds inside an argument and Terraform cannot see.
package unmapped

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const pathsKey lifecycle.PrivateKey[[]string] = "unheld"

const pathsNamed = 10

// Guard refuses to send such an argument, since an argument is sent whole.
type Guard struct{ lifecycle.Base }

// Observed keeps the paths for the next plan.
func (Guard) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	delete(c.Private, string(pathsKey))
	if paths := seen.Object.UnmappedPaths(); len(paths) > 0 {
		pathsKey.Store(c, paths)
	}
}

// Review implements lifecycle.Overlay.
func (Guard) Review(_ context.Context, c *lifecycle.Change) {
	if paths, _ := pathsKey.Load(c); c.Updates() && len(c.Forcing) == 0 {
		refuse(c, paths, c.Changed)
	}
}

// BeforeWrite reads the object again, because what has come since the plan differs from state in nothing.
func (Guard) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	sent := slices.DeleteFunc(c.Family.Writable(), func(name string) bool {
		return !c.Family.Attribute(name).Strict || !slices.ContainsFunc(*writes, func(w lifecycle.Write) bool { return w.Call.Values.Has(name) })
	})
	if !c.Updates() || len(sent) == 0 || c.Diags.HasError() {
		return
	}
	object, err := c.Store.Get(ctx, c.Family, c.Prior)
	if err != nil {
		c.Report(ctx, "update", c.Planned, err)
	}
	refuse(c, object.UnmappedPaths(), sent)
}

func refuse(c *lifecycle.Change, paths, sent []string) {
	for _, name := range sent {
		erased := slices.DeleteFunc(slices.Clone(paths), func(at string) bool {
			return !strings.HasPrefix(at, name+".") && !strings.HasPrefix(at, name+"[")
		})
		if more := len(erased) - pathsNamed; more > 0 {
			erased = append(erased[:pathsNamed], fmt.Sprintf("and %d more", more))
		}
		if len(erased) > 0 {
			c.Diags.AddAttributeError(path.Root(name), fmt.Sprintf("Changing %s would erase part of %s", name, c.Subject(c.Prior)), fmt.Sprintf(
				"The server holds keys that this provider does not know, or values of another type:\n\n  %s\n\n"+
					"An update sends %s whole and without them, so nothing was changed. Upgrade the provider if the server is newer, or remove or correct them in "+
					"ServiceRadar. Until then, edit %[2]s there, and list it under ignore_changes.", strings.Join(erased, "\n  "), name))
		}
	}
}
