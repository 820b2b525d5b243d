// Package findings is all that the provider says of an object that ServiceRadar would store, and that would not do what
// it seems to. Each finding is a pure function of a check's graph, or of an estate and who is told of its alerts.
package findings

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Finding is one fault of an object. It names keys and hosts, and never quotes a value that could be sensitive.
type Finding struct {
	Code
	Path    monitoring.Path
	Summary string
	Detail  string // what would happen, and what to write
}

// Level says whether a finding stops a plan.
type Level string

// The levels. An error would never run, never fire, match everything by mistake, or leave an outage unseen.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

// Code is a kind of finding. Users write its name, so that stays from release to release.
type Code struct {
	Name    string
	Level   Level
	Meaning string
	// IsFinal says that the write would fail anyway, so the finding cannot be accepted.
	IsFinal bool
	// IsGap says that audit fails on the finding, although it is a warning.
	IsGap bool
	// IsAlwaysGap says that audit fails on the finding even when it is accepted, or its object is not in the given state,
	// because it harms other objects too.
	IsAlwaysGap bool
}

// AnyCode accepts every finding that can be accepted.
const AnyCode = "*"

// Codes holds every code.
var Codes []Code

func define(name string, level Level, meaning string) Code {
	return register(Code{Name: name, Level: level, Meaning: meaning})
}

// defineFinal defines an error that cannot be accepted.
func defineFinal(name, meaning string) Code {
	return register(Code{Name: name, Level: Error, Meaning: meaning, IsFinal: true})
}

// defineGap defines a warning on which audit fails.
func defineGap(name, meaning string) Code {
	return register(Code{Name: name, Level: Warning, Meaning: meaning, IsGap: true})
}

// defineAlwaysGap defines an error on which audit fails, whoever has accepted it.
func defineAlwaysGap(name, meaning string) Code {
	return register(Code{Name: name, Level: Error, Meaning: meaning, IsAlwaysGap: true})
}

func register(code Code) Code {
	Codes = append(Codes, code)
	return code
}

// AsWarning is the code for a case that is not sure, or has no remedy.
func (c Code) AsWarning() Code {
	c.Level = Warning
	return c
}

// CountsAsGap reports whether audit fails on the finding, as it does on every error.
func (c Code) CountsAsGap() bool { return c.Level == Error || c.IsGap }

// IsAccepted reports whether a list of accepted codes silences the code.
func (c Code) IsAccepted(accepted []string) bool {
	if c.IsFinal {
		return false
	}
	return slices.Contains(accepted, c.Name) || slices.Contains(accepted, AnyCode)
}
