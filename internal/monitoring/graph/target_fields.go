package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// AnyTag stands for every tag of a device among the names of a target's fields.
const AnyTag = "tags.<key>"

// TargetFields are what target.<field> may name.
type TargetFields struct {
	Server []string // in a node that the server evaluates
	Probe  []string // in a probe's {{...}}, which both sides fill in
	Agent  []string // where only the agent fills in; nil where any key of a device's metadata may be meant
}

var (
	bindingFields = []string{"url", "host", "port"}
	agentFields   = []string{"url", "host", "hostname", "port", "target_key", "target_kind"}

	targetFields = map[string]TargetFields{
		Singleton: {Server: bindingFields, Probe: bindingFields, Agent: agentFields},
		Devices: {
			Server: []string{"uid", "ip", "hostname", "host", AnyTag},
			Probe:  []string{"uid", "ip", "hostname", "host", "url", "port"},
		},
		ServiceTargets: {
			Server: slices.Concat([]string{"id"}, bindingFields),
			Probe:  bindingFields,
			Agent:  slices.Concat(agentFields, []string{"service_target_id"}),
		},
	}
)

// TargetFieldsOf lists the fields that the targets of a mode have.
func TargetFieldsOf(mode string) TargetFields { return targetFields[mode] }

// TargetFieldName is a field's name among TargetFields.
func TargetFieldName(field string) string {
	if strings.HasPrefix(field, "tags.") {
		return AnyTag
	}
	return field
}

// Fields lists those that the binding's targets have. A singleton's metadata adds to the agent's.
func (b TargetBinding) Fields() TargetFields {
	fields := targetFields[b.Mode]
	if b.Mode == Singleton {
		fields.Agent = append(slices.Sorted(maps.Keys(b.metadata())), fields.Agent...)
	}
	return fields
}

func (b TargetBinding) metadata() monitoring.Object {
	metadata, _ := b.Metadata.Value.(monitoring.Object)
	return metadata
}

// Lacks reports a field that only the binding supplies, and that it does not set.
func (b TargetBinding) Lacks(field string) bool {
	given, isSupplied := map[string]open{"url": b.URL, "host": b.Host, "port": b.Port}[field]
	isTheDevices := field == "host" && b.Mode == Devices
	return isSupplied && given.IsNull() && !isTheDevices && b.metadata()[field] == nil
}

// FirstTargetKey is the key of the binding's first target, or of any device.
func (b TargetBinding) FirstTargetKey() string {
	switch b.Mode {
	case Devices:
		return "device:any"
	case ServiceTargets:
		return "service:" + cmp.Or(b.firstTargetID(), "any")
	}
	return Singleton
}

func (b TargetBinding) firstTargetID() string {
	for _, id := range monitoring.KnownItems(b.TargetIDs) {
		return id
	}
	return ""
}

// standInDevice is the target over devices, where a situation names none.
var standInDevice = monitoring.Object{
	"uid": "device-1", "ip": "192.0.2.1", "hostname": "device.example.com", "host": "device.example.com", AnyTag: "tag",
}

// targetValue is a field of the first target on one side; nil where it has none.
func (c *Check) targetValue(field string, onAgent bool) value {
	b := c.Target
	name := TargetFieldName(field)
	if b.Mode == Devices && (!onAgent || name == AnyTag) {
		return standInDevice[name]
	}
	available := b.Fields().Server
	if onAgent {
		available = b.Fields().Agent
	}
	if available != nil && !slices.Contains(available, name) {
		return nil
	}
	if own := b.ownValue(name); own != nil || !onAgent {
		return own
	}
	return b.metadata()[name]
}

func (b TargetBinding) ownValue(field string) value {
	switch field {
	case "url":
		return b.URL.Value
	case "host", "hostname":
		return b.Host.Value
	case "port":
		return b.Port.Value
	case "id", "service_target_id":
		return b.firstTargetID()
	case "target_key":
		return b.FirstTargetKey()
	case "target_kind":
		if b.Mode == ServiceTargets {
			return "service_target"
		}
		return Singleton
	}
	return nil
}
