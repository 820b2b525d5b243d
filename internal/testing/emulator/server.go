// Package emulator serves ServiceRadar's API from memory, over HTTPS on loopback.
//
// Routes, collections and fields are driven by the contract at run time. Everything that a schema cannot say (idempotency, versions,
// delete guards, the different error dialects) is written by hand after ServiceRadar's behavior, inferences included.
package emulator

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Options are the settings that are fixed for a Server's life.
type Options struct {
	// NormalizesParams makes the REST route treat an assignment's params as the UI does.
	NormalizesParams bool

	// Address is where to listen. It must be on loopback, and defaults to 127.0.0.1:0.
	Address string
	// Contract replaces the project's own contract.
	Contract []byte
	// Latency is the first value of Behavior.Latency.
	Latency time.Duration
	// Jobs is the real time between rounds of health probes and due syncs. With zero they run only by hand.
	Jobs time.Duration
	// ProbeInterval is the least time between background probes of one controller. Zero probes in every round.
	ProbeInterval time.Duration
	// Checks is the real time between runs of each enabled check, whatever its own interval. With zero they run only
	// by RunChecks.
	Checks time.Duration
	// StandIns gives, by host, the loopback address that answers a probe of it, in plain HTTP whatever the URL says.
	StandIns map[string]string
	// AgentPoll is how often, on the Server's clock, the agent fetches the checks. It defaults to 300 s.
	AgentPoll time.Duration
	// Grant is how long a health probe keeps the controller's secret in use. It defaults to 300 s.
	Grant time.Duration
	// SkipContractCheck leaves Violations empty, which makes large lists much cheaper.
	SkipContractCheck bool
	// SkipRequestLog leaves Requests empty, so that a long-lived Server does not grow.
	SkipRequestLog bool
}

// Server is a running emulator. Its methods are safe for concurrent use.
type Server struct {
	// URL is the endpoint, without a trailing slash.
	URL string
	// CACertificate verifies the Server, in PEM.
	CACertificate string
	// Credentials belong to an admin who may do everything.
	Credentials

	options  Options
	contract *contract
	address  string
	router   *http.ServeMux
	http     *http.Server
	client   *http.Client

	clock    clock
	behavior behaviorSwitch
	accounts accounts
	limits   rateLimits
	traffic  traffic
	faults   faults

	connections atomic.Int64

	mu      sync.RWMutex // guards db, holds, running and agent
	db      *database
	holds   map[string]int
	running map[receiptKey]bool
	agent   agentState

	closed  chan struct{}
	closing sync.Once
	workers sync.WaitGroup
}

const headerTimeout = 30 * time.Second

// Start listens and serves until Close.
func Start(options Options) (*Server, error) {
	address, err := loopbackAddress(cmp.Or(options.Address, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	contract, err := loadContract(options.Contract)
	if err != nil {
		return nil, err
	}
	identity, err := newTLSIdentity(address.IP)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("starting the emulator: %w", err)
	}

	s := &Server{
		URL:           "https://" + listener.Addr().String(),
		CACertificate: identity.authorityPEM,
		options:       options,
		contract:      contract,
		address:       listener.Addr().String(),
		client:        identity.client(),
		holds:         map[string]int{},
		running:       map[receiptKey]bool{},
		closed:        make(chan struct{}),
	}
	s.db = newDatabase(contract)
	s.Configure(func(b *Behavior) { b.Latency = options.Latency })
	s.Credentials = s.Account(Account{})
	s.router = s.newRouter()
	s.seedSingletons()
	s.seedRoleProfiles()
	s.seedAgents()
	s.seedPluginPackages()

	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.admit),
		ReadHeaderTimeout: headerTimeout,
		ErrorLog:          log.New(handshakeFilter{}, "emulator: ", 0),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				s.connections.Add(1)
			}
		},
	}
	secured := tls.NewListener(listener, s.ingressTLS(identity.serverConfig()))
	s.workers.Go(func() { _ = s.http.Serve(secured) })
	if options.Jobs > 0 {
		s.workers.Go(s.runJobs)
	}
	if options.Checks > 0 {
		s.workers.Go(s.runChecks)
	}
	return s, nil
}

// Close stops the Server and drops its connections. Its objects can still be read, and it may be closed again.
func (s *Server) Close() {
	s.closing.Do(func() {
		close(s.closed)
		_ = s.http.Close()
		s.client.CloseIdleConnections()
		s.workers.Wait()
	})
}

// Env returns the environment variables that point the provider at the Server.
func (s *Server) Env() map[string]string {
	env := map[string]string{
		"SERVICERADAR_ENDPOINT":       s.URL,
		"SERVICERADAR_API_TOKEN":      s.APIToken,
		"SERVICERADAR_CA_CERTIFICATE": s.CACertificate,
	}
	if s.options.AgentPoll > 0 {
		env["SERVICERADAR_AGENT_POLL"] = s.options.AgentPoll.String()
	}
	return env
}

// Client returns an HTTP client that trusts the Server. It adds no credential.
func (s *Server) Client() *http.Client {
	client := *s.client
	return &client
}

// Connections returns how many connections the Server has accepted since it started.
func (s *Server) Connections() int {
	return int(s.connections.Load())
}

func loopbackAddress(text string) (*net.TCPAddr, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		return nil, fmt.Errorf("reading the emulator's address: %w", err)
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("the emulator listens only on loopback, and %q is not a loopback address", text)
	}
	return net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port))
}

// handshakeFilter logs everything but failed handshakes, which tests of certificate checks cause on purpose.
type handshakeFilter struct{}

func (handshakeFilter) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("TLS handshake error")) {
		return len(line), nil
	}
	return os.Stderr.Write(line)
}
