// Package lint finds what ServiceRadar would refuse in a check, and what it would accept and then not run as
// written. It does no I/O, and says nothing about a value that is not known yet.
package lint

import (
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

// Structure returns what the server refuses to store, beyond the limits that the contract states. Parsing SRQL and
// regular expressions is left to the server. These findings have no code.
func Structure(values family.Record) []findings.Finding {
	c := read(values)
	c.uniqueNames()
	c.targetMode()
	c.inputValues()
	c.credentialReferences()
	c.nodeArguments()
	c.wiring()
	c.cycles()
	c.secrets()
	return c.findings
}

// Behavior returns what the server stores and then does not do. It expects a check whose Structure is sound.
// proven skips the search for an outage that goes unseen, for a graph that is known to have none.
func Behavior(values family.Record, proven bool) []findings.Finding {
	c := read(values)
	c.settings()
	c.bindings()
	c.probes()
	c.placeholders()
	c.conditions()
	c.decisions()
	c.signalFields()
	c.looseEnds()
	c.evaluate(proven)
	return c.findings
}

func (c *check) refuse(at family.Viewer, summary, detail string) {
	c.findings = append(c.findings, findings.Finding{Code: findings.Code{Level: findings.Error}, Path: codec.PathOf(at), Summary: summary, Detail: detail})
}

func (c *check) report(code findings.Code, at family.Viewer, summary, detail string) {
	c.findings = append(c.findings, findings.Finding{Code: code, Path: codec.PathOf(at), Summary: summary, Detail: detail})
}
