package surface

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Take describes the provider that is compiled into this program.
func Take(ctx context.Context) Surface {
	p := &provider.Provider{}
	settings := answer(ctx, p.Schema).Schema
	s := Surface{"provider " + answer(ctx, p.Metadata).TypeName: typeOf(ctx, settings)}
	for _, build := range p.Resources(ctx) {
		s.addResource(ctx, build())
	}
	for _, build := range p.DataSources(ctx) {
		d := build()
		s["data source "+answer(ctx, d.Metadata).TypeName] = typeOf(ctx, answer(ctx, d.Schema).Schema)
	}
	for _, build := range p.ListResources(ctx) {
		r := build()
		s["list resource "+answer(ctx, r.Metadata).TypeName] = typeOf(ctx, answer(ctx, r.ListResourceConfigSchema).Schema)
	}
	for _, build := range p.EphemeralResources(ctx) {
		r := build()
		s["ephemeral resource "+answer(ctx, r.Metadata).TypeName] = typeOf(ctx, answer(ctx, r.Schema).Schema)
	}
	for _, build := range p.Actions(ctx) {
		a := build()
		s["action "+answer(ctx, a.Metadata).TypeName] = typeOf(ctx, answer(ctx, a.Schema).Schema)
	}
	for _, build := range p.Functions(ctx) {
		s["function "+answer(ctx, build().Metadata).Name] = Type{}
	}
	for _, f := range families.All {
		s.addLifecycle(f)
	}
	return s
}

// answer calls one of the framework's methods that need nothing from their request.
func answer[Request, Response any](ctx context.Context, method func(context.Context, Request, *Response)) (response Response) {
	var request Request
	method(ctx, request, &response)
	return response
}

func (s Surface) addResource(ctx context.Context, r resource.Resource) {
	name := answer(ctx, r.Metadata).TypeName
	s["resource "+name] = typeOf(ctx, r.(*lifecycle.Resource).NestedSchema())
	if identified, ok := r.(resource.ResourceWithIdentity); ok {
		s["identity "+name] = typeOf(ctx, answer(ctx, identified.IdentitySchema).IdentitySchema)
	}
}

// addLifecycle adds what the lifecycle decides from a family's description, and so no schema shows.
func (s Surface) addLifecycle(f *family.Family) {
	key := "resource " + f.TypeName()
	t := s[key]
	t.StateVersion = &f.StateVersion
	t.Exclusive = f.Exclusive
	if f == families.AlertRule {
		t.Divides = []Division{{views.AlertRuleOf(nil).BucketSeconds().Name(), views.AlertRuleOf(nil).WindowSeconds().Name()}}
	}
	t.addTree("", f.Attributes)
	s[key] = t
}
