package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const onCall, manager = "shop-oncall", "ops-manager"

// tour is what the demo shows.
type tour struct {
	terminal
	server *emulator.Server
	shop   *shop
	// shown counts the messages that the viewer has seen.
	shown       int
	scratch     string
	cli, binary string
}

func newTour(server *emulator.Server, shop *shop, scratch, cli, binary string) (*tour, error) {
	t := &tour{terminal: newTerminal(), server: server, shop: shop}
	var scratchErr, cliErr, binaryErr error
	t.scratch, scratchErr = filepath.Abs(scratch)
	t.cli, cliErr = locate(cli)
	t.binary, binaryErr = locate(binary)
	for name, value := range server.Env() {
		t.export(name, value)
	}
	t.export("TF_VAR_shop_url", shop.URL)
	return t, errors.Join(scratchErr, cliErr, binaryErr)
}

// locate gives a program's path that holds in any folder.
func locate(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (t *tour) take(ctx context.Context) error {
	for _, step := range []struct {
		heading string
		run     func(context.Context) error
	}{
		{"Start a small shop and an emulated ServiceRadar, and install the provider in a scratch folder", t.initialise},
		{"Mistype the on-call channel. The plan refuses it", t.mistype},
		{"Apply examples/demo: a check of the shop, and a route to its team", t.apply},
		{"Break the shop", t.breakShop},
		{"Nobody acknowledges the page for a quarter of an hour", t.escalate},
		{"Mend the shop", t.mendShop},
		{"Prove that every check reaches a person", t.audit},
	} {
		t.highlight("==> " + step.heading)
		if err := cmp.Or(step.run(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	t.highlight("==> Done. The shop and the emulator stop, and the scratch folder is removed")
	return nil
}

func (t *tour) initialise(ctx context.Context) error {
	fmt.Printf("The emulator is at %s. The shop is at %s.\n", t.server.URL, t.shop.URL)
	if err := t.installProvider(); err != nil {
		return err
	}
	if err := t.copyExample(); err != nil {
		return err
	}
	if err := t.expect(ctx, "successfully initialized", t.cli, "init"); err != nil {
		return err
	}
	return t.expect(ctx, "serviceradar_notification_route", "cat", "main.tf")
}

func (t *tour) mistype(ctx context.Context) error {
	return t.expectRefusal(ctx, "Did you mean", t.cli, "plan", "-var", "on_call=shop-oncal", "-target=serviceradar_notification_route.shop")
}

func (t *tour) apply(ctx context.Context) error {
	if err := t.expect(ctx, "2 to add, 0 to change, 0 to destroy", t.cli, "plan", "-out=demo.tfplan"); err != nil {
		return err
	}
	if err := t.expect(ctx, "2 added, 0 changed, 0 destroyed", t.cli, "apply", "demo.tfplan"); err != nil {
		return err
	}
	return cmp.Or(t.probe("healthy"), t.showMessages())
}

func (t *tour) breakShop(context.Context) error {
	t.shop.broken.Store(true)
	return cmp.Or(t.probe("down"), t.showMessages("PAGE to "+onCall))
}

func (t *tour) escalate(context.Context) error {
	// The server looks for steps that are due once a minute.
	t.server.Advance(16 * time.Minute)
	return t.showMessages("PAGE to " + manager)
}

func (t *tour) mendShop(context.Context) error {
	t.shop.broken.Store(false)
	return cmp.Or(t.probe("healthy"), t.showMessages("ALL CLEAR to "+onCall, "ALL CLEAR to "+manager))
}

func (t *tour) audit(ctx context.Context) error {
	return t.expect(ctx, "No gap.", t.binary, "audit")
}

// probe has the emulated agent request the shop, and shows the verdict, which must be a change to the status.
func (t *tour) probe(status string) error {
	t.server.RunChecks()
	events := t.server.Events()
	if len(events) == 0 || events[len(events)-1].Attributes["to_status"] != status {
		return fmt.Errorf("the check did not find the shop %s", status)
	}
	fmt.Printf("\nThe agent requests %s/healthz, and finds the shop %s.\n", t.shop.URL, status)
	return nil
}

// showMessages shows what the channels were sent since it was last called, which must be just what is wanted.
func (t *tour) showMessages(wanted ...string) error {
	var got []string
	for _, message := range t.server.Messages()[t.shown:] {
		heading := "PAGE to " + message.Channel
		if message.AllClear {
			heading = "ALL CLEAR to " + message.Channel
		}
		fmt.Printf("  %s  %-24s  [%s] %s\n", message.At.Format(time.TimeOnly), heading, message.Severity, message.Title)
		got = append(got, heading)
	}
	if t.shown += len(got); !slices.Equal(got, wanted) {
		return fmt.Errorf("the channels were sent %q, and not %q", got, wanted)
	}
	return nil
}
