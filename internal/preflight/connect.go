package preflight

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
)

// connect covers the steps from DNS to readiness with one request, sent as the provider sends its own, and tells
// them apart by where that fails. The probe asks the API.
func connect(ctx context.Context, c *client.Client, probe func() error, report *Report) {
	proxy, _ := c.Settings.Proxy() // a bad HTTPS_PROXY fails the request too
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	response, err := c.Do(ctx, client.Request{Public: true, Retry: client.RetryNever, Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
		return c.GetReadiness(ctx)
	}})
	if err == nil && strings.TrimSpace(string(response.Body)) != "ready" {
		err = response.Unexpected(errors.New(`ServiceRadar says "ready"`))
	}
	failure := client.AsError(err)

	host := c.Settings.Endpoint.Hostname()
	if proxy != nil {
		host = proxy.Hostname()
	}
	switch _, unresolved := errors.AsType[*net.DNSError](err); {
	case unresolved:
		report.fail("dns", failure.Reason, "Check the spelling of "+host+", and that this runner's resolver knows it.", true)
		return
	case proxy != nil:
		report.add("dns", OK, "the proxy %s is found, and resolves the endpoint itself", host)
	case net.ParseIP(host) != nil:
		report.add("dns", OK, "%s is an address", host)
	default:
		report.add("dns", OK, "%s resolves", host)
	}

	_, refusedTunnel := errors.AsType[*client.ProxyRefusal](err)
	switch operation, _ := errors.AsType[*net.OpError](err); {
	case refusedTunnel || operation != nil && operation.Op == "proxyconnect":
		report.fail("proxy", failure.Reason, "Check HTTPS_PROXY and its credentials, and that the proxy allows this endpoint; or list the endpoint in NO_PROXY.", failure.Transient)
		return
	case proxy != nil:
		report.add("proxy", OK, "through %s", proxy.Host)
	default:
		report.add("proxy", OK, "none")
	}

	switch {
	case client.IsTLSError(err):
		report.fail("tls", failure.Reason, failure.Remedy, false)
		return
	case err != nil && !connected.Load():
		report.fail("tls", failure.Reason, "No connection was made. Check that ServiceRadar is running, the endpoint's port, and any firewall on the way.", true)
		return
	}
	report.add("tls", OK, "the certificate is verified")

	readiness(err, probe, report)
}

// readiness judges the answer of /health/ready. The provider never needs that route, so an ingress may hide it, and
// the API's own answer then decides.
func readiness(err error, probe func() error, report *Report) {
	const starting = "ServiceRadar is starting, migrating or without its database. `check -wait 10m` waits for it."
	failure := client.AsError(err)
	switch {
	case err == nil:
		report.add("readiness", OK, "ready")
		return
	case failure.Transient && !failure.HTML:
		report.fail("readiness", failure.Reason, starting, true)
		return
	}
	probeErr := probe()
	switch refusal := client.AsError(probeErr); {
	case refusal.Transient:
		report.fail("readiness", refusal.Reason, starting, true)
	case probeErr == nil || refusal.Native || refusal.Code != "":
		report.add("readiness", Skipped, "the API answers, and something in front of it hides /health/ready")
	case refusal.AtIngress:
		report.fail("readiness", refusal.Reason, refusal.Remedy, false)
	default:
		// An ingress answers 404 until the installation has given it the route.
		report.fail("readiness", refusal.Reason, "Check that the endpoint is ServiceRadar's, and that /api and /oauth/token reach it.", failure.Transient || refusal.Status == http.StatusNotFound)
	}
}
