package overlaytest

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Creating plans a configuration, with the defaults of what it leaves out.
func (b *Bench) Creating(config family.Record) *lifecycle.Change {
	config["name"] = types.StringValue("mine")
	c := b.Change(nil, config)
	for _, a := range b.Parts.Family.Attributes {
		if config[a.Name] == nil && a.Default != nil {
			c.Planned[a.Name] = a.Default
		}
	}
	return c
}

// Warns has an overlay review a change, and expects a warning for each "summary|detail" pair of phrases, in order, and nothing else.
func Warns(t *testing.T, overlay lifecycle.Overlay, c *lifecycle.Change, want ...string) {
	t.Helper()
	overlay.Review(t.Context(), c)
	if len(*c.Diags) != len(want) || c.Diags.HasError() {
		t.Errorf("%v: got %v, want %q", c.Config, *c.Diags, want)
		return
	}
	for i, got := range *c.Diags {
		summary, detail, _ := strings.Cut(want[i], "|")
		if !strings.Contains(got.Summary(), summary) || !strings.Contains(got.Summary(), `"mine"`) || !strings.Contains(got.Detail(), detail) {
			t.Errorf("%v: got %v, want %q", c.Config, got, want[i])
		}
	}
}

// InsertSNMPSecret puts a secret named lab on the server, and returns its ID.
func (b *Bench) InsertSNMPSecret() string {
	return b.Server.Insert(emulator.Secrets, emulator.Object{"name": "lab", "provider": "snmp", "metadata": emulator.Object{"auth_method": "community"}})
}
