package wholeplan

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

const sureAnswer = "A provider sees a plan one object at a time, and misses those that depend on this one. For the sure answer:\n\n" +
	"  terraform show -json PLAN | terraform-provider-serviceradar audit -plan -"

// report warns of every fault in the picture, on the call that has waited. routing has each step's own channels.
func (p *picture) report(c *lifecycle.Change, routing paging.Routing, own paging.Edit) {
	today := p.today
	today.Routing = routing
	planned := today.With(p.edits...)
	outcomes := planned.Outcomes()

	if slices.ContainsFunc(outcomes, paging.Outcome.IsUntold) {
		p.reportUntold(c, planned, outcomes, today.Outcomes())
	}
	_, caller := own.Subjects()
	for _, f := range p.faults(planned, outcomes, planned.Routing.Routes()) {
		p.markReported(reportKey{f.Subject, f.Name})
		// Terraform shows only the first of several warnings that have one summary.
		summary := fmt.Sprintf("%s (%s)", f.Summary, planned.Title(f.Subject))
		detail := whereItBelongs(planned, f.Subject, caller) + f.Detail + "\n\n" + p.howToAccept(planned, f.Code, f.Subject, f.Involves) + sureAnswer
		if at := codec.FrameworkPath(f.Path); f.Subject == caller && len(at.Steps()) > 0 {
			c.Diags.AddAttributeWarning(at, summary, detail)
		} else {
			c.Diags.AddWarning(summary, detail)
		}
	}
}

// whereItBelongs is a paragraph for a warning that Terraform shows with the block whose call has waited, and not with its subject.
func whereItBelongs(planned paging.Estate, subject, caller paging.Subject) string {
	if subject == caller {
		return ""
	}
	return fmt.Sprintf("This is about %s, not the block shown above.\n\n", planned.Title(subject))
}

func (p *picture) reportUntold(c *lifecycle.Change, planned paging.Estate, outcomes, today []paging.Outcome) {
	untold := p.untold(outcomes, today)
	if len(untold) == 0 {
		return
	}
	p.markReported(reportKey{code: findings.NobodyIsTold.Name})
	f := findings.UntoldInPlan(planned, untold, today)
	first := untold[0]
	c.Diags.AddWarning(f.Summary,
		f.Detail+proposeRoute(planned, first, outcomes)+"\n\n"+p.howToAccept(planned, f.Code, first.Source, findings.Behind(first))+sureAnswer)
}

// howToAccept names the finding's subject if the plan has it, and otherwise another object that can accept the finding.
func (p *picture) howToAccept(planned paging.Estate, code findings.Code, subject paging.Subject, involved []paging.Subject) string {
	for _, s := range append([]paging.Subject{subject}, involved...) {
		if codes, isPlanned := p.accepted[s]; isPlanned {
			return fmt.Sprintf("If this is meant, accept it on %s:\n\n  %s\n\n", planned.Title(s), accepted.Line(codes, code))
		}
	}
	return "The finding is " + code.Name + ". "
}
