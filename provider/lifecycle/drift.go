package lifecycle

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// `terraform destroy` begins with an ordinary plan, and an error there would make an object impossible to destroy. So
// a plan that only repairs drift gives warnings in place of its errors, and an update that would write fails instead.
const (
	// appliedKey holds, for each argument that has drifted, a digest of the value that was last applied.
	appliedKey PrivateKey[map[string]string] = "applied"
	// deferredKey passes the errors from a plan to its update.
	deferredKey PrivateKey[[]deferredError] = "deferred"
)

type deferredError struct{ Summary, Detail string }

// FirmError is an error that stands even in a plan that only repairs drift, because going on would lose an object.
type FirmError struct{ diag.ErrorDiagnostic }

// arguments lists what a configuration can set, except for the overlays' own attributes.
func arguments(f *family.Family) []*family.Attribute {
	var all []*family.Attribute
	for _, attributes := range [][]family.Attribute{f.Attributes, f.Local} {
		for i := range attributes {
			if attributes[i].Mode != family.Computed {
				all = append(all, &attributes[i])
			}
		}
	}
	return all
}

func digestOf(a *family.Attribute, value attr.Value) string {
	digest := sha256.Sum256(a.Encode(a.Canonical(value)))
	return hex.EncodeToString(digest[:8])
}

// noteDrift remembers what a refresh is about to overwrite in state.
func (c *Change) noteDrift() {
	applied, _ := appliedKey.Load(c)
	if applied == nil {
		applied = map[string]string{}
	}
	for _, a := range arguments(c.Family) {
		_, noted := applied[a.Name]
		if !noted && !a.Same(c.Prior[a.Name], c.State[a.Name]) {
			applied[a.Name] = digestOf(a, c.Prior[a.Name])
		}
	}
	if len(applied) > 0 {
		appliedKey.Store(c, applied)
	}
}

// isConfigUnchanged reports whether every argument is as state has it, or as it was before it drifted.
func (c *Change) isConfigUnchanged() bool {
	applied, _ := appliedKey.Load(c)
	return !slices.ContainsFunc(arguments(c.Family), func(a *family.Attribute) bool { return c.isEdited(a, applied[a.Name]) })
}

// isEdited reports whether the configuration gives an argument a value that is neither state's nor the last one applied.
func (c *Change) isEdited(a *family.Attribute, appliedDigest string) bool {
	wanted := c.Config[a.Name]
	if family.Null(wanted) {
		wanted = c.Planned[a.Name]
	}
	if !family.FullyKnown(wanted) {
		return !family.Null(c.Config[a.Name])
	}
	// A write-only value is always null in both the plan and state.
	if family.Null(c.Planned[a.Name]) && family.Null(c.Prior[a.Name]) {
		return false
	}
	return !a.Same(c.Prior[a.Name], wanted) && digestOf(a, wanted) != appliedDigest
}

// deferErrors turns the errors of a plan that only repairs drift into warnings.
func (c *Change) deferErrors() {
	const consequence = "\n\nThe configuration is unchanged, so this is a warning, and a destroy can go on. " +
		"An apply that would write the object fails."
	var deferred []deferredError
	for i, d := range *c.Diags {
		_, isFirm := d.(FirmError)
		if isFirm || d.Severity() != diag.SeverityError {
			continue
		}
		deferred = append(deferred, deferredError{Summary: d.Summary(), Detail: d.Detail()})

		var warning diag.Diagnostic = diag.NewWarningDiagnostic(d.Summary(), d.Detail()+consequence)
		if withPath, ok := d.(diag.DiagnosticWithPath); ok {
			warning = diag.WithPath(withPath.Path(), warning)
		}
		(*c.Diags)[i] = warning
	}
	if len(deferred) > 0 {
		deferredKey.Store(c, deferred)
	}
}

// takeDeferredErrors returns the errors that the plan showed as warnings.
func (c *Change) takeDeferredErrors() diag.Diagnostics {
	deferred, _ := deferredKey.Load(c)
	deferredKey.Delete(c)
	var diags diag.Diagnostics
	for _, d := range deferred {
		diags.AddError(d.Summary, d.Detail)
	}
	return diags
}
