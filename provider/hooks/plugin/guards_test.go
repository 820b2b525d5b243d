package plugin_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/plugin"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// assigned is a disabled assignment on edge-1, of a package with the given schema.
func assigned(t *testing.T, schema, params string) (*overlaytest.Bench, family.Record) {
	t.Helper()
	b := overlaytest.New(t, families.PluginAssignment)
	probe := b.Server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": "p", "version": "1.0.0", "config_schema": json.RawMessage(schema)})
	return b, b.Insert(emulator.Object{"agent_uid": "edge-1", "plugin_package_id": probe, "enabled": false, "params": json.RawMessage(params)})
}

func TestAReplacementThatCannotBeCheckedIsRefused(t *testing.T) {
	fail := func(path emulator.Collection) func(*emulator.Server) {
		return func(s *emulator.Server) {
			s.Inject(emulator.Fault{Path: string(path), Times: -1, Effect: emulator.Respond(http.StatusInternalServerError, "application/json", `{"errors":{"detail":"Internal Server Error"}}`)})
		}
	}
	crowd := func(s *emulator.Server) {
		for i := range 1000 {
			s.Insert(emulator.Agents, emulator.Object{"uid": fmt.Sprint("crowd-", i), "last_seen": time.Date(2001, 1, 1, 0, 0, i, 0, time.UTC)})
		}
		s.Edit(emulator.Agents, "edge-2", emulator.Object{"status": "disconnected"})
	}
	for name, each := range map[string]struct {
		prepare func(*emulator.Server)
		planned family.Record
		says    []string
	}{
		"agents fail":          {fail(emulator.Agents), nil, []string{"Cannot tell whether agent"}},
		"assignments fail":     {fail(emulator.PluginAssignments), family.Record{"enabled": types.BoolUnknown()}, []string{"already runs", "holds secret"}},
		"connected in a crowd": {crowd, nil, nil},
		"offline in a crowd":   {crowd, overlaytest.Text("agent_uid", "edge-2"), []string{"is disconnected"}},
		"past the cap":         {crowd, overlaytest.Text("agent_uid", "edge-offline"), []string{"Cannot tell whether agent"}},
		"unknown agent":        {nil, family.Record{"agent_uid": types.StringUnknown()}, []string{"Cannot tell whether"}},
		"unknown package":      {nil, family.Record{"plugin_package_id": types.StringUnknown()}, []string{"Cannot tell whether"}},
	} {
		t.Run(name, func(t *testing.T) {
			b, prior := assigned(t, `{}`, `{}`)
			if each.prepare != nil {
				each.prepare(b.Server)
			}
			c := b.Change(nil, records.Merged(prior, each.planned))
			if (plugin.Hook{}).Review(t.Context(), c); c.Diags.HasError() {
				t.Errorf("a first assignment loses nothing, and got %v", *c.Diags)
			}
			c = b.Change(nil, c.Planned)
			c.Replacement = &lifecycle.Replacement{Prior: prior}
			plugin.Hook{}.Review(t.Context(), c)
			if overlaytest.Says(t, c, each.says...); c.Diags.WarningsCount() > 0 {
				t.Errorf("a warning stops nothing: %v", *c.Diags)
			}
		})
	}
}

func TestThePlanWaivesTheKeysThatTheServerDoes(t *testing.T) {
	const hidden, materialized = `"x-serviceradar-ui-hidden":true`, `"x-serviceradar-credential-materialized":true`
	for property, waived := range map[string]bool{
		materialized: true, hidden: true, hidden + `,"default":null`: true, hidden + `,"secretRef":true,"default":" "`: true,
		hidden + `,"secretRef":true,"default":"x"`: false, `"x-serviceradar-ui-hidden":false`: false,
		`"default":{},"required":["inner"],"properties":{"inner":{` + materialized + `}}`: false,
	} {
		b, prior := assigned(t, `{"$schema":"urn:example:draft","required":["key"],"properties":{"key":{`+property+`}}}`, `{}`)
		c := b.Change(nil, records.Merged(prior, overlaytest.Text("params", "{}")))
		plugin.Hook{}.Review(t.Context(), c)
		values, f := c.Family.Sendable(c.Planned, c.Family.Writable()), c.Family
		_, err := c.Store.Write(t.Context(), f, f.Create, family.Call{Values: values})
		if c.Diags.HasError() == waived || (err == nil) != waived {
			t.Errorf("for %s the plan says %v, and the server %v", property, *c.Diags, err)
		}
	}
}

func TestTakingANestedSecretOutOfParamsClearsStateAlone(t *testing.T) {
	b, prior := assigned(t, `{"properties":{"tls":{"properties":{"sni":{},"key":{"secretRef":true}}}}}`, `{"tls":{"key":"material","sni":"a"}}`)
	planned := overlaytest.Text("params", `{"tls":{"sni":"a"}}`)
	c, writes := b.Change(prior, records.Merged(prior, planned)), []lifecycle.Write{{Call: family.Call{Values: planned}}}
	plugin.Hook{}.Plan(t.Context(), c)
	plugin.Hook{}.BeforeWrite(t.Context(), c, &writes)
	if sent := writes[0].Call.Values.Text("params"); !c.Sets("params") || !strings.Contains(sent, "material") {
		t.Errorf("the plan changes %v, and the write sends %s", c.Changed, sent)
	}
}
