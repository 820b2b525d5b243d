package emulator

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
)

// Proxy is an HTTP CONNECT proxy on loopback that leads to one Server and nowhere else.
type Proxy struct {
	// URL is the value for HTTPS_PROXY.
	URL string
	// Endpoint is the Server's URL under Hostname, which only this proxy can reach.
	Endpoint string

	target  string
	http    *http.Server
	stop    context.CancelFunc
	tunnels atomic.Int64
}

// StartProxy tunnels requests for the Server's own address, or for Hostname on any port, until Close.
func StartProxy(target *Server) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the proxy: %w", err)
	}
	open, stop := context.WithCancel(context.Background())
	p := &Proxy{URL: "http://" + listener.Addr().String(), Endpoint: "https://" + Hostname, target: target.address, stop: stop}
	p.http = &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.tunnel(open, w, r) }),
		ReadHeaderTimeout: headerTimeout,
	}
	go func() { _ = p.http.Serve(listener) }()
	return p, nil
}

// Tunnels returns how many tunnels the Proxy has opened.
func (p *Proxy) Tunnels() int {
	return int(p.tunnels.Load())
}

// Close stops the Proxy and ends its tunnels.
func (p *Proxy) Close() {
	p.stop()
	_ = p.http.Close()
}

func (p *Proxy) tunnel(open context.Context, w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || r.Host != p.target && r.URL.Hostname() != Hostname {
		http.Error(w, "this proxy only tunnels to its emulator", http.StatusForbidden)
		return
	}
	upstream, err := new(net.Dialer).DialContext(open, "tcp", p.target)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = upstream.Close() }()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = client.Close() }()

	p.tunnels.Add(1)
	if _, err := io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	// The tunnel ends when either side hangs up, or the Proxy closes.
	ctx, end := context.WithCancel(open)
	defer end()
	pipe := func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(to, from)
		end()
	}
	go pipe(upstream, buffered.Reader)
	go pipe(client, upstream)
	<-ctx.Done()
}
