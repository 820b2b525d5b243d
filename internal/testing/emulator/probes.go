package emulator

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

var (
	errNotLoopback = errors.New("the emulator probes only loopback")
	placeholder    = regexp.MustCompile(`\$\{[^{}]+\}`)
	recordTypes    = map[string]dnsmessage.Type{
		"A": dnsmessage.TypeA, "AAAA": dnsmessage.TypeAAAA, "CNAME": dnsmessage.TypeCNAME, "MX": dnsmessage.TypeMX,
		"NS": dnsmessage.TypeNS, "PTR": dnsmessage.TypePTR, "TXT": dnsmessage.TypeTXT,
	}
)

// probeFunc makes one exchange and returns its signal. An error means that the exchange broke down.
type probeFunc func(p *prober, ctx context.Context, config Object) (Object, error)

var probeKinds = map[string]probeFunc{
	"http_request": (*prober).request, "http_journey": (*prober).journey,
	"tcp_connect": (*prober).connect, "tls_handshake": (*prober).handshake, "dns_lookup": (*prober).lookup,
}

// prober runs a check's probes against one target.
type prober struct {
	// values are what placeholders stand for, by their whole names, such as "target.host".
	values Object
	now    time.Time
	// dialsNames is Behavior.AgentsDialNames.
	dialsNames bool
	standIns   map[string]string
}

func newProber(check *graph.Check, target Object, now time.Time) *prober {
	p := &prober{values: Object{}, now: now}
	binding := check.Target
	metadata, _ := binding.Metadata.Value.(monitoring.Object)
	bound := Object{"url": binding.URL.Value, "host": binding.Host.Value, "hostname": binding.Host.Value, "port": binding.Port.Value}
	for name, value := range Object(metadata).with(bound).with(target) {
		p.values["target."+name] = value
	}
	for _, input := range check.Inputs.Items {
		p.values["inputs."+input.Key.Value] = check.InputValue(input.Key.Value).Value
	}
	return p
}

// onLoopback returns the literal address to dial for host:port. It resolves no name, and knows only localhost.
func onLoopback(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if ip, invalid := netip.ParseAddr(host); err != nil || invalid != nil || !ip.IsLoopback() {
		return "", fmt.Errorf("%w, and not %s", errNotLoopback, address)
	}
	return net.JoinHostPort(host, port), nil
}

// dialLoopback is the only way by which a probe reaches the network. The connection ends with the context.
func dialLoopback(ctx context.Context, address string) (net.Conn, error) {
	address, err := onLoopback(address)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err == nil {
		context.AfterFunc(ctx, func() { _ = conn.Close() })
	}
	return conn, err
}

// run returns the node's signal, which has a failure_reason whenever the node is down. Its numbers are float64.
func (p *prober) run(ctx context.Context, node Object, targets []graph.ProbeTarget) Object {
	for _, target := range targets {
		if target.Outcome == graph.Dropped || target.Outcome == graph.Fails && target.Problem != "" {
			return Object{"probe_failed": true, "latency_ms": 0.0, "failure_reason": cmp.Or(target.Problem, "the target cannot be resolved")}
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	config := node.child("config")
	if limit := config.integer("timeout_ms"); limit > 0 && node.Text("kind") != "http_journey" {
		ctx, cancel = context.WithTimeout(ctx, time.Duration(limit)*time.Millisecond)
		defer cancel()
	}
	started := time.Now()
	signal, err := probeKinds[node.Text("kind")](p, ctx, config)
	signal = signal.with(Object{"probe_failed": err != nil, "latency_ms": float64(time.Since(started).Microseconds()) / 1000})
	if err != nil {
		signal["failure_reason"] = err.Error()
		if ctx.Err() != nil {
			signal["failure_reason"] = timedOut
		}
	}
	return signal
}

const timedOut = "timeout"

// fill replaces placeholders, and fails on one that has no value.
func (p *prober) fill(text string) (filled string, err error) {
	if strings.Contains(text, "{{") { // the runner rewrites every double brace, whether or not it closes a placeholder
		text = strings.NewReplacer("{{", "${", "}}", "}").Replace(text)
	}
	filled = placeholder.ReplaceAllStringFunc(text, func(written string) string {
		value := p.values[strings.Trim(written, "${} \t")]
		if value == nil {
			err = fmt.Errorf("%s has no value", written)
		}
		return fmt.Sprint(value)
	})
	return filled, err
}

// dial takes the first port that is a number among the node's, the target's and the usual one.
func (p *prober) dial(ctx context.Context, host string, port any, usual string) (net.Conn, error) {
	for _, given := range []any{p.values["target.port"], port} {
		if text := fmt.Sprint(given); text != "" && strings.Trim(text, "0123456789") == "" {
			usual = text
		}
	}
	host = strings.Trim(host, "[] ")
	if _, err := netip.ParseAddr(host); err != nil && !p.dialsNames {
		return nil, errors.New("denied")
	}
	return dialLoopback(ctx, cmp.Or(p.standIns[host], net.JoinHostPort(host, usual)))
}

func (p *prober) connect(ctx context.Context, config Object) (Object, error) {
	host, err := p.fill(config.Text("host"))
	if err == nil {
		_, err = p.dial(ctx, host, config["port"], "0")
	}
	return Object{"connected": err == nil, "host": host}, err
}

func (p *prober) handshake(ctx context.Context, config Object) (Object, error) {
	host, noHost := p.fill(config.Text("host"))
	name, noName := p.fill(cmp.Or(config.Text("sni"), host))
	if err := cmp.Or(noHost, noName); err != nil {
		return nil, err
	}
	conn, err := p.dial(ctx, host, config["port"], "443")
	if err != nil {
		return nil, err
	}
	// The runner checks the leaf's dates and name, and not the chain.
	secured := tls.Client(conn, &tls.Config{ServerName: name, InsecureSkipVerify: true})
	if err := secured.HandshakeContext(ctx); err != nil {
		return nil, err
	}
	leaf := secured.ConnectionState().PeerCertificates[0]
	days := math.Floor(leaf.NotAfter.Sub(p.now).Hours()/24*100) / 100
	signal := Object{
		"leaf_days_remaining": days, "not_after": leaf.NotAfter.Format(time.RFC3339),
		"subject_cn": leaf.Subject.CommonName, "issuer_cn": leaf.Issuer.CommonName,
	}
	if p.now.Before(leaf.NotBefore) || p.now.After(leaf.NotAfter) {
		return signal, errors.New("the certificate has expired, or is not valid yet")
	}
	if least, isSet := asNumber(config["min_days_remaining"]); isSet && days < least {
		signal["failure_reason"] = fmt.Sprintf("the certificate has %g days left", days)
	}
	return signal, leaf.VerifyHostname(name)
}

func (p *prober) lookup(ctx context.Context, config Object) (Object, error) {
	name, noName := p.fill(cmp.Or(config.Text("hostname"), config.Text("host")))
	server, noServer := p.fill(cmp.Or(config.Text("nameserver"), "{{target.host}}"))
	recordType := strings.ToUpper(cmp.Or(config.Text("record_type"), "A"))
	if recordTypes[recordType] == 0 {
		return nil, fmt.Errorf("the record type %s is not supported", recordType)
	}
	asked, badName := dnsmessage.NewName(strings.TrimSuffix(name, ".") + ".")
	message := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: 1, RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: asked, Type: recordTypes[recordType], Class: dnsmessage.ClassINET}},
	}
	query, unpackable := message.Pack()
	if err := cmp.Or(noName, noServer, badName, unpackable); err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(server)
	if err != nil {
		host = server
	}
	conn, err := p.dial(ctx, host, port, "53")
	if err != nil {
		return nil, err
	}
	var size uint16
	_, err = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(query))), query...))
	if err = cmp.Or(err, binary.Read(conn, binary.BigEndian, &size)); err != nil {
		return nil, err
	}
	packed := make([]byte, size)
	_, err = io.ReadFull(conn, packed)
	if err = cmp.Or(err, message.Unpack(packed)); err != nil {
		return nil, err
	}
	var answers []string // null when there are none
	for _, answer := range message.Answers {
		if answer.Header.Type == recordTypes[recordType] {
			answers = append(answers, answerText(answer.Body))
		}
	}
	slices.Sort(answers)
	signal := Object{"query_name": name, "record_type": recordType, "rcode": float64(message.RCode), "answers": answers}
	if message.RCode != dnsmessage.RCodeSuccess || len(answers) == 0 {
		signal["failure_reason"] = fmt.Sprintf("no %s record, with rcode %d", recordType, message.RCode)
	}
	return signal, nil
}

func answerText(body dnsmessage.ResourceBody) string {
	bare := func(name dnsmessage.Name) string { return strings.TrimSuffix(name.String(), ".") }
	switch r := body.(type) {
	case *dnsmessage.AResource:
		return netip.AddrFrom4(r.A).String()
	case *dnsmessage.AAAAResource:
		var groups []string
		for pair := range slices.Chunk(r.AAAA[:], 2) {
			groups = append(groups, fmt.Sprintf("%x", binary.BigEndian.Uint16(pair)))
		}
		return strings.Join(groups, ":")
	case *dnsmessage.CNAMEResource:
		return bare(r.CNAME)
	case *dnsmessage.NSResource:
		return bare(r.NS)
	case *dnsmessage.PTRResource:
		return bare(r.PTR)
	case *dnsmessage.MXResource:
		return bare(r.MX)
	case *dnsmessage.TXTResource:
		return strings.Join(r.TXT, "")
	}
	return ""
}
