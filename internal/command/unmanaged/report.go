package unmanaged

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
)

// Report is the result, and what -json prints. All its text comes from the server or this program, none from state.
type Report struct {
	Unmanaged []Object `json:"unmanaged"`
	NotRead   []Gap    `json:"not_read"`
	Unproved  []Gap    `json:"unproved"`
	Warning   string   `json:"warning,omitempty"`
}

// Object is something that no state holds.
type Object struct {
	Kind string `json:"kind"` // as -skip names it
	Type string `json:"type"`
	ID   string `json:"id"` // what an import takes
	Name string `json:"name"`
	// Orphaned marks an alert rule whose check is gone.
	Orphaned bool `json:"orphaned,omitempty"`
}

// Gap says why a kind may have more objects than the report shows.
type Gap struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// Table has one line for each object.
func (r Report) Table() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, object := range r.Unmanaged {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%q\n", object.Type, inventory.Printable(object.ID), object.Name)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String()
}

// Summary says what the table does not cover, and what to do next.
func (r Report) Summary() string {
	var text strings.Builder
	for _, gap := range r.NotRead {
		fmt.Fprintf(&text, "%s: not compared: %s\n", gap.Kind, gap.Reason)
	}
	for _, gap := range r.Unproved {
		fmt.Fprintf(&text, "%s: may be incomplete: %s\n", gap.Kind, gap.Reason)
	}
	for _, object := range r.Unmanaged {
		if object.Orphaned {
			fmt.Fprintf(&text, "The alert rule %q has outlived its check. Delete it in ServiceRadar.\n", object.Name)
		}
	}
	switch {
	case r.Warning != "":
		fmt.Fprintf(&text, "Warning: %s\n", r.Warning)
	case len(r.Unmanaged) > 0:
		fmt.Fprintf(&text, "Unmanaged objects: %d. To adopt them, run `export -out DIR -state FILE`.\n", len(r.Unmanaged))
	case len(r.NotRead)+len(r.Unproved) > 0:
		text.WriteString("Nothing is unmanaged among what was read.\n")
	default:
		text.WriteString("Nothing is unmanaged.\n")
	}
	return text.String()
}
