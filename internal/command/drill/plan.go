// Package drill proves on a real server that an outage of one check reaches a person.
//
// It makes a check that is down and a rule with the real check's labels and severity, watches each link as the server
// works through it, has the check recover, and removes both. The real check is never touched.
package drill

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// Plan is a drill that has been thought through, and has written nothing yet.
type Plan struct {
	store *remote.Store
	// slug and name are the real check's.
	slug, name string
	// own is the slug of the drill's check, and the name of its rule.
	own     string
	rule    paging.Rule
	routing paging.Routing
	// outcomes are those of the drill's check, of which the first is its own rule's. real is the real check's.
	outcomes []paging.Outcome
	real     paging.Outcome
	// leftovers names the earlier drills of this check that have left something.
	leftovers []string
}

// Prepare reads what a drill of a check needs, and refuses one that could do harm or prove nothing.
func Prepare(ctx context.Context, store *remote.Store, slug string) (*Plan, error) {
	checks, err := remote.ListSummaries(ctx, store, families.DeclarativeCheck, func(row family.Record) paging.Check {
		return paging.NewCheck(codec.ParseCheck(row))
	})
	if err != nil {
		return nil, err
	}
	check, err := findCheck(checks, slug)
	if err != nil {
		return nil, err
	}
	rules, err := catalog.RulesOnce(ctx, store)
	if err != nil {
		return nil, err
	}
	routing, err := catalog.LinkedOnce(ctx, store)
	if err != nil {
		return nil, err
	}

	p := &Plan{store: store, slug: check.Slug, name: inventory.Printable(check.Name), own: paging.NewDrillName(check.Slug), routing: routing}
	estate := paging.Estate{Rules: rules.Set(), Routing: routing}
	if err := p.predict(estate, check); err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(rules.ByName))
	for _, other := range checks {
		names = append(names, other.Slug)
	}
	slices.Sort(names)
	p.leftovers = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !paging.IsDrillOf(name, check.Slug) })
	return p, p.refuseSharedKey(estate)
}

func findCheck(checks []paging.Check, slug string) (paging.Check, error) {
	var slugs []string
	for _, check := range checks {
		if strings.EqualFold(check.Slug, strings.TrimSpace(slug)) {
			return check, nil
		}
		slugs = append(slugs, check.Slug)
	}
	return paging.Check{}, fmt.Errorf("the server has no check with the slug %q.%s", slug, spelling.DidYouMean(slug, slugs))
}

// predict models the drill on the gravest rule that the check keeps.
func (p *Plan) predict(estate paging.Estate, check paging.Check) error {
	outcomes := estate.OutcomesOf(check)
	kept := slices.IndexFunc(outcomes, func(o paging.Outcome) bool { return slices.Contains(paging.KeptRuleNames(check.Slug), o.Rule.Name) })
	if kept < 0 {
		return fmt.Errorf("check %q keeps no enabled alert rule, so there are no labels and no severity to drill with. "+
			"It must be enabled, and leave manage_alert_rules and open_on_statuses at their defaults", p.name)
	}
	p.real = outcomes[kept]
	p.rule = p.drillRule(p.real.Alert)

	own := paging.Check{Slug: p.own, Name: p.checkName(), Enabled: true, Emits: true, TargetKeys: []string{graph.Singleton}}
	for _, outcome := range estate.With(paging.RuleEdit{After: &p.rule}).OutcomesOf(own) {
		switch {
		case outcome.Rule.Name == p.own:
			p.outcomes = slices.Insert(p.outcomes, 0, outcome)
		case outcome.Status == monitoring.Down:
			p.outcomes = append(p.outcomes, outcome)
		}
	}
	return nil
}

// refuseSharedKey finds a route on which a real alert could share the drill's dedupe key, and be dropped for it.
// The server's own key is that of a rule, which the drill shares with none.
func (p *Plan) refuseSharedKey(estate paging.Estate) error {
	for _, match := range p.outcomes[0].Matches {
		if match.DedupeKey == "" || match.KeysEachAlert() {
			continue
		}
		coolsDown := func(o paging.Outcome) bool {
			isTaken := slices.ContainsFunc(o.Matches, func(m paging.RouteMatch) bool { return m.ID == match.ID })
			return isTaken && o.Rule != nil && o.Rule.CooldownSeconds > 0
		}
		if match.ThrottleSeconds > 0 || match.GroupIntervalSeconds > 0 || slices.ContainsFunc(estate.Outcomes(), coolsDown) {
			return fmt.Errorf("route %q throttles under a dedupe key that alerts share, so the drill's page could swallow a real one. "+
				"Leave its dedupe_key_template out", inventory.Printable(match.Name))
		}
	}
	return nil
}

// isFirstPage reports a message that is due as soon as the route lets it go.
func isFirstPage(m paging.Message) bool { return m.AfterSeconds <= m.Route.GroupWaitSeconds }

// heldFor is the longest that a route holds the first page back.
func (p *Plan) heldFor() time.Duration {
	var seconds int64
	for _, match := range p.outcomes[0].Matches {
		seconds = max(seconds, match.GroupWaitSeconds)
	}
	return time.Duration(seconds) * time.Second
}

// Announcement says who will be paged.
func (p *Plan) Announcement() string {
	lines := []string{fmt.Sprintf("A drill of check %q raises a real %s alert, titled %q.", p.name, p.real.Alert.Severity(), p.title())}
	for i, outcome := range p.outcomes {
		if i > 0 {
			lines = append(lines, fmt.Sprintf("The rule %q raises an alert on it too, which may not say that it is a drill.", outcome.Rule.Name))
		}
		if outcome.IsUntold() {
			lines = append(lines, "  Probably nobody is paged: "+outcome.WhyNone+".")
		}
		for _, m := range outcome.Messages {
			lines = append(lines, "  "+announce(m))
		}
	}
	if len(p.leftovers) > 0 {
		lines = append(lines, "It first clears what an earlier drill has left: "+strings.Join(p.leftovers, ", ")+".")
	}
	for i, line := range lines {
		lines[i] = inventory.Printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func announce(m paging.Message) string {
	who := cmp.Or(m.Channel.Name, "A channel of route "+strconv.Quote(m.Route.Name))
	after := paging.Delay(m.AfterSeconds)
	switch {
	case m.AfterSeconds == 0:
		return who + " is paged at once."
	case isFirstPage(m):
		return fmt.Sprintf("%s is paged after %s.", who, after)
	case m.Condition == "always":
		return fmt.Sprintf("%s is paged too if the drill lasts %s: that step cannot be stopped.", who, after)
	}
	return fmt.Sprintf("%s is spared, unless the first page takes %s: the drill then acknowledges its alert.", who, after)
}
