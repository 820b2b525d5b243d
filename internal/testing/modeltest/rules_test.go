package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// The promises about the alert rules that a check keeps.
const (
	rulesFirst = "a check has its rules for as long as it exists"
	noOrphans  = "a clean apply leaves just the rules that are asked for"
	settles    = "plans settle"
	alertsOnce = "one change of status matches one rule"
)

const (
	checkSlug = "shop"
	downRule  = "declarative_check:" + checkSlug
)

// ruleEdit is what a person did to one of a check's rules.
type ruleEdit struct {
	priority string // empty for a deletion
	midApply bool
}

func (r *resource) keepsRules() bool { return r.Family == families.DeclarativeCheck }

func isChecksRule(object emulator.Object) bool {
	return strings.HasPrefix(object.Text(nameField), downRule)
}

func isRulePath(path string) bool { return strings.HasPrefix(path, families.AlertRule.Path) }

func (w *world) checksRules() []emulator.Object {
	return slices.DeleteFunc(w.server.Objects(emulator.AlertRules), func(rule emulator.Object) bool { return !isChecksRule(rule) })
}

func (w *world) checkIsLive() bool {
	_, live := w.server.Object(emulator.Checks, checkSlug)
	return live
}

// reconfigureAlerts is the operator's change to what a check's rules are made from.
func (w *world) reconfigureAlerts(r *resource) {
	toggle := func(values emulator.Object, name string, value any) {
		if values[name] == nil {
			values[name] = value
		} else {
			delete(values, name)
		}
	}
	w.serial++
	switch w.random.IntN(7) {
	case 0, 1:
		r.config["alert_labels"] = map[string]string{"team": fmt.Sprint("team-", w.serial)}
	case 2, 3:
		probe, _ := r.config["http"].(emulator.Object)
		probe = maps.Clone(probe)
		toggle(probe, "warn_latency_ms", 1000+w.serial)
		r.config["http"] = probe
	case 4, 5:
		toggle(r.config, "alert_policy", emulator.Object{"open_on_statuses": pick(w, [][]string{{}, {"degraded"}, {"down", "unknown"}})})
	default:
		toggle(r.config, "state", "disabled")
	}
	w.note("%s is now %s", r.label, family.Document(r.config))
}

// wantedRules gives the status of each rule that a check's configuration asks for, by the rule's name.
func wantedRules(config emulator.Object) map[string]string {
	probe, _ := config["http"].(emulator.Object)
	policy, _ := config["alert_policy"].(emulator.Object)
	statuses, written := policy["open_on_statuses"].([]string)
	if config != nil && !written {
		if statuses = []string{"down"}; probe["warn_latency_ms"] != nil {
			statuses = append(statuses, "degraded")
		}
	}
	wanted := map[string]string{}
	for _, status := range statuses {
		wanted[strings.TrimSuffix(downRule+":"+status, ":down")] = status
	}
	return wanted
}

// relabelsNoRule reports an apply that changed only the labels of a check with no rule to carry them. It has nothing to
// write, and so no edit to refuse.
func (r *resource) relabelsNoRule(before instance) bool {
	if !r.keepsRules() || !before.exists() || !r.state.exists() || len(wantedRules(r.config)) > 0 {
		return false
	}
	before.values = maps.Clone(before.values)
	relabelled := !before.values["alert_labels"].Equal(r.state.values["alert_labels"])
	before.values["alert_labels"] = r.state.values["alert_labels"]
	return relabelled && !changes(before, r.state)
}

// personTouchesRule edits or deletes one of a check's rules. It returns what a refusal must name.
func (w *world) personTouchesRule(r *resource, midApply bool) (name string) {
	rules := w.checksRules()
	if len(rules) == 0 || r.leftRules {
		return ""
	}
	rule := pick(w, rules)
	name, r.stale = rule.Text(nameField), true
	w.tally["people's edits of a check's rule"]++
	// A rule that is deleted after a lost answer cannot be told from one that was never made.
	if !midApply && w.chance(0.3) {
		w.note("a person deletes %s", name)
		w.server.Remove(emulator.AlertRules, rule.Text("id"))
		if r.unseenRules[name] = (ruleEdit{}); wantedRules(r.config)[name] == "" {
			return ""
		}
		return name
	}
	w.serial++
	w.note("a person sets priority of %s to %d", name, 1000+w.serial)
	w.server.Edit(emulator.AlertRules, rule.Text("id"), emulator.Object{"priority": 1000 + w.serial})
	r.unseenRules[name] = ruleEdit{fmt.Sprint(1000 + w.serial), midApply}
	return name
}

// ruleInterferences are people's edits of a check's rule at the moments at which the API lets a client notice them.
func (w *world) ruleInterferences(r *resource, request *http.Request) []fault {
	// A read of all rules can be a probe of the token, which comes between a write and its repeat.
	probe := request.Method == http.MethodGet && request.URL.Path == families.AlertRule.Path && !strings.Contains(request.URL.RawQuery, checkSlug)
	if probe || !isRulePath(request.URL.Path) && !strings.HasPrefix(request.URL.Path, r.Path) {
		return nil
	}
	edit := func() { w.personTouchesRule(r, true) }
	pause := fault{"a person edits a rule during the pause", w.first(edit, pick(w, refusals).effect)}
	if request.Method == http.MethodGet {
		return []fault{pause, {"a person edits a rule first", w.first(edit, passOn)}}
	}
	return []fault{pause, {"answer lost, then a person edits a rule", w.afterLostAnswer(edit)}}
}

// outOfOrder describes a request that would leave a check without its rules.
func (w *world) outOfOrder(r *resource, request *http.Request) string {
	switch {
	case request.Method == http.MethodPost && request.URL.Path == r.Path && !w.checkIsLive():
		for name := range wantedRules(r.config) {
			if _, made := w.server.Named(emulator.AlertRules, name); !made {
				return "the check was sent before " + name
			}
		}
	case request.Method == http.MethodDelete && isRulePath(request.URL.Path) && w.checkIsLive():
		rule, _ := w.server.Object(emulator.AlertRules, path.Base(request.URL.Path))
		if name := rule.Text(nameField); name != "" && (r.config == nil || wantedRules(r.config)[name] != "") {
			return name + " was deleted before its check"
		}
	}
	return ""
}

// ruleWrite names a write of a check's rule, so that each is counted by itself. It is "" for one that may come again.
func (w *world) ruleWrite(request emulator.Request) string {
	var body struct {
		Data struct{ Attributes emulator.Object }
	}
	_ = json.Unmarshal(request.Body, &body) // a delete has no body
	if request.Method == http.MethodPatch && len(body.Data.Attributes) == 0 {
		return "" // it only proves a permission
	}
	return fmt.Sprintf("%s of the rule %s", request.Method, cmp.Or(body.Data.Attributes.Text(nameField), path.Base(request.Path)))
}

func (w *world) patchOfDownRule() string {
	rule, _ := w.server.Named(emulator.AlertRules, downRule)
	return "PATCH of the rule " + rule.Text("id")
}

// checkRuleEdits follows every call.
func (w *world) checkRuleEdits(r *resource) {
	landed := w.landed()
	for name, edit := range r.unseenRules {
		rule, live := w.server.Named(emulator.AlertRules, name)
		// The server itself deletes the rule for down with its check, and one kind rewrites it at each write of the check.
		byServer := landed[http.MethodDelete] > 0 || w.generatesRules && landed[http.MethodPost]+landed[http.MethodPut] > 0
		switch {
		case live == (edit.priority != "") && (!live || fmt.Sprint(rule["priority"]) == edit.priority):
			r.unseenRules[name] = ruleEdit{priority: edit.priority}
		case name == downRule && byServer && (edit.midApply || edit.priority == ""):
			delete(r.unseenRules, name)
		default:
			w.broke(editsStand, "a person left %s with the priority %q, and it is now %v", name, edit.priority, rule)
		}
	}
}

// checkRulesAfterApply follows an apply of a check, whether or not that failed.
func (w *world) checkRulesAfterApply(r *resource, c *call, before instance, failure string) {
	if c.outOfOrder != "" {
		w.broke(rulesFirst, "%s", c.outOfOrder)
	}
	if w.landed()[http.MethodPost] > 0 {
		for name := range wantedRules(r.config) {
			if _, made := w.server.Named(emulator.AlertRules, name); !made {
				w.broke(rulesFirst, "the check was created, and %s is not there", name)
			}
		}
	}
	switch leftAlone := before.text("manage_alert_rules") == "false"; {
	case !r.state.exists() && (failure != "" || leftAlone):
		w.abandonRules(r)
	case !r.state.exists():
		clear(r.unseenRules)
	case failure == "" && r.config != nil && len(wantedRules(r.config)) > 0:
		r.leftRules = false
	}
	if failure == "" && !r.leftRules && len(r.unseenRules)+len(r.unseen) == 0 {
		w.checkRules(r)
		w.checkSettled(r)
	}
}

// abandonRules notes that no state accounts for the rules that are there. The next check that keeps any takes them over.
func (w *world) abandonRules(r *resource) {
	r.leftRules = len(w.checksRules()) > 0
	clear(r.unseenRules)
}

// checkRules holds the server's rules to the configuration.
func (w *world) checkRules(r *resource) {
	w.tally["comparisons of a check's rules"]++
	wanted, enabled := wantedRules(r.config), r.config["state"] == nil
	labels, _ := r.config["alert_labels"].(map[string]string)
	var names []string
	opened := map[string]int{}
	for _, object := range w.checksRules() {
		var rule struct {
			Name    string
			Enabled bool
			Match   struct {
				AttributeEquals struct {
					ToStatus []string `json:"to_status"`
				} `json:"attribute_equals"`
			}
			Alert struct {
				Title    string
				Metadata map[string]string
			}
		}
		w.terraform.must(json.Unmarshal([]byte(family.Document(object)), &rule))
		names = append(names, rule.Name)
		opens := rule.Match.AttributeEquals.ToStatus
		for _, status := range opens {
			if opened[status]++; rule.Enabled && opened[status] > 1 {
				w.broke(alertsOnce, "%s is the second rule to open on %s", rule.Name, status)
			}
		}
		status := wanted[rule.Name]
		if !slices.Equal(opens, []string{status}) || rule.Enabled != enabled || !maps.Equal(rule.Alert.Metadata, labels) ||
			rule.Alert.Title != r.config.Text(nameField)+" is "+status {
			w.broke(noOrphans, "the server has %+v for %s", rule, family.Document(r.config))
		}
	}
	if slices.Sort(names); !slices.Equal(names, slices.Sorted(maps.Keys(wanted))) {
		w.broke(noOrphans, "the server has %q for %s", names, family.Document(r.config))
	}
}

// checkSettled plans with a refresh that meets no fault. State stays as it is, as after `terraform plan`.
func (w *world) checkSettled(r *resource) {
	if r.config == nil {
		return
	}
	var refreshed, planned instance
	w.terraform.configure()
	failure := w.within(&call{resource: r, faults: passingFaults}, "plan again", func() (failure string) {
		if refreshed, failure = w.terraform.refresh(r.Family, r.state); failure == "" {
			planned, failure = w.terraform.plan(r.Family, refreshed, r.config)
		}
		return failure
	})
	if failure != "" || changes(refreshed, planned) {
		w.broke(settles, "%s changes again, with the drift %v. %s", r.label, refreshed.values["alert_rule_drift"], failure)
	}
}
