package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

// snapshot is what a result holds of one node.
type snapshot struct {
	Status, Summary string
	Signal          struct {
		Reason string `json:"failure_reason"`
		Code   int    `json:"status_code"`
		Failed bool   `json:"probe_failed"`
	}
}

func isProbe(n views.CheckNode) bool {
	kind, _ := declared.KindOf(n)
	return kind >= 0 && kind.IsProbe()
}

// explainCheck gives the reasons of the probes that failed, and the limits of an agent that fit them. It does its best:
// the credential may not run queries, and a server may shape its snapshots in another way.
func explainCheck(ctx context.Context, s *remote.Store, check views.DeclarativeCheck, silent bool) (words string) {
	probes := slices.DeleteFunc(check.Nodes().All(), func(n views.CheckNode) bool { return !isProbe(n) })
	if len(probes) == 0 || check.State().Value() != "enabled" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	rows, _ := srql.Run(ctx, s.Client, fmt.Sprintf("in:declarative_check_results check_slug:%q limit:100", check.Slug().Value()), 100)
	var reasons []string
	for _, row := range rows {
		var result struct {
			Target string              `json:"target_key"`
			Nodes  map[string]snapshot `json:"node_snapshots"`
		}
		_ = json.Unmarshal(row, &result)
		for _, probe := range probes {
			if seen := result.Nodes[probe.ID().Value()]; seen.Status == "down" || seen.Signal.Reason != "" {
				reasons = append(reasons, fmt.Sprintf("\nProbe %q of %q: %q.%s", probe.ID().Value(), result.Target, withoutURLs(cmp.Or(seen.Signal.Reason, seen.Summary)), agentLimit(probe, seen)))
			}
		}
	}
	if silent {
		words = "\nAn agent reports nothing when a target hangs past schedule.timeout_seconds; a shorter timeout_ms makes that an outage."
	}
	return strings.Join(reasons[:min(len(reasons), instancesNamed)], "") + words
}

// urlInText matches a URL up to white space or a quote.
var urlInText = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]*://[^\s"]*`)

// withoutURLs cuts each URL down to its host, since the rest may be sensitive.
func withoutURLs(text string) string {
	return urlInText.ReplaceAllStringFunc(text, func(written string) string {
		parsed, err := url.Parse(written)
		if err != nil {
			return "(a URL)"
		}
		return parsed.Host
	})
}

// agentLimit names a limit by which a real agent fails a probe of a sound target.
func agentLimit(probe views.CheckNode, seen snapshot) string {
	request := probe.HTTPRequest()
	dialed := cmp.Or(probe.TCPConnect().Host().Value(), probe.TLSHandshake().Host().Value(), probe.DNSLookup().Nameserver().Value())
	_, noAddress := netip.ParseAddr(dialed)
	_, noAddressAndPort := netip.ParseAddrPort(dialed)
	expectsRedirect := slices.ContainsFunc(request.ExpectedStatuses().All(), func(status family.Int) bool { return status.Value()/100 == 3 })
	switch signal := seen.Signal; {
	case signal.Failed && dialed != "" && noAddress != nil && noAddressAndPort != nil && !strings.Contains(dialed, "target.ip"):
		return " An agent may refuse a TCP, TLS or DNS server that is given by name: give its address, with sni for TLS."
	case strings.Contains(signal.Reason, "grant expired"), signal.Code == 401 && !request.CredentialSlot().IsNull():
		return " An agent may send a scheduled probe without its credential."
	case strings.Contains(signal.Reason, "redirect"), expectsRedirect && !signal.Failed:
		return " An agent follows a redirect within one origin whatever follow_redirects says, and reaches no host that the check does not name."
	case strings.Contains(signal.Reason, "transport error") && !strings.HasPrefix(request.URL().Value(), "http:"):
		return " An agent says no more than that of a certificate it does not trust: add the CA to its plugin_http_trusted_ca_files."
	}
	return ""
}
