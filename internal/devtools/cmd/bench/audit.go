package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// compareAudits audits an estate as it is, and with a cooldown on every rule.
func (b bench) compareAudits(size estateSize) error {
	if _, err := b.report(fmt.Sprint("audit of ", size), b.measuredProvider(), "audit"); err != nil {
		return err
	}
	for _, rule := range b.server.Objects(emulator.AlertRules) {
		b.server.Edit(emulator.AlertRules, rule.Text("id"), emulator.Object{"cooldown_seconds": 300})
	}
	_, err := b.report(fmt.Sprint("audit of ", size, ", with cooldowns"), b.measuredProvider(), "audit")
	return err
}

// auditPlan audits a plan that gives every check to another team.
func (b bench) auditPlan(size estateSize) error {
	if err := b.writeFile("checks.tf", teamChecks(size, 1)); err != nil {
		return err
	}
	if _, err := b.run(clitest.CLI(), nil, "plan", "-refresh=false", "-out=tfplan"); err != nil {
		return err
	}
	shown, err := b.run(clitest.CLI(), nil, "show", "-json", "tfplan")
	if err != nil {
		return err
	}
	if err := b.writeFile("plan.json", string(shown.output)); err != nil {
		return err
	}
	_, err = b.report(fmt.Sprint("audit -plan of ", size), b.measuredProvider(), "audit", "-plan", "plan.json")
	return err
}

// auditPattern puts a route first whose pattern takes exponential time on the title of every alert.
func (m method) auditPattern(checks int) error {
	if checks == 0 {
		return nil
	}
	return m.onEstates(fmt.Sprint(checks, "/1"), func(b bench, size estateSize) error {
		match := emulator.Object{"field": "alert.title", "matches": `^(.*.*)*(.*.*)*!$`}
		id := b.server.AddRoute("Backtracks", match, b.server.AddChannel("backtracks"))
		b.server.Edit(emulator.Routes, id, emulator.Object{"priority": 1})
		result, err := b.report(fmt.Sprintf("audit of %d checks, with a pattern that backtracks", size.checks), b.measuredProvider(), "audit")
		if err == nil && !bytes.Contains(result.output, []byte("backtracks")) {
			return errors.New("the pattern left no match open, so it did not backtrack")
		}
		return err
	})
}
