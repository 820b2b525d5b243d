package findings

import (
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// OfNewProbes lists what a real agent may fail on a sound target, for the probes that did not have that fault before.
// Newer agents may be mended, so a probe that exists is not warned of again.
func OfNewProbes(planned, prior *graph.Check) []Finding {
	var found []Finding
	for _, n := range planned.Probes() {
		old := prior.Node(n.ID.Value)
		if planned.DialsName(n) && !prior.DialsName(old) {
			found = append(found, probeByName(n))
		}
		if slot, isSet := credentialOf(n); isSet {
			if _, wasSet := credentialOf(old); !wasSet {
				found = append(found, credentialNotSent(slot))
			}
		}
	}
	return found
}

func probeByName(n *graph.Node) Finding {
	at := n.Config
	if n.Host.IsKnown() {
		at = n.Host.At
	}
	remedy := "Give an address."
	if n.Kind == graph.TLSHandshake {
		remedy = "Give host an address, and put the name in sni."
	}
	return Finding{
		Code: ProbeByName, Path: at, Summary: "An agent may deny a probe by host name",
		Detail: "Known agents dial only the addresses that a check spells out, so this probe would be down on a sound target. " + remedy,
	}
}

// credentialOf returns the first slot that a node, which may be nil, signs in with.
func credentialOf(n *graph.Node) (slot monitoring.Text, isSet bool) {
	if n == nil {
		return slot, false
	}
	for _, request := range n.Requests.Items {
		if request.Slot.IsKnown() {
			return request.Slot, true
		}
	}
	return slot, false
}

func credentialNotSent(slot monitoring.Text) Finding {
	return Finding{
		Code: CredentialNotSent, Path: slot.At, Summary: "An agent may not send the probe's credential",
		Detail: "Known agents send none in a scheduled run, so a sound target would answer 401 and the check would be down. " +
			"Probe a page that needs no credential, or see the check's first verdict before you rely on it.",
	}
}
