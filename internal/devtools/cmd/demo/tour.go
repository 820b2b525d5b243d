package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/playground"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

const onCall, manager = playground.OnCall, playground.Manager

// tour is what the demo shows.
type tour struct {
	terminal
	server      *playground.Playground
	scratch     string
	cli, binary string
}

func newTour(server *playground.Playground, scratch, cli, binary string) (*tour, error) {
	t := &tour{terminal: newTerminal(), server: server}
	var scratchErr, cliErr, binaryErr error
	t.scratch, scratchErr = filepath.Abs(scratch)
	t.cli, cliErr = locate(cli)
	t.binary, binaryErr = locate(binary)
	for name, value := range server.Env() {
		t.export(name, value)
	}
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
		{"Mistype the check's team. The plan says who stops being paged", t.cutPagingOff},
		{"Break the shop", t.breakShop},
		{"Nobody acknowledges the page for a quarter of an hour", t.escalate},
		{"Mend the shop", t.mendShop},
		{"List who is told of each check", t.audit},
		{"Prove it with a fire drill, through the server's own scheduler, rules and routes", t.drill},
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
	fmt.Printf("The emulator is at %s. Its agent reaches the shop as %s.\n", t.server.URL, playground.ShopHost)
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

func (t *tour) cutPagingOff(ctx context.Context) error {
	if err := t.expect(ctx, "Nobody would be told of an outage", t.cli, "plan", "-var", "team=shpo", "-out=typo.tfplan"); err != nil {
		return err
	}
	shown, err := t.quietly(t.cli, "show", "-json", "typo.tfplan")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(t.folder, "typo.json"), []byte(shown), 0o600); err != nil {
		return err
	}
	const opensAGap = 3
	return t.show(ctx, opensAGap, "-> NOBODY", []string{t.binary, "audit", "-plan", "typo.json"})
}

func (t *tour) breakShop(context.Context) error {
	t.server.Shop.Break()
	return cmp.Or(t.probe("down"), t.showMessages("PAGE to "+onCall))
}

func (t *tour) escalate(context.Context) error {
	// The server looks for steps that are due once a minute.
	t.server.Advance(16 * time.Minute)
	return t.showMessages("PAGE to " + manager)
}

func (t *tour) mendShop(context.Context) error {
	t.server.Shop.Mend()
	return cmp.Or(t.probe("healthy"), t.showMessages("ALL CLEAR to "+onCall, "ALL CLEAR to "+manager))
}

func (t *tour) audit(ctx context.Context) error {
	return t.expect(ctx, "No gap.", t.binary, "audit")
}

// drill keeps the server's scheduler ticking, which the other steps do by hand.
func (t *tour) drill(ctx context.Context) error {
	ticking, stop := context.WithCancel(ctx)
	var scheduler sync.WaitGroup
	scheduler.Go(func() {
		for ticking.Err() == nil {
			t.server.RunChecks()
			time.Sleep(200 * time.Millisecond)
		}
	})
	err := t.expect(ctx, onCall, t.binary, "drill", "-yes", "shop")
	stop()
	scheduler.Wait()
	if err != nil {
		return err
	}
	fmt.Println()
	return t.showMessages("PAGE to "+onCall, "ALL CLEAR to "+onCall)
}

// probe has the emulated agent request the shop, and shows the verdict, which must be a change to the status.
func (t *tour) probe(status string) error {
	t.server.RunChecks()
	events := slices.DeleteFunc(t.server.Events(), func(e paging.Event) bool { return e.Attributes["check_slug"] != "shop" })
	if len(events) == 0 || events[len(events)-1].Attributes["to_status"] != status {
		return fmt.Errorf("the check did not find the shop %s", status)
	}
	fmt.Printf("\nThe agent requests /healthz, and finds the shop %s.\n", status)
	return nil
}

// showMessages shows what the channels were sent since it was last called, which must be just what is wanted.
func (t *tour) showMessages(wanted ...string) error {
	var got []string
	for _, message := range t.server.NewMessages() {
		fmt.Print(playground.Page(message))
		got = append(got, playground.Heading(message))
	}
	if !slices.Equal(got, wanted) {
		return fmt.Errorf("the channels were sent %q, and not %q", got, wanted)
	}
	return nil
}
