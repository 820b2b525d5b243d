package graph

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Outcome is what becomes of a probe before its target has any say.
type Outcome int

// The outcomes. A dropped target is never sent to the agent, and so gets no verdict.
const (
	Reaches Outcome = iota
	Dropped
	Fails
	NoSuchName
)

// ProbeTarget is where a probe, or one step of a journey, goes.
type ProbeTarget struct {
	Address string // a URL, or a host and a port
	Host    string
	Port    float64
	Outcome Outcome
	// Problem says what is wrong with the value at ProblemAt. It is empty where the outcome has another cause.
	Problem   string
	ProblemAt monitoring.Path
}

// recordTypes are those that a lookup can ask for.
var recordTypes = []string{"A", "AAAA", "CNAME", "MX", "NS", "PTR", "TXT"}

const highestPort = 65535

var (
	unfitForAHost = regexp.MustCompile(`[\s/\\@?#]`)
	hostName      = regexp.MustCompile(`^[\pL\d_.-]+$`)
	urlAuthority  = regexp.MustCompile(`^https?://(\[[^\]]*\]|[^/?#:]*)(?::([^/?#]*))?`)
	hostAndPort   = regexp.MustCompile(`^([^:\[\]]+):(\d+)$`)
)

// ProbeTargets has one entry for each step of a journey, and one for any other probe.
func (c *Check) ProbeTargets(n *Node) []ProbeTarget {
	if !n.Is(HTTPRequest, HTTPJourney) {
		return []ProbeTarget{c.afterFilling(n, c.hostTarget(n), n.Host.Value, n.Name.Value)}
	}
	var targets []ProbeTarget
	for _, request := range n.Requests.Items {
		target := c.urlTarget(request.URL)
		slot := cmp.Or(request.Slot.Value, n.JourneySlot.Value)
		if slot != "" && !c.isBound(slot) {
			target = ProbeTarget{Outcome: Dropped}
		}
		targets = append(targets, c.afterFilling(n, target, request.texts()...))
	}
	return targets
}

// afterFilling follows a probe's placeholders: the server fills them in to allow its hosts, and the agent to send it.
func (c *Check) afterFilling(n *Node, target ProbeTarget, templates ...string) ProbeTarget {
	if !c.serverResolves(n, nil) {
		return ProbeTarget{Outcome: Dropped}
	}
	_, agentResolves := filler{check: c, onAgent: true}.fill(strings.Join(templates, " "))
	hostIsAllowed := !strings.Contains(target.Host, "${")
	if target.Outcome != Dropped && (!agentResolves || !hostIsAllowed) {
		target.Outcome = Fails
		target.Problem = ""
	}
	target.Address = c.Fill(target.Address)
	return target
}

func (t ProbeTarget) with(outcome Outcome, at monitoring.Path, problem string) ProbeTarget {
	t.Outcome = outcome
	t.ProblemAt = at
	t.Problem = problem
	return t
}

func (c *Check) urlTarget(template text) ProbeTarget {
	target := ProbeTarget{Address: c.fillOnServer(template.Value)}
	port := ""
	if groups := urlAuthority.FindStringSubmatch(target.Address); groups != nil {
		target.Host = groups[1]
		port = groups[2]
		target.Port, _ = monitoring.AsNumber(port)
	}
	switch {
	case target.Host == "":
		return target.with(Dropped, template.At, "The URL has no host. Write it as https://HOST/PATH.")
	case strings.ContainsFunc(WithoutPlaceholders(target.Address, "0"), unicode.IsSpace):
		return target.with(Dropped, template.At, "The URL holds white space. Write %20, or use urlencode().")
	case strings.ContainsAny(target.Host+port, `@\`):
		return target.with(Dropped, template.At, `The URL's host holds @ or \.`)
	case target.Port > highestPort:
		return target.with(Dropped, template.At, "The URL's port is above 65535.")
	}
	return target
}

// DialsName reports a node, which may be nil, that is known to connect to a host name, and not by HTTP.
func (c *Check) DialsName(n *Node) bool {
	if !n.Is(TCPConnect, TLSHandshake, DNSLookup) || n.Host.IsUnknown() {
		return false
	}
	host, _ := c.dialed(n)
	_, err := netip.ParseAddr(host)
	return err != nil && hostName.MatchString(host)
}

// dialed returns the host and the port that a probe without a URL connects to.
func (c *Check) dialed(n *Node) (host string, port float64) {
	host = c.fillOnServer(cmp.Or(n.Host.Value, monitoring.AsText(c.Target.Host.Value)))
	if groups := hostAndPort.FindStringSubmatch(host); groups != nil && n.Kind == DNSLookup {
		port, _ = monitoring.AsNumber(groups[2])
		return groups[1], port
	}
	// The agent cannot read a placeholder in a port, and takes the binding's.
	port, isWritten := monitoring.AsNumber(n.Port.Value)
	if !isWritten {
		usualPorts := map[Kind]string{TLSHandshake: "443", DNSLookup: "53"}
		port, _ = monitoring.AsNumber(cmp.Or(monitoring.AsText(c.Target.Port.Value), usualPorts[n.Kind]))
	}
	return host, port
}

func (c *Check) hostTarget(n *Node) ProbeTarget {
	const unfit = `A host may hold no white space and none of / \ @ ? #. Write the bare name or address, with no scheme or path.`
	host, port := c.dialed(n)
	name := c.fillOnServer(n.Name.Value)
	target := ProbeTarget{Address: host + ":" + monitoring.AsText(port), Host: host, Port: port}
	address, err := netip.ParseAddr(host)
	if address.Is6() {
		target.Address = "[" + host + "]:" + monitoring.AsText(port)
	}
	hostAt := n.Config
	if n.Host.IsKnown() {
		hostAt = n.Host.At
	}
	// The server allows only the port that was meant.
	meant, isMeant := monitoring.AsNumber(c.fillOnServer(monitoring.AsText(n.Port.Value)))
	switch {
	case unfitForAHost.MatchString(host):
		return target.with(Dropped, hostAt, unfit)
	case n.Kind == DNSLookup && unfitForAHost.MatchString(name):
		return target.with(Dropped, n.Name.At, unfit)
	case host == "":
		return target.with(Fails, hostAt, "There is no nameserver to ask, since the agent never uses its system resolver. Set nameserver.")
	case strings.Contains(host, ":") && err != nil:
		return target.with(Fails, hostAt, "A port inside this host is not split off, so no such host exists. Write the host alone, and set port.")
	case port < 1 || port > highestPort || isMeant && meant != port:
		return target.with(Fails, hostAt, "The probe has no port that it may use. Write port as a number from 1 to 65535.")
	case n.Kind == DNSLookup:
		return lookupTarget(n, target, name)
	}
	return target
}

func lookupTarget(n *Node, target ProbeTarget, name string) ProbeTarget {
	_, err := netip.ParseAddr(name)
	isAddress := err == nil
	switch {
	case !slices.Contains(recordTypes, n.recordType()):
		return target.with(Fails, n.Name.At, "The record_type is not supported. Use one of "+strings.Join(recordTypes, ", ")+".")
	case isAddress && n.recordType() == "PTR":
		return target.with(NoSuchName, n.Name.At, "An address is asked for as it is written. Write its reverse name, such as 1.2.0.192.in-addr.arpa.")
	case strings.ContainsFunc(name, func(c rune) bool { return c > unicode.MaxASCII || c == ':' }):
		return target.with(NoSuchName, n.Name.At, "The name goes on the wire as it is written. Write it in ASCII (punycode), with no port.")
	}
	return target
}

func (p *Probe) recordType() string { return cmp.Or(strings.ToUpper(p.RecordType.Value), "A") }
