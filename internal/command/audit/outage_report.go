package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// maxOutages is how many objects the section of outages lists without -all.
const maxOutages = 20

// Outage is a target that is down, or an open alert of something else.
type Outage struct {
	Down    bool      `json:"down"`   // false for an alert that stands for no target that is down
	Target  string    `json:"target"` // empty where an alert names none
	Since   time.Time `json:"since"`
	Why     string    `json:"why"`
	AlertID string    `json:"alert_id"` // empty where no alert is open
	State   State     `json:"state"`
	Told    []string  `json:"told"` // the channels that accepted a message
	age     time.Duration
}

// State says whether an outage has reached a person.
type State string

// The states. Only Untold is a gap.
const (
	Told           State = "told"
	Acknowledged   State = "acknowledged"
	ResolvedByHand State = "resolved_by_hand"
	Waiting        State = "waiting"
	Unseen         State = "unseen"
	NoRule         State = "no_rule"
	Untold         State = "untold"
)

// rank is lowest for the state in which someone most surely knows.
func (s State) rank() int {
	return slices.Index([]State{Told, Acknowledged, ResolvedByHand, Waiting, Unseen, NoRule, Untold}, s)
}

func (o Outage) headline() string {
	what := "An alert has been open"
	if o.Down {
		what = "Down"
	}
	if o.Target != "" && o.Target != graph.Singleton {
		what += fmt.Sprintf(" on %q", o.Target)
	}
	return fmt.Sprintf("%s since %s (%s)", what, o.Since.Format("2006-01-02 15:04 MST"), roughly(o.age))
}

func roughly(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age >= 2*day:
		return count(int(age/day), "day")
	case age >= 2*time.Hour:
		return count(int(age/time.Hour), "hour")
	}
	return count(int(max(age, 0)/time.Minute), "minute")
}

func (o Outage) whoKnows() string {
	switch o.State {
	case Told:
		return "Told: " + cmp.Or(strings.Join(o.Told, ", "), "a channel") + "."
	case Acknowledged:
		return "Someone has acknowledged it."
	case ResolvedByHand:
		return "Someone has resolved its alert by hand."
	case Waiting:
		return "Nobody is told yet, and the server is still at work on it."
	case Unseen:
		return "The server does not show who was told."
	case NoRule:
		return "The check does not alert on down."
	}
	return "NOBODY has been told."
}

func (o Outage) text() string {
	text := o.headline()
	if o.Why != "" {
		text += ": " + strings.TrimSuffix(o.Why, ".")
	}
	return text + ". " + o.whoKnows()
}

// outageEntries has an entry for each object with an outage. What is least known comes first, and then the oldest.
func (r Report) outageEntries() []entry {
	urgency := func(x, y Outage) int {
		return cmp.Or(cmp.Compare(y.State.rank(), x.State.rank()), x.Since.Compare(y.Since))
	}
	var objects []Object
	unlisted := 0
	for _, o := range r.Objects {
		if !r.lists(o) {
			unlisted += len(o.Outages)
		} else if len(o.Outages) > 0 {
			o.Outages = slices.SortedStableFunc(slices.Values(o.Outages), urgency)
			objects = append(objects, o)
		}
	}
	slices.SortStableFunc(objects, func(x, y Object) int { return urgency(x.Outages[0], y.Outages[0]) })

	var entries []entry
	for _, o := range objects[:r.shown(len(objects), maxOutages)] {
		var lines []string
		for _, outage := range o.Outages[:r.shown(len(o.Outages), maxNames)] {
			lines = append(lines, outage.text())
		}
		entries = append(entries, entry{o.title(), append(lines, andMore(len(o.Outages)-len(lines))...)})
	}
	entries = append(entries, plainEntries(andMore(len(objects)-len(entries)))...)
	if unlisted > 0 {
		entries = append(entries, entry{line: count(unlisted, "outage") + " of what the server or another state owns, which -all lists."})
	}
	if len(entries) == 0 {
		return []entry{{line: "Nothing."}}
	}
	return entries
}

func andMore(n int) []string {
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("And %d more, which -all lists.", n)}
}
