package findings

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// Refusals returns what the server refuses to store in a check, beyond the limits that the contract states. Parsing SRQL
// and regular expressions is left to the server. These findings have no code, and say nothing of a value that is unknown.
func Refusals(c *graph.Check) []Finding {
	l := &checkLinter{Check: c}
	l.uniqueNames()
	l.targetMode()
	l.inputValues()
	l.credentialReferences()
	l.nodeArguments()
	l.wiring()
	l.cycles()
	l.secrets()
	return l.found
}

// OfCheck returns what the server stores and then does not do. It expects a check that has no Refusals.
func OfCheck(c *graph.Check) []Finding {
	l := &checkLinter{Check: c}
	l.settings()
	l.bindings()
	l.probes()
	l.watchesItself()
	l.placeholders()
	l.conditions()
	l.decisions()
	l.signalFields()
	l.unseen()
	l.looseEnds()
	l.evaluate()
	return l.found
}

// checkLinter gathers the findings of one check.
type checkLinter struct {
	*graph.Check
	found []Finding
	// simulator is set once the graph is known to be one that can be evaluated.
	simulator *graph.Simulator
}

func (l *checkLinter) refuse(at monitoring.Path, summary, detail string) {
	l.report(Code{Level: Error, IsFinal: true}, at, summary, detail)
}

func (l *checkLinter) report(code Code, at monitoring.Path, summary, detail string) {
	l.found = append(l.found, Finding{Code: code, Path: at, Summary: summary, Detail: detail})
}

// declaredNames are the identifiers that a list declares.
type declaredNames struct {
	known []string
	paths []monitoring.Path
	// complete is false while any of them is unknown.
	complete bool
}

func namesIn[T any](list monitoring.List[T], nameOf func(T) monitoring.Text) declaredNames {
	names := declaredNames{complete: !list.IsUnknown()}
	for _, item := range list.Items {
		switch name := nameOf(item); {
		case name.IsKnown():
			names.known = append(names.known, name.Value)
			names.paths = append(names.paths, name.At)
		case name.IsUnknown():
			names.complete = false
		}
	}
	return names
}

// lacks reports whether a name is certainly not declared.
func (n declaredNames) lacks(name string) bool { return n.complete && !slices.Contains(n.known, name) }

func (n declaredNames) didYouMean(name string) string { return spelling.DidYouMean(name, n.known) }

func (l *checkLinter) nodeIDs() declaredNames {
	return namesIn(l.Nodes, func(n *graph.Node) monitoring.Text { return n.ID })
}

func (l *checkLinter) edgeIDs() declaredNames {
	return namesIn(l.Edges, func(e *graph.Edge) monitoring.Text { return e.ID })
}

func (l *checkLinter) inputKeys() declaredNames {
	return namesIn(l.Inputs, func(input graph.Input) monitoring.Text { return input.Key })
}

func (l *checkLinter) slotNames() declaredNames {
	return namesIn(l.Slots, func(slot graph.Slot) monitoring.Text { return slot.Name })
}

func columnKeys(table *graph.Node) declaredNames {
	return namesIn(table.Columns, func(column graph.Column) monitoring.Text { return column.Key })
}
