package codec

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// requestView has the keys that a request, a journey's step and the http shorthand share.
type requestView interface {
	URL() family.Text
	Method() family.Text
	Body() family.Text
	Headers() family.Map[family.Text]
	ExpectedStatuses() family.List[family.Int]
}

func readRequest(at *monitoring.Path, v requestView) graph.Request {
	return graph.Request{
		Place:    monitoring.Place{At: *at, Presence: monitoring.Present},
		URL:      readText(at, v.URL()),
		Method:   readText(at, v.Method()),
		Body:     readText(at, v.Body()),
		Headers:  readTexts(at, v.Headers()),
		Statuses: readList(at, v.ExpectedStatuses(), intAt),
	}
}

func soleRequest(request graph.Request) monitoring.List[graph.Request] {
	return monitoring.List[graph.Request]{Place: request.Place, Items: []graph.Request{request}}
}

func readHTTPRequest(at *monitoring.Path, v views.CheckHTTPRequest) graph.Probe {
	request := readRequest(at, v)
	request.Slot = readText(at, v.CredentialSlot())
	return graph.Probe{
		Agent:           readText(at, v.AgentID()),
		TimeoutMs:       readOpen(at, v.TimeoutMs()),
		Requests:        soleRequest(request),
		FollowRedirects: readBool(at, v.FollowRedirects()),
	}
}

func readJourney(at *monitoring.Path, v views.CheckHTTPJourney) graph.Probe {
	steps := readList(at, v.Steps(), readStep)
	for i, step := range steps.Items {
		if step.ID.IsNull() {
			steps.Items[i].ID = monitoring.Derived(step.At, fmt.Sprint("step_", i+1))
		}
	}
	return graph.Probe{
		Agent:       readText(at, v.AgentID()),
		TimeoutMs:   readOpen(at, v.TimeoutMs()),
		Requests:    steps,
		JourneySlot: readText(at, v.CredentialSlot()),
	}
}

func readStep(place monitoring.Place, v views.CheckStep) graph.Request {
	at := &place.At
	step := readRequest(at, v)
	step.Slot = readText(at, v.CredentialSlot())
	step.Extract = readOpen(at, v.Extract())
	step.Assertions = readOpen(at, v.Assertions())
	step.ID = readText(at, v.ID())
	if step.ID.IsNull() {
		step.ID = readText(at, v.Name())
	}
	return step
}

func readTCPConnect(at *monitoring.Path, v views.CheckTCPConnect) graph.Probe {
	return graph.Probe{
		Agent:     readText(at, v.AgentID()),
		TimeoutMs: readOpen(at, v.TimeoutMs()),
		Host:      readText(at, v.Host()),
		Port:      readOpen(at, v.Port()),
	}
}

func readTLSHandshake(at *monitoring.Path, v views.CheckTLSHandshake) graph.Probe {
	return graph.Probe{
		Agent:     readText(at, v.AgentID()),
		TimeoutMs: readOpen(at, v.TimeoutMs()),
		Host:      readText(at, v.Host()),
		Name:      readText(at, v.SNI()),
		Port:      readOpen(at, v.Port()),
		MinDays:   readOpen(at, v.MinDaysRemaining()),
	}
}

func readDNSLookup(at *monitoring.Path, v views.CheckDNSLookup) graph.Probe {
	name := v.Hostname()
	if name.IsNull() {
		name = v.Host()
	}
	return graph.Probe{
		Agent:      readText(at, v.AgentID()),
		TimeoutMs:  readOpen(at, v.TimeoutMs()),
		Host:       readText(at, v.Nameserver()),
		Name:       readText(at, name),
		RecordType: readText(at, v.RecordType()),
	}
}
