package codec

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// GraphForms lists the arguments that give a check's graph, of which a check has one: nodes, and each shorthand.
func GraphForms(check views.DeclarativeCheck) []family.Viewer {
	forms := []family.Viewer{check.Nodes()}
	for _, shorthand := range shorthands(check) {
		forms = append(forms, shorthand)
	}
	return forms
}

// shorthands lists the arguments that stand for a whole graph.
func shorthands(check views.DeclarativeCheck) []family.Object {
	return []family.Object{check.HTTP().Object, check.TLS().Object, check.TCP().Object, check.DNS().Object, check.Heartbeat().Object}
}

// ShorthandIn returns the first shorthand that a check sets. It may be unknown.
func ShorthandIn(check views.DeclarativeCheck) (shorthand family.Object, found bool) {
	for _, shorthand := range shorthands(check) {
		if !shorthand.IsNull() {
			return shorthand, true
		}
	}
	return family.Object{}, false
}

// isKnownForVerdicts passes over a shorthand's agent and secret, since no verdict hangs on which they are.
func isKnownForVerdicts(shorthand family.Object) bool {
	http := views.NewHTTPShorthand()
	ignored := family.Names(http.AgentID(), http.CredentialSecretID())
	for name, member := range shorthand.Record() {
		if !family.FullyKnown(member) && !slices.Contains(ignored, name) {
			return false
		}
	}
	return shorthand.IsKnown()
}

func readShorthand(check views.DeclarativeCheck, written family.Object) *graph.Shorthand {
	s := &graph.Shorthand{Place: readPlace(&monitoring.Path{}, written)}
	s.Probe = &graph.Node{Place: s.Place, Config: s.At}
	switch written.Attribute() {
	case check.HTTP().Attribute():
		readHTTPShorthand(s, check.HTTP())
	case check.TLS().Attribute():
		readTLSShorthand(s, check.TLS())
	case check.TCP().Attribute():
		readTCPShorthand(s, check.TCP())
	case check.DNS().Attribute():
		readDNSShorthand(s, check.DNS())
	case check.Heartbeat().Attribute():
		readHeartbeatShorthand(s, check.Heartbeat())
	}
	return s
}

func readHTTPShorthand(s *graph.Shorthand, v views.HTTPShorthand) {
	at := &s.At
	s.Probe.Kind = graph.HTTPRequest
	s.Probe.Templates = templatesIn(v.AgentID().View, v.Body().View, v.Headers().View, v.Method().View, v.URL().View)
	s.Probe.Probe = graph.Probe{
		Agent:           readText(at, v.AgentID()),
		TimeoutMs:       readOpen(at, v.TimeoutMs()),
		Requests:        soleRequest(readRequest(at, v)),
		FollowRedirects: readBool(at, v.FollowRedirects()),
	}
	s.Warn = readInt(at, v.WarnLatencyMs())
	s.Crit = readInt(at, v.CritLatencyMs())
	s.Body = readText(at, v.ExpectedBody())
	s.JSONValues = readTexts(at, v.ExpectedJSON())
	s.Headers = readTexts(at, v.ExpectedHeaders())
	s.SecretID = readText(at, v.CredentialSecretID())
	s.CredentialKind = readText(at, v.CredentialKind())
}

func readTLSShorthand(s *graph.Shorthand, v views.TLSShorthand) {
	at := &s.At
	s.Probe.Kind = graph.TLSHandshake
	s.Probe.Templates = templatesIn(v.AgentID().View, v.Host().View, v.SNI().View)
	s.Probe.Probe = graph.Probe{
		Agent:     readText(at, v.AgentID()),
		TimeoutMs: readOpen(at, v.TimeoutMs()),
		Host:      readText(at, v.Host()),
		Name:      readText(at, v.SNI()),
		Port:      readOpen(at, v.Port()),
	}
	s.Warn = readInt(at, v.WarnDays())
	s.Crit = readInt(at, v.CritDays())
}

func readTCPShorthand(s *graph.Shorthand, v views.TCPShorthand) {
	at := &s.At
	s.Probe.Kind = graph.TCPConnect
	s.Probe.Templates = templatesIn(v.AgentID().View, v.Host().View)
	s.Probe.Probe = graph.Probe{
		Agent:     readText(at, v.AgentID()),
		TimeoutMs: readOpen(at, v.TimeoutMs()),
		Host:      readText(at, v.Host()),
		Port:      readOpen(at, v.Port()),
	}
	s.Warn = readInt(at, v.WarnLatencyMs())
}

func readDNSShorthand(s *graph.Shorthand, v views.DNSShorthand) {
	at := &s.At
	s.Probe.Kind = graph.DNSLookup
	s.Probe.Templates = templatesIn(v.AgentID().View, v.Hostname().View, v.Nameserver().View)
	s.Probe.Probe = graph.Probe{
		Agent:      readText(at, v.AgentID()),
		TimeoutMs:  readOpen(at, v.TimeoutMs()),
		Host:       readText(at, v.Nameserver()),
		Name:       readText(at, v.Hostname()),
		RecordType: readText(at, v.RecordType()),
	}
	s.Answers = readList(at, v.ExpectedAnswers(), textAt)
}

func readHeartbeatShorthand(s *graph.Shorthand, v views.HeartbeatShorthand) {
	s.Probe.Kind = graph.SRQLQuery
	s.Heartbeat = graph.Heartbeat{Check: readText(&s.At, v.Check()), MaxAgeSeconds: readInt(&s.At, v.MaxAgeSeconds())}
}

// WriteShorthand returns the argument that a shorthand is written as.
func WriteShorthand(s *graph.Shorthand) family.Object {
	check := views.DeclarativeCheckOf(family.Record{})
	switch s.Probe.Kind {
	case graph.HTTPRequest:
		check.SetHTTP(writeHTTPShorthand(s))
	case graph.TLSHandshake:
		check.SetTLS(writeTLSShorthand(s))
	case graph.TCPConnect:
		check.SetTCP(writeTCPShorthand(s))
	case graph.DNSLookup:
		check.SetDNS(writeDNSShorthand(s))
	case graph.SRQLQuery:
		check.SetHeartbeat(writeHeartbeatShorthand(s.Heartbeat))
	}
	written, _ := ShorthandIn(check)
	return written
}

func writeHTTPShorthand(s *graph.Shorthand) views.HTTPShorthand {
	v := views.NewHTTPShorthand()
	request := s.Probe.Requests.Items[0]
	return v.
		SetURL(writeText(request.URL)).
		SetMethod(writeText(request.Method)).
		SetHeaders(writeMap(request.Headers, writeText)).
		SetBody(writeText(request.Body)).
		SetExpectedStatuses(writeStatuses(v.ExpectedStatuses(), request)).
		SetFollowRedirects(writeBool(s.Probe.FollowRedirects)).
		SetAgentID(writeText(s.Probe.Agent)).
		SetTimeoutMs(writeInt(graph.WholeNumber(s.Probe.TimeoutMs))).
		SetWarnLatencyMs(writeInt(s.Warn)).
		SetCritLatencyMs(writeInt(s.Crit)).
		SetExpectedBody(writeText(s.Body)).
		SetExpectedJSON(writeMap(s.JSONValues, writeText)).
		SetExpectedHeaders(writeMap(s.Headers, writeText)).
		SetCredentialSecretID(writeText(s.SecretID)).
		SetCredentialKind(writeText(s.CredentialKind))
}

func writeStatuses(to family.Viewer, request graph.Request) attr.Value {
	return writeList(to.Attribute(), request.Statuses, func(status monitoring.Int) attr.Value { return writeInt(status) })
}

func writeTLSShorthand(s *graph.Shorthand) views.TLSShorthand {
	return views.NewTLSShorthand().
		SetHost(writeText(s.Probe.Host)).
		SetPort(writeInt(graph.WholeNumber(s.Probe.Port))).
		SetSNI(writeText(s.Probe.Name)).
		SetAgentID(writeText(s.Probe.Agent)).
		SetTimeoutMs(writeInt(graph.WholeNumber(s.Probe.TimeoutMs))).
		SetWarnDays(writeInt(s.Warn)).
		SetCritDays(writeInt(s.Crit))
}

func writeTCPShorthand(s *graph.Shorthand) views.TCPShorthand {
	return views.NewTCPShorthand().
		SetHost(writeText(s.Probe.Host)).
		SetPort(writeInt(graph.WholeNumber(s.Probe.Port))).
		SetAgentID(writeText(s.Probe.Agent)).
		SetTimeoutMs(writeInt(graph.WholeNumber(s.Probe.TimeoutMs))).
		SetWarnLatencyMs(writeInt(s.Warn))
}

func writeDNSShorthand(s *graph.Shorthand) views.DNSShorthand {
	v := views.NewDNSShorthand()
	answers := writeList(v.ExpectedAnswers().Attribute(), s.Answers, func(answer monitoring.Text) attr.Value { return writeText(answer) })
	return v.
		SetHostname(writeText(s.Probe.Name)).
		SetNameserver(writeText(s.Probe.Host)).
		SetRecordType(writeText(s.Probe.RecordType)).
		SetAgentID(writeText(s.Probe.Agent)).
		SetTimeoutMs(writeInt(graph.WholeNumber(s.Probe.TimeoutMs))).
		SetExpectedAnswers(answers)
}

func writeHeartbeatShorthand(h graph.Heartbeat) views.HeartbeatShorthand {
	return views.NewHeartbeatShorthand().SetCheck(writeText(h.Check)).SetMaxAgeSeconds(writeInt(h.MaxAgeSeconds))
}
