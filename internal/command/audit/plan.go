package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// plan is what a saved plan does to an estate.
type plan struct {
	edits []paging.Edit
	// blocks holds each object that the plan has a block for, by what it is called afterwards or, once destroyed, before.
	blocks map[paging.Subject]block
	// renamed gives the new name of each object that gets one.
	renamed map[paging.Subject]paging.Subject
	// priors are the objects that the plan takes to exist.
	priors []objectKey
	// sensitive holds the names that the plan marks so.
	sensitive []string
	// hasUnknownRule says that what some rule opens on is known only after apply.
	hasUnknownRule bool
}

type block struct {
	address  string
	accepted []string
}

func readPlan(changes []tfstate.Change) (*plan, error) {
	p := &plan{blocks: map[paging.Subject]block{}, renamed: map[paging.Subject]paging.Subject{}}
	for _, change := range changes {
		f := inventory.FamilyOf(change.Type)
		if !slices.Contains(codec.EstateFamilies, f) {
			continue
		}
		before, beforeErr := records.FromPlanJSON(f, change.Before, nil)
		after, afterErr := records.FromPlanJSON(f, change.After, change.AfterUnknown)
		if beforeErr != nil || afterErr != nil {
			return nil, fmt.Errorf("the plan is damaged: %s is not as Terraform writes it", change.Address)
		}
		p.add(f, change, before, after)
	}
	return p, nil
}

func (p *plan) add(f *family.Family, change tfstate.Change, before, after family.Record) {
	p.sensitive = slices.Concat(p.sensitive,
		sensitiveNames(change.Before, change.BeforeSensitive), sensitiveNames(change.After, change.AfterSensitive))
	if before != nil {
		p.priors = append(p.priors, keyOf(f, before.Text(family.ID)))
	}
	edit := codec.Edit(f, before, after, change.Address)
	was, is := edit.Subjects()
	if after != nil {
		p.blocks[is] = block{address: change.Address, accepted: codec.AcceptedFindings(after)}
	} else if _, isTaken := p.blocks[was]; !isTaken {
		p.blocks[was] = block{address: change.Address}
	}
	if !change.Writes() {
		return
	}
	p.edits = append(p.edits, edit)
	if before != nil && after != nil {
		p.renamed[was] = is
	}
	if rule, isRule := edit.(paging.RuleEdit); isRule && rule.After != nil {
		places := rule.After.Places
		p.hasUnknownRule = p.hasUnknownRule || places.Match.IsUnknown() || places.Signal.IsUnknown() || places.GroupBy.IsUnknown()
	}
}

// sensitiveNames returns the marked texts of the only arguments that a report prints: names, slugs and channels.
func sensitiveNames(values, marks json.RawMessage) []string {
	members := family.Members(string(values))
	marked := family.Members(string(marks))
	var names []string
	for _, name := range []string{family.Name, families.DeclarativeCheck.Key, views.NotificationRouteOf(nil).Steps().Attribute().Name} {
		var value, mark monitoring.JSON
		_ = json.Unmarshal(members[name], &value) // what is absent is null
		_ = json.Unmarshal(marked[name], &mark)
		names = append(names, markedTexts(value, mark)...)
	}
	return names
}

func markedTexts(value, marks monitoring.JSON) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		if marks == true && strings.TrimSpace(value) != "" {
			texts = append(texts, strings.TrimSpace(value))
		}
	case []monitoring.JSON:
		for i, element := range value {
			mark := marks
			if each, isList := marks.([]monitoring.JSON); isList && i < len(each) {
				mark = each[i]
			}
			texts = append(texts, markedTexts(element, mark)...)
		}
	case monitoring.Object:
		for key, member := range value {
			mark := marks
			if each, isObject := marks.(monitoring.Object); isObject {
				mark = each[key]
			}
			texts = append(texts, markedTexts(member, mark)...)
		}
	}
	return texts
}

// redactor hides the sensitive names, the longest first, in each spelling that a report has for them.
func (p *plan) redactor() *strings.Replacer {
	slices.SortFunc(p.sensitive, func(x, y string) int { return cmp.Or(cmp.Compare(len(y), len(x)), cmp.Compare(x, y)) })
	var pairs []string
	for _, name := range slices.Compact(p.sensitive) {
		quoted := strconv.Quote(name)
		for _, spelling := range []string{name, oneLine(name), inventory.Printable(name), oneLine(quoted[1 : len(quoted)-1])} {
			pairs = append(pairs, spelling, "(sensitive)")
		}
	}
	return strings.NewReplacer(pairs...)
}

// isOf is false for the plan of another server.
func (p *plan) isOf(s *server) bool {
	shown := map[objectKey]bool{}
	for _, o := range s.objects {
		shown[keyOf(o.family, o.id)] = true
	}
	return len(p.priors) == 0 || slices.ContainsFunc(p.priors, func(key objectKey) bool { return shown[key] })
}
