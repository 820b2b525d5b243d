package alerting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// A run lists the open alerts after each of its first few deletions, and from then on only when the list has aged.
const (
	freshListings = 3
	maxListingAge = 10 * time.Second
)

// resolveTimeout bounds each request, so that a server which fails on alerts does not hold a destroy up.
const resolveTimeout = 10 * time.Second

const resolutionNote = "Terraform removed the check or its alert rule. The target may not have recovered."

// resolver resolves the alerts of the rules that a run deletes. Nothing else would, and they would page for good.
type resolver struct {
	mutex    sync.Mutex
	open     []catalog.OpenAlert
	listings int
	listedAt time.Time
	// deleted holds the IDs of rules, and claimed those of the alerts that a call has taken on.
	deleted, claimed map[string]bool
	hasWarned        bool
}

// resolve resolves the open alerts of some deleted rules, and those raised under one of the names by a rule that is gone.
// A failure is a warning.
func (r *resolver) resolve(ctx context.Context, c *lifecycle.Change, names []string, deleted rules) {
	if len(names) == 0 {
		return
	}
	ctx = context.WithoutCancel(ctx) // once the rules are gone, no later run would come back to their alerts
	for _, alert := range r.claim(ctx, c, names, deleted) {
		limited, cancel := client.WithTimeout(ctx, resolveTimeout)
		err := catalog.ResolveAlert(limited, c.Store, alert.ID, resolutionNote)
		cancel()
		if err != nil {
			c.Diags.AddWarning("An open alert could not be resolved",
				fmt.Sprintf("The alert %q (%s) has lost its rule, and its later steps and repeats still page. Resolve it in ServiceRadar.\n\n%v",
					alert.Title, alert.ID, err))
			continue
		}
		c.Diags.AddWarning("Resolved an open alert",
			fmt.Sprintf("The alert %q had lost its rule. No all-clear is sent, so tell those who were paged.", alert.Title))
	}
}

// claim also takes the alerts of rules that were deleted earlier in the run, which an older list may have lacked.
func (r *resolver) claim(ctx context.Context, c *lifecycle.Change, names []string, deleted rules) []catalog.OpenAlert {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.deleted == nil {
		r.deleted = map[string]bool{}
		r.claimed = map[string]bool{}
	}
	for _, rule := range deleted {
		r.deleted[rule.Text(family.ID)] = true
	}
	ctx, cancel := client.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	if r.listings < freshListings || time.Since(r.listedAt) > maxListingAge {
		r.list(ctx, c)
	}
	var taken []catalog.OpenAlert
	for _, alert := range r.open {
		if !r.claimed[alert.ID] && (r.deleted[alert.Alert.Origin().RuleID] || isOrphan(ctx, c, alert, names)) {
			r.claimed[alert.ID] = true
			taken = append(taken, alert)
		}
	}
	return taken
}

func (r *resolver) list(ctx context.Context, c *lifecycle.Change) {
	open, err := catalog.OpenAlerts(ctx, c.Store)
	r.listings++
	r.listedAt = time.Now()
	if err == nil {
		r.open = open
		return
	}
	r.listings = freshListings
	if !r.hasWarned && !client.AsError(err).NotFound() {
		r.hasWarned = true
		c.Diags.AddWarning("The open alerts could not be read",
			"If a check was down when its rules were deleted, its alert stays open and still pages. Resolve it in ServiceRadar.\n\n"+err.Error())
	}
}

// isOrphan reports an alert that was raised under one of the names, by a rule that someone else has deleted since.
func isOrphan(ctx context.Context, c *lifecycle.Change, alert catalog.OpenAlert, names []string) bool {
	origin := alert.Alert.Origin()
	if !slices.Contains(names, origin.RuleName) {
		return false
	}
	all, err := catalog.RulesOnce(ctx, c.Store)
	return err == nil && all.Set().Rule(origin.RuleID) == nil
}

// hasOrphanedAlert reports a check in state that has left an open alert behind, and no rule for it.
func hasOrphanedAlert(ctx context.Context, c *lifecycle.Change) bool {
	if !HasSeenRules(c) {
		return false
	}
	ctx, cancel := client.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	open, _ := catalog.OpenAlertsOnce(ctx, c.Store) // an account that cannot see alerts must still be able to refresh
	return slices.ContainsFunc(open, func(alert catalog.OpenAlert) bool { return isOrphan(ctx, c, alert, ruleNames(c.Prior)) })
}

// resolveRemoved resolves the alerts of the rules that an update has taken from a check.
func (r *resolver) resolveRemoved(ctx context.Context, c *lifecycle.Change, before, after rules) {
	removed := maps.Clone(before)
	maps.DeleteFunc(removed, func(name string, _ family.Record) bool { return after[name] != nil })
	r.resolve(ctx, c, slices.Collect(maps.Keys(removed)), removed)
}

// HasSeenRules reports a check in state that keeps rules.
func HasSeenRules(c *lifecycle.Change) bool {
	_, wereSeen := seenKey.Load(c)
	return wereSeen
}

// RulesThatGo names the rules whose open alerts the apply of a check's plan resolves.
func RulesThatGo(ctx context.Context, c *lifecycle.Change) []string {
	if c.Destroys() || len(c.Forcing) > 0 {
		return relevantRuleNames(c, c.Prior, wantedRules(c.Prior))
	}
	all, err := catalog.RulesOnce(ctx, c.Store)
	planned := paging.NewPlannedCheck(codec.ParseCheck(c.Planned))
	if err != nil || planned.IsUndecided {
		return nil
	}
	wanted := recordsOf(planned)
	return slices.DeleteFunc(relevantRuleNames(c, c.Planned, wanted), func(name string) bool {
		if c.IsRemnant() { // it is created again, and takes over the rules that are left
			return all.ByName[name] != nil
		}
		return all.ByName[name] == nil || wanted[name] != nil
	})
}
