package provider

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/passwords"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/idempotency"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/skew"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/unmapped"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/validate"
)

// partsOf reads a family's traits and its hook, and chooses its parts. Nothing else in the provider asks what kind of
// family it has.
func partsOf(f *family.Family, r *run) *lifecycle.Parts {
	hook := r.hooks[f]
	p := &lifecycle.Parts{Family: f, Store: r.store, CLIVersion: r.cliVersion, PartsOf: r.PartsOf, HoldsPassword: passwords.AnyIn}
	p.Normalizer, _ = hook.(lifecycle.Normalizer)
	p.AfterRead = func(ctx context.Context, state, object, prior family.Record) (family.Record, error) {
		return hooks.RunAfterRead(ctx, hook, r.store, state, object, prior)
	}
	if h, ok := hook.(hooks.AfterUpgrade); ok {
		p.Upgrade = h.AfterUpgrade
	}
	if f.Material != nil {
		p.Markers = map[string]string{f.Material.Marker: "That means that its material was rotated."}
	}

	creator := creatorOf(f)
	writer := writerOf(f)
	remover, removalGuards := removerOf(f, hook, r.disableBeforeDestroy)
	var gates []lifecycle.Overlay
	if h, ok := hook.(hooks.OnReview); ok {
		gate := &accepted.Gate{Of: h.OnReview, Next: remover}
		remover = gate
		gates = append(gates, gate)
	}
	protection := &guard.Protection{Noun: f.Noun, Next: remover}

	// The hook goes after every overlay that makes a write, so that it completes them all. The writer goes after it,
	// since a tag vouches for state as all the others left it.
	p.Overlays = slices.Concat(
		[]lifecycle.Overlay{guard.Endpoint{}, guard.Ownership{}, &guard.SingleAddress{}, protection},
		removalGuards,
		[]lifecycle.Overlay{creator, skew.Overlay{}, validate.Text{}, validate.Exclusive{}},
		visibilityOf(f, hook),
		secretsOf(f),
		hook.Overlays(),
		gates,
		[]lifecycle.Overlay{unmapped.Guard{}, writer, validate.Advice{}},
	)
	// It goes last, so that it sees no plan that another overlay has refused.
	if slices.Contains(codec.EstateFamilies, f) {
		p.Overlays = append(p.Overlays, &r.watch)
	}
	p.Creator = creator
	p.Writer = writer
	p.Remover = creator.WrapRemover(protection)
	for _, overlay := range p.Overlays {
		if wrapper, ok := overlay.(lifecycle.Wrapper); ok {
			wrapper.Wrap(p)
		}
	}
	return p
}

func creatorOf(f *family.Family) idempotency.Strategy {
	switch {
	case f.Create == nil:
		return &idempotency.Takeover{}
	case f.Idempotent:
		return &idempotency.Keyed{Base: idempotency.Base{Families: families.All}}
	}
	return &idempotency.Unkeyed{Base: idempotency.Base{Families: families.All}}
}

func writerOf(f *family.Family) *precondition.Writer {
	if f.Versioned {
		return precondition.IfMatch()
	}
	return precondition.ReadFirst()
}

// removerOf returns what a destroy means for a family, and the overlays that go with that and with its switch.
func removerOf(f *family.Family, hook hooks.Hook, disableFirst bool) (lifecycle.Remover, []lifecycle.Overlay) {
	var remover lifecycle.Remover
	var guards []lifecycle.Overlay
	h, hasOwnDestroy := hook.(hooks.OnDestroy)
	switch {
	case hasOwnDestroy:
		remover = lifecycle.RemoverFunc(h.OnDestroy)
	case f.Deactivates():
		remover = guard.Deactivate{}
		guards = append(guards, guard.Deactivate{})
	case f.Delete == nil:
		remover = guard.Forget{}
		guards = append(guards, guard.Forget{})
	default:
		remover, guards = deleterOf(f, disableFirst)
	}
	if f.SwitchOnWhen != nil {
		guards = append(guards, guard.SwitchRoutes{})
	}
	return remover, guards
}

func deleterOf(f *family.Family, disableFirst bool) (lifecycle.Remover, []lifecycle.Overlay) {
	var remover lifecycle.Remover = guard.Delete{}
	var guards []lifecycle.Overlay
	if f.InUse != nil {
		inUse := &guard.InUse{Families: families.All}
		remover = inUse
		guards = append(guards, inUse)
	}
	if f.Switch != "" {
		power := &guard.Switch{DisableFirst: disableFirst, Next: remover}
		remover = power
		guards = append(guards, power)
	}
	if f.DestroyWarning != "" {
		guards = append(guards, guard.DestroyWarning{Families: families.All})
	}
	return remover, guards
}

func visibilityOf(f *family.Family, hook hooks.Hook) []lifecycle.Overlay {
	if !f.EmptyWhenUnauthenticated {
		return nil
	}
	visibility := guard.Visibility{}
	if h, ok := hook.(hooks.OnAbsence); ok {
		visibility.ListsNothing = h.OnAbsence
	}
	return []lifecycle.Overlay{visibility}
}

func secretsOf(f *family.Family) []lifecycle.Overlay {
	var overlays []lifecycle.Overlay
	if f.Material != nil {
		overlays = append(overlays, &secret.Material{Trait: f.Material})
	}
	if f.Material != nil && f.Rotate != nil {
		overlays = append(overlays, &secret.OutsideRotation{Trait: f.Material})
	}
	for _, first := range f.FirstSecrets {
		overlays = append(overlays, secret.First{FirstSecret: first})
	}
	return overlays
}
