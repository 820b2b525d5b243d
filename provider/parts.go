package provider

import (
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/export"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/advice"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/exclusive"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/idempotency"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/text"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/unheld"
)

// partsOf reads a family's traits and chooses its parts. Nothing else in the provider asks what kind of family it has.
func partsOf(f *family.Family, r *run) *lifecycle.Parts {
	hook := hooks.Of(f)
	p := &lifecycle.Parts{Family: f, Store: r.store, CLIVersion: r.cliVersion, Normalizer: hook.Normalizer, Unlisted: export.HoldsPassword}
	p.Written, p.Upgrade, p.PartsOf = hook.Written, hook.Upgrade, r.PartsOf

	writer := precondition.ReadFirst()
	if f.Versioned {
		writer = precondition.IfMatch()
	}

	var creator idempotency.Strategy = &idempotency.Unkeyed{Common: idempotency.Common{Families: families.All}}
	if f.Create == nil {
		creator = &idempotency.Takeover{}
	} else if f.Idempotent {
		creator = &idempotency.Keyed{Common: idempotency.Common{Families: families.All}}
	}

	protection := &guard.Protection{Noun: f.Noun, Next: guard.Delete{}}
	guards := []lifecycle.Overlay{guard.Endpoint{}, guard.Ownership{}, &guard.SoleHolder{}, protection}
	switch {
	case hook.Remover != nil:
		protection.Next, guards = hook.Remover, append(guards, hook.Remover)
	case f.Deactivates():
		protection.Next, guards = guard.Deactivate{}, append(guards, guard.Deactivate{})
	case f.Delete == nil:
		protection.Next, guards = guard.Forget{}, append(guards, guard.Forget{})
	default:
		if f.InUse != nil {
			inUse := &guard.InUse{Families: families.All}
			protection.Next, guards = inUse, append(guards, inUse)
		}
		if f.Switch != "" {
			power := &guard.Switch{DisableFirst: r.disableBeforeDestroy, Next: protection.Next}
			protection.Next, guards = power, append(guards, power)
		}
		if f.DestroyWarning != "" {
			guards = append(guards, guard.DestroyWarning{Families: families.All})
		}
	}

	if f.SwitchOnWhen != nil {
		guards = append(guards, guard.SwitchRoutes{})
	}

	// The hook goes after every overlay that makes a write, so that it completes them all. The writer goes after it,
	// since a tag vouches for state as all the others left it.
	p.Overlays = append(guards, creator)
	p.Overlays = append(p.Overlays, text.Arguments{})
	if f.EmptyWhenUnauthenticated {
		p.Overlays = append(p.Overlays, guard.Visibility{ListsNothing: hook.ListsNothing})
	}
	if len(f.Exclusive) > 0 {
		p.Overlays = append(p.Overlays, exclusive.Arguments{})
	}
	if m := f.Material; m != nil {
		p.Markers = map[string]string{m.Marker: "That means that its material was rotated."}
		p.Overlays = append(p.Overlays, &secret.Material{Trait: m})
		if f.Rotate != nil {
			p.Overlays = append(p.Overlays, &secret.OutsideRotation{Trait: m})
		}
	}
	for _, first := range f.FirstSecrets {
		p.Overlays = append(p.Overlays, secret.First{FirstSecret: first})
	}
	if hook.Overlays != nil {
		p.Overlays = append(p.Overlays, hook.Overlays()...)
	}
	if hook.Findings != nil {
		gate := &findings.Gate{Of: hook.Findings, Enabled: hook.Enabled, Next: protection.Next}
		protection.Next, p.Overlays = gate, append(p.Overlays, gate)
	}
	p.Overlays = append(p.Overlays, unheld.Guard{}, writer, advice.Remedies{})
	p.Creator, p.Writer, p.Remover = creator, writer, creator.Around(protection)
	for _, overlay := range p.Overlays {
		if wrapper, ok := overlay.(lifecycle.Wrapper); ok {
			wrapper.Wrap(p)
		}
	}
	return p
}
