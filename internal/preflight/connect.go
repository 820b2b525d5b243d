package preflight

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
)

// connect covers the steps from DNS to readiness with one request, sent as the provider sends its own, and tells
// them apart by where that fails. probe asks the API, for when the readiness route gives no answer of its own.
func connect(ctx context.Context, c *client.Client, probe func() error, report *Report) {
	proxy, _ := c.Settings.Proxy() // a bad HTTPS_PROXY fails the request too
	connected, err := askReadiness(ctx, c)
	checkDNS(err, c.Settings.Endpoint, proxy, report)
	if report.OK {
		checkProxy(err, proxy, report)
	}
	if report.OK {
		checkTLS(err, connected, report)
	}
	if report.OK {
		checkReadiness(err, probe, report)
	}
}

// askReadiness requests /health/ready once, and also reports whether a connection was made.
func askReadiness(ctx context.Context, c *client.Client) (connected bool, err error) {
	var gotConnection atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { gotConnection.Store(true) }}
	response, err := c.Do(httptrace.WithClientTrace(ctx, trace), client.Request{
		Send:   func(ctx context.Context, c *api.Client) (*http.Response, error) { return c.GetReadiness(ctx) },
		Public: true,
		Retry:  client.RetryNever,
	})
	if err == nil && strings.TrimSpace(string(response.Body)) != "ready" {
		err = response.Unexpected(errors.New(`ServiceRadar says "ready"`))
	}
	return gotConnection.Load(), err
}

func checkDNS(err error, endpoint, proxy *url.URL, report *Report) {
	host := endpoint.Hostname()
	if proxy != nil {
		host = proxy.Hostname()
	}
	_, unresolved := errors.AsType[*net.DNSError](err)
	switch {
	case unresolved:
		remedy := "Check the spelling of " + host + ", and that this runner's resolver knows it."
		report.fail("dns", client.AsError(err).Reason, remedy, true)
	case proxy != nil:
		report.add("dns", OK, "the proxy %s is found, and resolves the endpoint itself", host)
	case net.ParseIP(host) != nil:
		report.add("dns", OK, "%s is an address", host)
	default:
		report.add("dns", OK, "%s resolves", host)
	}
}

func checkProxy(err error, proxy *url.URL, report *Report) {
	_, refusedTunnel := errors.AsType[*client.ProxyRefusal](err)
	operation, isNetworkError := errors.AsType[*net.OpError](err)
	unreachable := isNetworkError && operation.Op == "proxyconnect"
	switch {
	case refusedTunnel || unreachable:
		const remedy = "Check HTTPS_PROXY and its credentials, and that the proxy allows this endpoint; or list the endpoint in NO_PROXY."
		failure := client.AsError(err)
		report.fail("proxy", failure.Reason, remedy, failure.Transient)
	case proxy != nil:
		report.add("proxy", OK, "through %s", proxy.Host)
	default:
		report.add("proxy", OK, "none")
	}
}

func checkTLS(err error, connected bool, report *Report) {
	failure := client.AsError(err)
	switch {
	case client.IsTLSError(err):
		report.fail("tls", failure.Reason, failure.Remedy, false)
	case err != nil && !connected:
		const remedy = "No connection was made. Check that ServiceRadar is running, the endpoint's port, and any firewall on the way."
		report.fail("tls", failure.Reason, remedy, true)
	default:
		report.add("tls", OK, "the certificate is verified")
	}
}

// checkReadiness judges the answer of /health/ready. The provider never needs that route, so an ingress may hide it, and
// the API's own answer then decides.
func checkReadiness(err error, probe func() error, report *Report) {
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
		retryable := failure.Transient || refusal.Status == http.StatusNotFound
		const remedy = "Check that the endpoint is ServiceRadar's, and that /api and /oauth/token reach it."
		report.fail("readiness", refusal.Reason, remedy, retryable)
	}
}
