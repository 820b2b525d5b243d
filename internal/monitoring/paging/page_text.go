package paging

import (
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The text of a check's pages, with the server's placeholders. A URL stands here because a summary would cut it to its origin.
const (
	plainPage   = "{summary} ({target_key})"
	runbookPage = plainPage + " Runbook: "
)

// withoutBraces keeps the server from taking a part of a URL for a placeholder. It leads to the same page.
var withoutBraces = strings.NewReplacer("{", "%7B", "}", "%7D")

func pageText(runbookURL string) string {
	if runbookURL == "" {
		return plainPage
	}
	return runbookPage + withoutBraces.Replace(runbookURL)
}

// Runbook returns the URL in the text of a check's rule; "" if it has none.
func (r Rule) Runbook() string {
	url, found := strings.CutPrefix(monitoring.TextAt(r.Event, "message"), runbookPage)
	if !found {
		return ""
	}
	return url
}
