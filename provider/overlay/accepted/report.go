package accepted

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Warn reports a finding that hangs on what else the server holds, which can change before the object is used.
func Warn(c *lifecycle.Change, f findings.Finding) {
	f.Code = f.AsWarning()
	Report(c, f)
}

// Report adds a finding at its own level, unless the object accepts it.
func Report(c *lifecycle.Change, f findings.Finding) {
	codes := codec.AcceptedFindings(c.Planned)
	if f.IsAccepted(codes) {
		return
	}
	// Terraform shows only the first of several warnings that have one summary.
	summary := fmt.Sprintf("%s (%s)", f.Summary, c.Subject(c.Planned))
	detail := f.Detail
	if !f.IsFinal {
		detail += "\n\nIf this is meant, accept it:\n\n  " + Line(codes, f.Code)
	}
	at := codec.FrameworkPath(f.Path)
	switch {
	case f.Level == findings.Error:
		c.Diags.AddAttributeError(at, summary, detail)
	case len(at.Steps()) == 0:
		c.Diags.AddWarning(summary, detail)
	default:
		c.Diags.AddAttributeWarning(at, summary, detail)
	}
}

// Line is the argument that accepts one more code.
func Line(accepted []string, code findings.Code) string {
	list := strings.Join(append(slices.Clone(accepted), code.Name), `", "`)
	return fmt.Sprintf(`%s = ["%s"]`, codec.AcceptedFindingsArgument, list)
}
