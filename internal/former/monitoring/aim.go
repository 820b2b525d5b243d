package monitoring

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Fate is what becomes of a probe before its target has any say.
type Fate int

// The fates. A dropped target is never sent to the agent, and so gets no verdict.
const (
	Reaches Fate = iota
	Dropped
	Fails
	NoSuchName
)

// Aim is where a probe, or one step of a journey, goes.
type Aim struct {
	Address string // a URL, or a host and a port
	Host    string
	Port    float64
	Fate    Fate
	// Flaw says what is wrong with the address or, if InName, with the name asked for. It is empty for any other cause.
	Flaw   string
	InName bool
}

// RecordTypes are those that a lookup can ask for.
var RecordTypes = []string{"A", "AAAA", "CNAME", "MX", "NS", "PTR", "TXT"}

const highestPort = 65535

var (
	unfitForAHost = regexp.MustCompile(`[\s/\\@?#]`)
	urlAuthority  = regexp.MustCompile(`^https?://(\[[^\]]*\]|[^/?#:]*)(?::([^/?#]*))?`)
	hostAndPort   = regexp.MustCompile(`^([^:\[\]]+):(\d+)$`)
)

// Aims has one entry for each step of a journey, and one for any other probe.
func (c *Check) Aims(n *Node) (aims []Aim) {
	for _, request := range n.Requests {
		aim := c.aimAtURL(request.URL)
		if request.Slot != "" && !slices.Contains(c.BoundSlots, request.Slot) {
			aim = Aim{Fate: Dropped}
		}
		aims = append(aims, c.filledOnBothSides(n, aim, append([]string{request.URL}, request.Texts...)))
	}
	if n.Kind > HTTPJourney {
		return []Aim{c.filledOnBothSides(n, c.aimAtHost(n), []string{n.Host, n.Name})}
	}
	return aims
}

// filledOnBothSides follows a probe's placeholders: the server fills them in to allow its hosts, and the agent to send it.
func (c *Check) filledOnBothSides(n *Node, aim Aim, texts []string) Aim {
	if !c.serverResolves(n.Config, nil) {
		return Aim{Fate: Dropped}
	}
	if _, resolved := c.fill(strings.Join(texts, " "), true, nil, nil); aim.Fate != Dropped && (!resolved || strings.Contains(aim.Host, "${")) {
		aim.Fate, aim.Flaw = Fails, ""
	}
	aim.Address = c.Fill(aim.Address)
	return aim
}

func (c *Check) onServer(template string) string {
	filled, _ := c.fill(template, false, nil, nil)
	return filled
}

func (c *Check) aimAtURL(template string) Aim {
	aim := Aim{Address: c.onServer(template)}
	bare := placeholder.ReplaceAllString(aim.Address, "0")
	parts := urlAuthority.FindStringSubmatch(aim.Address)
	if parts != nil {
		aim.Host = parts[1]
		aim.Port, _ = number(parts[2])
	}
	switch {
	case aim.Host == "":
		aim.Flaw = "The URL has no host. Write it as https://HOST/PATH."
	case strings.ContainsFunc(bare, unicode.IsSpace):
		aim.Flaw = "The URL holds white space. Write %20, or use urlencode()."
	case strings.ContainsAny(aim.Host+parts[2], `@\`):
		aim.Flaw = `The URL's host holds @ or \.`
	case aim.Port > highestPort:
		aim.Flaw = "The URL's port is above 65535."
	default:
		return aim
	}
	aim.Fate = Dropped
	return aim
}

func (c *Check) aimAtHost(n *Node) Aim {
	host, name := c.onServer(cmp.Or(n.Host, text(c.Host))), c.onServer(n.Name)
	// The agent cannot read a placeholder in a port, and takes the binding's. The server allows only the one that was meant.
	port, isWritten := number(n.Port)
	if !isWritten {
		port, _ = number(cmp.Or(text(c.Port), map[Kind]string{TLSHandshake: "443", DNSLookup: "53"}[n.Kind]))
	}
	meant, isMeant := number(c.onServer(text(n.Port)))
	if parts := hostAndPort.FindStringSubmatch(host); parts != nil && n.Kind == DNSLookup {
		host = parts[1]
		port, _ = number(parts[2])
	}
	aim := Aim{Address: host + ":" + text(port), Host: host, Port: port}
	address, err := netip.ParseAddr(host)
	if address.Is6() {
		aim.Address = "[" + host + "]:" + text(port)
	}
	_, notAnAddress := netip.ParseAddr(name)
	flawed := func(fate Fate, inName bool, flaw string) Aim {
		aim.Fate, aim.InName, aim.Flaw = fate, inName, flaw
		return aim
	}
	switch isLookup := n.Kind == DNSLookup; {
	case unfitForAHost.MatchString(host), isLookup && unfitForAHost.MatchString(name):
		return flawed(Dropped, !unfitForAHost.MatchString(host), `A host may hold no white space and none of / \ @ ? #. Write the bare name or address, with no scheme or path.`)
	case host == "":
		return flawed(Fails, false, "There is no nameserver to ask, since the agent never uses its system resolver. Set nameserver.")
	case strings.Contains(host, ":") && err != nil:
		return flawed(Fails, false, "A port inside this host is not split off, so no such host exists. Write the host alone, and set port.")
	case port < 1 || port > highestPort || isMeant && meant != port:
		return flawed(Fails, false, "The probe has no port that it may use. Write port as a number from 1 to 65535.")
	case !isLookup:
	case !slices.Contains(RecordTypes, cmp.Or(n.RecordType, "A")):
		return flawed(Fails, true, "The record_type is not supported. Use one of "+strings.Join(RecordTypes, ", ")+".")
	case notAnAddress == nil && n.RecordType == "PTR":
		return flawed(NoSuchName, true, "An address is asked for as it is written. Write its reverse name, such as 1.2.0.192.in-addr.arpa.")
	case strings.ContainsFunc(name, func(c rune) bool { return c > unicode.MaxASCII || c == ':' }):
		return flawed(NoSuchName, true, "The name goes on the wire as it is written. Write it in ASCII (punycode), with no port.")
	}
	return aim
}
