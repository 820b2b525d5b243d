package route

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// review reports the findings that hang on the server, and on the other routes of the plan.
type review struct {
	lifecycle.Base
	mutex   sync.Mutex
	planned []monitoring.Route
}

// withPlanned lays the routes that this run has planned so far over the server's.
func (r *review) withPlanned(routing monitoring.Routing, values family.Record) monitoring.Routing {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if route := routeOf(values); !route.MatchExpression().IsUnknown() && !route.Priority().IsUnknown() {
		own := declared.Route(values)
		own.ID = cmp.Or(own.ID, "new")
		for _, held := range routing.Routes {
			if held.ID == own.ID && own.PolicyID == "" {
				own.PolicyID = held.PolicyID
			}
		}
		r.planned = append(slices.DeleteFunc(r.planned, func(other monitoring.Route) bool { return other.Name == own.Name }), own)
	}
	routing.Routes = append(slices.DeleteFunc(slices.Clone(routing.Routes), func(held monitoring.Route) bool {
		return slices.ContainsFunc(r.planned, func(planned monitoring.Route) bool { return planned.ID == held.ID })
	}), r.planned...)
	return routing
}

// Review is silent once an apply has begun, when a refusal could follow a replacement's destroy.
func (r *review) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Diags.HasError() || c.Store.HasWritten() {
		return
	}
	route := routeOf(c.Planned)
	if IsDisabled(c.Prior) {
		c.Diags.AddWarning("This plan enables "+c.Subject(c.Prior), "Someone disabled it in ServiceRadar. To keep it off, delete its block, which parks it.")
	}
	newPolicy := c.Touches(route.EscalationPolicyID())
	routing, err := catalog.LinkedOnce(ctx, c.Store)
	all, rulesErr := catalog.RulesOnce(ctx, c.Store)
	if err = cmp.Or(err, rulesErr); err != nil {
		if newPolicy {
			c.Report(ctx, "plan", c.Planned, err)
		}
		return
	}
	rules := slices.SortedFunc(slices.Values(all.Declared()), func(x, y monitoring.Rule) int { return cmp.Compare(x.Name, y.Name) })
	var slowest monitoring.Rule
	for _, rule := range rules {
		if rule.Enabled && rule.RenotifySeconds > slowest.RenotifySeconds {
			slowest = rule
		}
	}
	planned := withExpression(c.Planned)
	found := Review(planned, r.withPlanned(routing, planned), rules)
	wanted, _ := withChannelIDs(contentOf(route), routing)
	if changesSteps(c) && contentIsKnown(route) && wanted.RepeatCount > 0 && wanted.RepeatIntervalSeconds < slowest.RenotifySeconds && choose(routing, wanted).ID == "" {
		orLower := map[bool]string{false: ", or lower that rule's first"}[slowest.Managed]
		found = append(found, fault(findings.RepeatUnderFloor, route.RepeatIntervalSeconds(), "The repeat interval is under the server's floor", fmt.Sprintf(
			"ServiceRadar refuses a policy that repeats sooner than the renotify_seconds of any enabled alert rule, and rule %q has %d. "+
				"Set repeat_interval_seconds = %[2]d or more%s. Under the floor the apply fails, even if the finding is accepted.", slowest.Name, slowest.RenotifySeconds, orLower)))
	}
	for _, f := range found {
		if !newPolicy {
			f.Code = f.AsWarning()
		}
		accepted.Report(c, f)
	}
}
