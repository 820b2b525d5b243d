package audit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
)

func TestReportStaysShortAndHidesNoCode(t *testing.T) {
	var report Report
	for i := range 5000 {
		report.Objects = append(report.Objects, Object{
			family: families.DeclarativeCheck, Name: fmt.Sprint("shop-", i),
			Findings: []Finding{{Code: "common", Gap: true}, {Code: "slight", Level: "warning"}},
			Outages:  []Outage{{Down: true, State: Told}},
		})
	}
	report.Objects[4999].Findings = append(report.Objects[4999].Findings, Finding{Code: "rare", Gap: true})

	text := report.Text()
	rest := text
	for _, want := range []string{
		"Gaps\n", "GAP rare", "4990 more of common", "Down now\n", "And 4980 more", "Who is told\n", "5000 checks", "4997 more of slight", "Totals\n",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order:\n%s", want, text)
		}
	}
	if lines := strings.Count(text, "\n"); lines > 100 {
		t.Errorf("the report has %d lines", lines)
	}
	report.ListsAll = true
	if listed := strings.Count(report.Text(), "GAP common"); listed != 5000 {
		t.Errorf("-all lists %d gaps, want 5000", listed)
	}
}

func TestOnlyAllNamesEveryDisabledCheck(t *testing.T) {
	var report Report
	for i := range maxNames + 2 {
		report.DisabledChecks = append(report.DisabledChecks, fmt.Sprint("shop-", i))
	}
	if text := report.Text(); !strings.Contains(text, `"shop-9" and 2 more.`) {
		t.Errorf("the list is not cut short:\n%s", text)
	}
	report.ListsAll = true
	if text := report.Text(); !strings.Contains(text, `"shop-10", "shop-11".`) {
		t.Errorf("-all does not name every check:\n%s", text)
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	const name = "[a](https://example.com) <b> @all"
	report := Report{Notes: []string{name}, Objects: []Object{{
		family: families.DeclarativeCheck, Name: name, Address: name + "!",
		Alerts:   []Alert{{Status: "down", Told: []Message{{Channel: name, Route: name, Sure: true}}}},
		Findings: []Finding{{Summary: name, Gap: true}},
		Outages:  []Outage{{Target: name, Why: name, State: Told, Told: []string{name}}},
	}}}
	markdown := report.Markdown()
	if escaped := strings.Count(markdown, `\[a\](https:/\/example.com) \<b\> \@all`); escaped != 12 || strings.Contains(markdown, "<b>") {
		t.Errorf("%d of 12 names are escaped:\n%s", escaped, markdown)
	}
}
