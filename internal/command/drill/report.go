package drill

import (
	"fmt"
	"strings"
)

// Report is the result, and what -json prints. No list in it is null.
type Report struct {
	Check string `json:"check"`
	Held  bool   `json:"held"` // every link did
	Links []Link `json:"links"`
	// WeakerProof says that the pages were seen only as the channels' last successes.
	WeakerProof      bool     `json:"weaker_proof"`
	DiffersFromAudit bool     `json:"differs_from_audit"`
	Notes            []string `json:"notes"`
}

// Link is one step on the way from a verdict to a person.
type Link struct {
	Kind         Kind   `json:"link"`
	Channel      string `json:"channel"` // of a page or an all-clear
	State        State  `json:"state"`
	AfterSeconds int64  `json:"after_seconds"` // from the start of the drill
	Cause        string `json:"cause"`
	Remedy       string `json:"remedy"`
}

// Kind is a kind of link.
type Kind string

// The links, in their order.
const (
	VerdictLink  Kind = "verdict"
	AlertLink    Kind = "alert"
	PageLink     Kind = "page"
	RecoveryLink Kind = "recovery"
	AllClearLink Kind = "all-clear"
)

// State is what became of a link.
type State string

// The states. Withheld is for an all-clear that the route drops on purpose, which is no fault.
const (
	Held     State = "held"
	Withheld State = "withheld"
	Broken   State = "broken"
)

// Text is the link's line, with its cause below.
func (l Link) Text() string {
	what := string(l.Kind)
	if l.Channel != "" {
		what += " to " + l.Channel
	}
	state := map[State]string{Held: "ok", Withheld: "withheld", Broken: "BROKEN"}[l.State]
	text := fmt.Sprintf("%4d s  %-8s  %s\n", l.AfterSeconds, state, what)
	if why := strings.TrimSpace(l.Cause + " " + l.Remedy); why != "" {
		text += "        " + why + "\n"
	}
	return text
}

// Conclusion gives the outcome and the notes of a drill that ran to its end.
func (r Report) Conclusion() string {
	outcome := "A link is broken: an outage of this check may reach nobody."
	if r.Held {
		outcome = "Every link held."
	}
	return "\n" + strings.Join(append([]string{outcome}, r.Notes...), "\n") + "\n"
}
