package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

// linkPatience is how long a server that works may take over one link: three of its ticks, or all attempts at a message.
const linkPatience = 3 * time.Minute

// Options say how to run a drill.
type Options struct {
	// Timeout bounds the wait for all links together. Zero leaves each its own patience.
	Timeout time.Duration
	// OnLink is called as each link holds or breaks, and OnProgress while the drill cleans up.
	OnLink     func(Link)
	OnProgress func(string)
}

// run is a drill under way.
type run struct {
	*Plan
	Options
	began  time.Time
	alert  catalog.OpenAlert
	report Report
	// isMended says that the check has been given all the time that it gets to recover.
	isMended bool
}

// CheckTimeout refuses a timeout that would end the drill while a route still holds the page back.
func (p *Plan) CheckTimeout(timeout time.Duration) error {
	if timeout > 0 && timeout <= p.heldFor() {
		return fmt.Errorf("a route holds the first page back for %s, so -timeout must be longer than that", p.heldFor())
	}
	return nil
}

// Run carries the drill out, and cleans up whatever comes of it. The report is valid beside an error.
func (p *Plan) Run(ctx context.Context, options Options) (Report, error) {
	r := &run{Plan: p, Options: options, report: Report{Check: p.slug, Links: []Link{}, Notes: []string{}}}
	for _, leftover := range p.leftovers {
		if err := r.cleanUp(ctx, leftover, r.recoveryWait()); err != nil {
			return r.report, err
		}
	}
	r.began = time.Now()
	err := r.follow(ctx)
	if ctx.Err() != nil {
		err = errors.New("the drill was interrupted")
	}
	wait := r.recoveryWait()
	if r.isMended {
		wait = 0
	}
	err = errors.Join(err, r.cleanUp(ctx, p.own, wait))
	r.report.Held = err == nil && !slices.ContainsFunc(r.report.Links, func(l Link) bool { return l.State == Broken })
	r.note("A drill proves the server's scheduler, rules, routes and channels. It does not prove the check's agent, probe or own rule, " +
		"the later steps, or that a person looks at the channel.")
	return r.report, err
}

func (r *run) recoveryWait() time.Duration {
	return min(cmp.Or(r.Timeout, recoversWithin), recoversWithin)
}

// patience is a link's own, or what is left of the timeout.
func (r *run) patience(own time.Duration) time.Duration {
	if r.Timeout == 0 {
		return own
	}
	return r.Timeout - time.Since(r.began)
}

func (r *run) follow(ctx context.Context) error {
	witness, err := newWitness(ctx, r.store)
	if err != nil {
		return err
	}
	if err := r.create(ctx); err != nil {
		return err
	}
	if holds, err := r.awaitVerdict(ctx); !holds {
		return err
	}
	if holds, err := r.awaitAlert(ctx); !holds {
		return err
	}
	paged, err := r.awaitPages(ctx, witness)
	if err != nil {
		return err
	}
	r.stopLaterSteps(ctx)
	if len(paged) == 0 {
		return nil
	}
	if holds, err := r.awaitRecovery(ctx, witness); !holds {
		return err
	}
	return r.awaitAllClears(ctx, witness, paged)
}

// await records a link as held once done says so, and as broken if patience runs out.
func (r *run) await(ctx context.Context, link Link, ifBroken findings.Cause, done func(context.Context) (bool, error)) (bool, error) {
	holds, err := poll(ctx, r.patience(linkPatience), done)
	switch {
	case err != nil:
		return false, err
	case holds:
		r.record(link, Held, findings.Cause{})
	default:
		r.record(link, Broken, ifBroken)
	}
	return holds, nil
}

func (r *run) record(link Link, state State, cause findings.Cause) {
	link.Channel = inventory.Printable(link.Channel)
	link.State = state
	link.AfterSeconds = int64(time.Since(r.began).Round(time.Second).Seconds())
	link.Cause = cause.Why
	link.Remedy = cause.Remedy
	r.report.Links = append(r.report.Links, link)
	r.OnLink(link)
}

func (r *run) note(text string) {
	if text = inventory.Printable(text); !slices.Contains(r.report.Notes, text) {
		r.report.Notes = append(r.report.Notes, text)
	}
}

func (r *run) awaitVerdict(ctx context.Context) (bool, error) {
	return r.await(ctx, Link{Kind: VerdictLink}, findings.WhyNoVerdict(), func(ctx context.Context) (bool, error) {
		_, rollup, err := catalog.ReadRollup(ctx, r.store, r.own)
		return err == nil && rollup.Down().Value() > 0, err
	})
}

func (r *run) awaitAlert(ctx context.Context) (bool, error) {
	return r.await(ctx, Link{Kind: AlertLink}, findings.WhyNoAlert(), r.readAlert)
}

func (r *run) readAlert(ctx context.Context) (found bool, err error) {
	alerts, err := catalog.AlertsTitled(ctx, r.store, r.title())
	if len(alerts) > 0 {
		r.alert = alerts[0]
	}
	return len(alerts) > 0, err
}

// stopLaterSteps acknowledges the drill's alerts. It comes after the first pages, which an acknowledgement stops too.
func (r *run) stopLaterSteps(ctx context.Context) {
	open, err := r.openAlerts(ctx, r.own)
	for _, alert := range open {
		if alert.Status != "acknowledged" {
			err = cmp.Or(err, catalog.AcknowledgeAlert(ctx, r.store, alert.ID, "A fire drill raised this alert."))
		}
	}
	if err != nil {
		r.note("The drill could not acknowledge its alert, so a later step may have paged: " + err.Error())
	}
}

func (r *run) awaitRecovery(ctx context.Context, witness *witness) (bool, error) {
	if err := witness.startOver(ctx); err != nil {
		return false, err
	}
	if err := mend(ctx, r.store, r.own); err != nil {
		return false, fmt.Errorf("the drill's check could not be mended: %w", err)
	}
	cause := findings.Cause{
		Why:    "The alert did not resolve when the check recovered. An older server ignores a rule's recovery, or its jobs have stopped.",
		Remedy: "Upgrade the server, or look at its job queues.",
	}
	holds, err := r.await(ctx, Link{Kind: RecoveryLink}, cause, func(ctx context.Context) (bool, error) {
		_, err := r.readAlert(ctx)
		return r.alert.IsResolved(), err
	})
	// A timeout that ran out early has left the check no time, so the clean-up gives it some.
	r.isMended = err == nil && (holds || r.Timeout == 0)
	if holds && r.alert.IsResolvedByHand() {
		return false, errors.New("someone resolved the drill's alert by hand, so its all-clear could not be tested")
	}
	return holds, err
}
