package serve

import (
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

var sdkLogVariables = []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"}

func logWanted() bool {
	for _, name := range append([]string{"TF_LOG", "TF_LOG_PROVIDER", "TF_LOG_PATH"}, sdkLogVariables...) {
		if os.Getenv(name) != "" {
			return true
		}
	}
	return false
}

// withoutLogs is for runs in which nobody asked for a log. By default the SDK traces every attribute, which
// Terraform parses and throws away; and the framework keeps each call's context, loggers and all, until the
// process ends, which comes to some 70 kB an object.
func withoutLogs(server provider.ProtocolServer) provider.ProtocolServer {
	for _, name := range sdkLogVariables {
		_ = os.Setenv(name, "error") // without it the provider is only slower
	}
	return unlogged{server}
}

// unlogged takes the loggers out of the calls that are made for every object.
type unlogged struct{ provider.ProtocolServer }

// withEmptyContext makes a call with a context that ends when ctx does, and holds none of its values.
func withEmptyContext[Request, Response any](
	ctx context.Context, request Request, call func(context.Context, Request) (Response, error),
) (Response, error) {
	empty, cancel := context.WithCancel(context.Background())
	defer cancel()
	stopFollowing := context.AfterFunc(ctx, cancel)
	defer stopFollowing()
	return call(empty, request)
}

func (u unlogged) ValidateResourceConfig(
	ctx context.Context, request *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.ValidateResourceConfig)
}

func (u unlogged) UpgradeResourceState(
	ctx context.Context, request *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.UpgradeResourceState)
}

func (u unlogged) UpgradeResourceIdentity(
	ctx context.Context, request *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.UpgradeResourceIdentity)
}

func (u unlogged) ImportResourceState(
	ctx context.Context, request *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.ImportResourceState)
}

func (u unlogged) ReadResource(
	ctx context.Context, request *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.ReadResource)
}

func (u unlogged) PlanResourceChange(
	ctx context.Context, request *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.PlanResourceChange)
}

func (u unlogged) ApplyResourceChange(
	ctx context.Context, request *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return withEmptyContext(ctx, request, u.ProtocolServer.ApplyResourceChange)
}
