package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// How much a list holds without -all. Findings are counted for each code, so that a common one hides no other.
const (
	maxGaps          = 10
	maxOtherFindings = 3
	maxNames         = 10
)

func (r Report) document() document {
	gaps := r.findingEntries(maxGaps, func(_ Object, f Finding) bool { return f.Gap })
	if len(gaps) == 0 {
		gaps = []entry{{line: "None."}}
	}
	return document{
		{"Gaps", gaps},
		{"Down now", r.outageEntries()},
		{"Who is told", r.audienceEntries()},
		{"Other findings", r.findingEntries(maxOtherFindings, func(o Object, f Finding) bool { return !f.Gap && r.lists(o) })},
		{"Notes", plainEntries(slices.Concat(r.Notes, r.pausedNote()))},
		{"Totals", plainEntries(r.totals())},
	}
}

func (r Report) lists(o Object) bool { return r.ListsAll || o.Ignored == "" }

// shown is how many of a list's items are printed.
func (r Report) shown(length, limit int) int {
	if r.ListsAll {
		return length
	}
	return min(length, limit)
}

func (o Object) noun() string {
	if o.family == families.DeclarativeCheck {
		return "check"
	}
	return o.family.Noun
}

func (o Object) title() string {
	title := fmt.Sprintf("%s %q", o.noun(), o.Name)
	if o.Address != "" && o.Address != o.Name {
		title += " at " + o.Address
	}
	return title + o.Ignored.suffix()
}

func (r Reason) suffix() string {
	switch r {
	case OwnedElsewhere:
		return " (the server owns it)"
	case NotInState:
		return " (in no given state)"
	}
	return ""
}

// findingEntries has an entry for each object with a wanted finding, up to a limit for each code.
func (r Report) findingEntries(limit int, isWanted func(Object, Finding) bool) []entry {
	var entries []entry
	var leftOut []Finding
	seen := map[string]int{}
	for _, o := range r.Objects {
		var lines []string
		for _, f := range o.Findings {
			if !isWanted(o, f) {
				continue
			}
			seen[f.Code]++
			if r.ListsAll || seen[f.Code] <= limit {
				lines = append(lines, f.text())
			} else {
				leftOut = append(leftOut, f)
			}
		}
		if len(lines) > 0 {
			entries = append(entries, entry{o.title(), lines})
		}
	}
	for _, code := range groupBy(leftOut, func(f Finding) string { return f.Code }) {
		entries = append(entries, entry{line: fmt.Sprintf("And %d more of %s, which -all lists.", len(code.items), code.key)})
	}
	return entries
}

// occasion is the alerts of one object that have one status or, for a rule, one severity.
type occasion struct {
	object *Object
	when   string
	alerts []Alert
}

func (a Alert) when() string { return cmp.Or(string(a.Status), "it fires as "+a.Severity) }

func (o *Object) occasions() []occasion {
	if o.family == families.DeclarativeCheck && len(o.Alerts) == 0 {
		return []occasion{{object: o, when: string(monitoring.Down)}}
	}
	var occasions []occasion
	for _, same := range groupBy(o.Alerts, Alert.when) {
		occasions = append(occasions, occasion{o, same.key, same.items})
	}
	return occasions
}

// audienceEntries has an entry for each set of channels and delays, with what reaches it. The largest comes first.
func (r Report) audienceEntries() []entry {
	var occasions []occasion
	for i, o := range r.Objects {
		if r.lists(o) {
			occasions = append(occasions, r.Objects[i].occasions()...)
		}
	}
	audiences := groupBy(occasions, func(o occasion) string { return audience(o.alerts) })
	slices.SortStableFunc(audiences, func(x, y group[occasion]) int { return cmp.Compare(len(y.items), len(x.items)) })

	var entries []entry
	for _, told := range audiences {
		entries = append(entries, entry{told.key, append(r.sourceLines(told.items), r.routeLines(told.items)...)})
	}
	return entries
}

func (r Report) sourceLines(occasions []occasion) []string {
	var lines []string
	for _, alike := range groupBy(occasions, func(o occasion) string { return o.object.Type + o.when }) {
		var names []string
		for _, o := range alike.items {
			names = append(names, strconv.Quote(o.object.Name)+o.object.Ignored.suffix())
		}
		first := alike.items[0]
		lines = append(lines, fmt.Sprintf("%s, when %s: %s", count(len(names), first.object.noun()), first.when, r.firstFew(names)))
	}
	return lines
}

func (r Report) routeLines(occasions []occasion) []string {
	var routes []string
	for _, o := range occasions {
		for _, alert := range o.alerts {
			for _, m := range alert.Told {
				routes = append(routes, strconv.Quote(m.Route))
			}
		}
	}
	if len(routes) == 0 {
		return nil
	}
	slices.Sort(routes)
	return []string{"by route " + r.firstFew(slices.Compact(routes))}
}

func (r Report) firstFew(names []string) string {
	shown := r.shown(len(names), maxNames)
	text := strings.Join(names[:shown], ", ")
	if shown < len(names) {
		text += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return text
}

func (r Report) totals() []string {
	lines := []string{"Audited: " + cmp.Or(r.countObjects(""), "nothing") + "."}
	hint := ". -all lists them."
	if r.ListsAll {
		hint = "."
	}
	if owned := r.countObjects(OwnedElsewhere); owned != "" {
		lines = append(lines, "Besides those, owned by the server: "+owned+hint)
	}
	if others := r.countObjects(NotInState); others != "" {
		lines = append(lines, "In no given state: "+others+hint)
	}
	return append(lines, fmt.Sprintf("Gaps: %d.", r.Gaps))
}

func (r Report) countObjects(reason Reason) string {
	objects := slices.DeleteFunc(slices.Clone(r.Objects), func(o Object) bool { return o.Ignored != reason })
	var counts []string
	for _, kind := range groupBy(objects, Object.noun) {
		counts = append(counts, count(len(kind.items), kind.key))
	}
	return strings.Join(counts, ", ")
}
