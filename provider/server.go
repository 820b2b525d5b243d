package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// ProtocolServer is all that the framework serves.
type ProtocolServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// Server serves a provider over the plugin protocol.
func Server(p *Provider) ProtocolServer {
	return providerserver.NewProtocol6(p)().(ProtocolServer)
}
