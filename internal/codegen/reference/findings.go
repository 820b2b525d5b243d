package reference

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

const findingsIntroduction = `---
page_title: "Findings"
subcategory: "Monitoring"
description: |-
  What a plan refuses or warns of in checks, rules and routes, by code.
---

<!-- Generated from internal/findings. -->

# Findings

ServiceRadar accepts checks, rules and routes that never run, never fire, or tell nobody. A plan finds them, and says what to write.

- An **error** stops the plan. It is only a warning for an object that is disabled or has the finding already, and for a route's
  policy that the plan leaves as it is.
- ~accepted_findings = ["CODE"]~, or ~["*"]~, silences it. Import and export fill that in, so adoption changes nothing.
- A **final** error cannot be accepted, since the apply would fail anyway. Listing its code is allowed, and has no effect.
- ~audit~ fails on every error, and on each warning that is marked as a **gap**.
- A value that is not known yet is judged once it is, at the latest during the apply.

A value that any server would refuse has no code, and fails ~terraform validate~.

| Code | Level | Meaning |
| --- | --- | --- |
`

func describeLevel(code findings.Code) string {
	switch {
	case code.IsFinal:
		return string(code.Level) + ", final"
	case code.IsGap:
		return string(code.Level) + ", gap"
	}
	return string(code.Level)
}

// writeFindings writes the guide that lists every code.
func writeFindings(guides string) error {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(findingsIntroduction, "~", "`"))
	for _, code := range findings.Codes {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", code.Name, describeLevel(code), code.Meaning)
	}
	return errors.Join(os.MkdirAll(guides, 0o750), os.WriteFile(filepath.Join(guides, "check-findings.md"), []byte(page.String()), 0o600))
}
