package export

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// explainAcceptedFindings adds a comment with the meaning of each finding that an object accepts. It also prints each
// error, since no plan will show it.
func (w *resourceWriter) explainAcceptedFindings(body *hclwrite.Body, f *family.Family, row family.Record) {
	accepted := codec.AcceptedFindings(row)
	for _, code := range findings.Codes {
		if !code.IsAccepted(accepted) {
			continue
		}
		comment(body, code.Name+": "+code.Meaning+".")
		if code.Level != findings.Error || w.isOnlyAWarning(code, f, row) {
			continue
		}
		note := ""
		if code.IsAlwaysGap {
			note = " Mend it first: audit fails on it even while it is accepted."
		}
		say(w.progress, "%s.%s: accepts the error %s: %s.%s\n", w.at.typeName, w.at.label, code.Name, code.Meaning, note)
	}
}

// isOnlyAWarning reports an error's code that this object has only in its milder form.
func (w *resourceWriter) isOnlyAWarning(code findings.Code, f *family.Family, row family.Record) bool {
	hook, ok := w.hooks[f].(hooks.OnReview)
	if !ok {
		return false
	}
	found, _ := hook.OnReview(row)
	has := func(wanted findings.Code) bool {
		return slices.ContainsFunc(found, func(finding findings.Finding) bool { return finding.Code == wanted })
	}
	return has(code.AsWarning()) && !has(code)
}
