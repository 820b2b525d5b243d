package provider

import (
	"context"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// ProtocolServer is all that the framework serves.
type ProtocolServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// Server serves a provider over the plugin protocol.
func Server(p *Provider) ProtocolServer {
	return wholeNumbers{providerserver.NewProtocol6(p)().(ProtocolServer)}
}

// wholeNumbers rewords the framework's refusal of a number that is no int64. The framework converts a value before
// any validator sees it, and blames the provider when it cannot.
type wholeNumbers struct{ ProtocolServer }

var notInt64 = regexp.MustCompile(`Value (?:%!s\(\*big\.Float=)?([^\s)]+)\)? (is not an integer|cannot be represented as a 64-bit integer)`)

func rewordNumbers(diags []*tfprotov6.Diagnostic) []*tfprotov6.Diagnostic {
	var result, unplaced []*tfprotov6.Diagnostic
	placed := false
	for _, d := range diags {
		found := notInt64.FindStringSubmatch(d.Detail)
		if found == nil {
			result = append(result, d)
			continue
		}
		d.Summary, d.Detail = "Invalid number", found[1]+" is not a whole number. Round it with floor() or ceil()."
		if found[2] != "is not an integer" {
			d.Detail = found[1] + " is out of range. Give a whole number from -2^63 to 2^63 - 1."
		}
		if d.Attribute == nil || len(d.Attribute.Steps()) == 0 {
			unplaced = append(unplaced, d)
			continue
		}
		if name, ok := d.Attribute.Steps()[0].(tftypes.AttributeName); ok {
			d.Summary = "Invalid value for " + string(name)
		}
		placed = true
		if !slices.ContainsFunc(result, func(other *tfprotov6.Diagnostic) bool {
			return other.Detail == d.Detail && other.Attribute.Equal(d.Attribute)
		}) {
			result = append(result, d)
		}
	}
	if placed {
		return result
	}
	return append(result, unplaced...)
}

func (s wholeNumbers) ValidateProviderConfig(ctx context.Context, request *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	response, err := s.ProtocolServer.ValidateProviderConfig(ctx, request)
	if err == nil {
		response.Diagnostics = rewordNumbers(response.Diagnostics)
	}
	return response, err
}

func (s wholeNumbers) ValidateResourceConfig(ctx context.Context, request *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	response, err := s.ProtocolServer.ValidateResourceConfig(ctx, request)
	if err == nil {
		response.Diagnostics = rewordNumbers(response.Diagnostics)
	}
	return response, err
}

func (s wholeNumbers) ValidateDataResourceConfig(ctx context.Context, request *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	response, err := s.ProtocolServer.ValidateDataResourceConfig(ctx, request)
	if err == nil {
		response.Diagnostics = rewordNumbers(response.Diagnostics)
	}
	return response, err
}

func (s wholeNumbers) ValidateListResourceConfig(ctx context.Context, request *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	response, err := s.ProtocolServer.ValidateListResourceConfig(ctx, request)
	if err == nil {
		response.Diagnostics = rewordNumbers(response.Diagnostics)
	}
	return response, err
}
