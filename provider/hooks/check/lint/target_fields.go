package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// targetFields are what target.<field> may name, by mode.
var targetFields = map[string]struct {
	server []string // in a node that the server evaluates
	probe  []string // in a probe's {{...}}, which both sides substitute
	agent  []string // where only the agent substitutes; nil where any key of a device's metadata may be meant
}{
	singleton: {
		server: []string{"url", "host", "port"},
		probe:  []string{"url", "host", "port"},
		agent:  []string{"url", "host", "hostname", "port", "target_key", "target_kind"},
	},
	srqlDevices: {
		server: []string{"uid", "ip", "hostname", "host", "tags.<key>"},
		probe:  []string{"uid", "ip", "hostname", "host", "url", "port"},
	},
	serviceTargets: {
		server: []string{"id", "url", "host", "port"},
		probe:  []string{"url", "host", "port"},
		agent:  []string{"url", "host", "hostname", "port", "target_key", "target_kind", "service_target_id"},
	},
}

func (c *check) targetPlaceholder(p placeholder, field string) {
	mode, binding := c.mode(), c.TargetBinding()
	byMode, isProbe := targetFields[mode], p.node.is(probeKinds...)
	metadata, _ := binding.Metadata().Sent().(map[string]any)
	if mode == singleton {
		byMode.agent = append(slices.Sorted(maps.Keys(metadata)), byMode.agent...)
	}
	var available []string
	switch {
	case isProbe && !p.agentOnly:
		available = byMode.probe
	case isProbe || c.evaluator == onAgent:
		if !binding.Metadata().IsUnknown() {
			available = byMode.agent
		}
	case c.evaluator == onServer:
		available = byMode.server
	}
	if strings.HasPrefix(field, "tags.") {
		field = "tags.<key>"
	}
	switch {
	case available == nil:
	case !slices.Contains(available, field):
		remedy := fmt.Sprintf(" Here the mode %s has: %s.", mode, strings.Join(available, ", "))
		if isProbe && slices.Contains(byMode.agent, field) {
			remedy += fmt.Sprintf(" Outside a host name, write $${target.%s}, which only the agent substitutes.", field)
		} else if mode != srqlDevices && slices.Contains(targetFields[srqlDevices].probe, field) {
			remedy += ` To probe devices, use for_each over the rows of a serviceradar_query.`
		}
		c.report(p.code(), p.at, fmt.Sprintf("Targets have no field %q", field), p.consequence()+remedy)
	case metadata[field] == nil && c.bindingLacks(field):
		c.report(p.code(), p.at, "target_binding sets no "+field, fmt.Sprintf("%s Set target_binding.%s, or write the value itself.", p.consequence(), field))
	}
}

// bindingLacks reports whether a target field that only target_binding supplies is not set there.
func (c *check) bindingLacks(field string) bool {
	binding := c.TargetBinding()
	given, supplied := map[string]family.Text{"url": binding.URL(), "port": binding.Port(), "host": binding.Host()}[field]
	return supplied && given.IsNull() && (field != "host" || c.mode() != srqlDevices)
}
