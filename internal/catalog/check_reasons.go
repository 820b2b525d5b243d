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

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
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

// explainCheck gives the reasons of the probes that failed, and the limits of an agent that fit them. It does its best:
// the credential may not run queries, and a server may shape its snapshots in another way.
func explainCheck(ctx context.Context, s *remote.Store, stored views.DeclarativeCheck, silent bool) string {
	check := codec.ParseCheck(stored.Record())
	if len(check.Probes()) == 0 || !check.IsEnabled() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	rows, _ := srql.Run(ctx, s.Client, fmt.Sprintf("in:declarative_check_results check_slug:%q limit:100", check.Slug.Value), 100)
	var reasons []string
	for _, row := range rows {
		reasons = append(reasons, failedProbes(check, row)...)
	}
	explanation := strings.Join(reasons[:min(len(reasons), instancesNamed)], "")
	if silent {
		explanation += "\nAn agent reports nothing when a target hangs past schedule.timeout_seconds; a shorter timeout_ms makes that an outage."
	}
	return explanation
}

// failedProbes has a line for each probe that failed in one result.
func failedProbes(check *graph.Check, row json.RawMessage) []string {
	var result struct {
		Target string              `json:"target_key"`
		Nodes  map[string]snapshot `json:"node_snapshots"`
	}
	_ = json.Unmarshal(row, &result)
	var lines []string
	for _, probe := range check.Probes() {
		seen := result.Nodes[probe.ID.Value]
		if seen.Status != string(monitoring.Down) && seen.Signal.Reason == "" {
			continue
		}
		reason := withoutURLs(cmp.Or(seen.Signal.Reason, seen.Summary))
		lines = append(lines, fmt.Sprintf("\nProbe %q of %q: %q.%s", probe.ID.Value, result.Target, reason, agentLimit(probe, seen)))
	}
	return lines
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
func agentLimit(probe *graph.Node, seen snapshot) string {
	var request graph.Request
	if probe.Kind == graph.HTTPRequest {
		request = probe.Requests.Items[0]
	}
	dialed := probe.Host.Value
	_, noAddress := netip.ParseAddr(dialed)
	_, noAddressAndPort := netip.ParseAddrPort(dialed)
	expectsRedirect := slices.ContainsFunc(monitoring.KnownItems(request.Statuses), func(status int64) bool { return status/100 == 3 })
	switch signal := seen.Signal; {
	case signal.Failed && dialed != "" && noAddress != nil && noAddressAndPort != nil && !strings.Contains(dialed, "target.ip"):
		return " An agent may refuse a TCP, TLS or DNS server that is given by name: give its address, with sni for TLS."
	case strings.Contains(signal.Reason, "grant expired"), signal.Code == 401 && !request.Slot.IsNull():
		return " An agent may send a scheduled probe without its credential."
	case strings.Contains(signal.Reason, "redirect"), expectsRedirect && !signal.Failed:
		return " An agent follows a redirect within one origin whatever follow_redirects says, and reaches no host that the check does not name."
	case strings.Contains(signal.Reason, "transport error") && !strings.HasPrefix(request.URL.Value, "http:"):
		return " An agent says no more than that of a certificate it does not trust: add the CA to its plugin_http_trusted_ca_files."
	}
	return ""
}
