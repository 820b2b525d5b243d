// Package playground is an emulator with something to watch: a small shop that can be broken, and what the examples
// take as made in the UI. `make emulator` and `make demo` both start one.
package playground

import (
	"net/http"
	"net/http/httptest"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// ShopHost is the host of the README's check. The emulated agent reaches the shop under it.
const ShopHost = "shop.example.com"

// The channels of the README's route.
const (
	OnCall  = "shop-oncall"
	Manager = "ops-manager"
)

// Playground is a running emulator, and the shop beside it.
type Playground struct {
	*emulator.Server
	Shop *Shop

	// side serves the shop and a Terraform state over plain HTTP, on loopback.
	side *httptest.Server
	// shown counts the messages that NewMessages has returned.
	shown int
}

// Start starts both servers.
func Start(options emulator.Options) (*Playground, error) {
	p := &Playground{Shop: &Shop{}}
	routes := http.NewServeMux()
	p.Shop.register(routes)
	routes.Handle("/state", &stateBackend{})
	p.side = httptest.NewServer(routes)

	// The two addresses are those of the devices that SeedDevices gives a site.
	address := p.side.Listener.Addr().String()
	options.StandIns = map[string]string{ShopHost: address, "192.0.2.1": address, "192.0.2.2": address}
	server, err := emulator.Start(options)
	if err != nil {
		p.side.Close()
		return nil, err
	}
	p.Server = server
	p.seed()
	return p, nil
}

func (p *Playground) seed() {
	p.SeedChecks()
	p.SeedRules()
	for _, channel := range []string{OnCall, Manager, "shop-chat", "ops-chat", "qa-chat", "production-on-call"} {
		p.AddChannel(channel)
	}
	p.SeedDevices("lab")
	for _, site := range []string{"qa", "production"} {
		p.SeedDevices(site)
		p.Insert(emulator.Agents, emulator.Object{"uid": site + "-edge-1", "name": site + "-edge-1"})
	}
}

// Env is the emulator's variables, the shop's address, and a state backend for the example environments.
func (p *Playground) Env() map[string]string {
	env := p.Server.Env()
	env["SHOP"] = p.side.URL
	env["TF_HTTP_ADDRESS"] = p.side.URL + "/state"
	return env
}

// Close stops both servers.
func (p *Playground) Close() {
	p.Server.Close()
	p.side.Close()
}
