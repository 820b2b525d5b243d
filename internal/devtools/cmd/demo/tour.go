package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// tour is what the demo shows.
type tour struct {
	terminal
	server      *emulator.Server
	scratch     string
	cli, binary string
}

func newTour(server *emulator.Server, scratch, cli, binary string) (*tour, error) {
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
		{"Start an emulated ServiceRadar, and install the provider in a scratch folder", t.initialise},
		{"Plan a check with a typo in its agent. ServiceRadar would take it, and never run it", t.mistype},
		{"Save a plan of examples/demo, which starts with that check and its alert rule, and apply it", t.apply},
		{"The next plan is empty", t.settle},
		{"Someone switches off a rule's TLS verification. The plan shows the drift, and the apply repairs it", t.repair},
		{"Rotate the token: give the new one, and raise its version", t.rotate},
		{"Check this machine's access to the server", t.check},
		{"Export the server as a root module, whose first plan only imports", t.adopt},
		{"Destroy everything", t.destroy},
	} {
		t.highlight("==> " + step.heading)
		if err := cmp.Or(step.run(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	t.highlight("==> Done. The emulator stops, and the scratch folder is removed")
	return nil
}

func (t *tour) initialise(ctx context.Context) error {
	fmt.Printf("The emulator is at %s.\n", t.server.URL)
	if err := t.installProvider(); err != nil {
		return err
	}
	if err := t.copyExample(); err != nil {
		return err
	}
	return t.expect(ctx, "successfully initialized", t.cli, "init")
}

func (t *tour) mistype(ctx context.Context) error {
	t.export("TF_VAR_awx_token", "example-token-one")
	return t.expect(ctx, "is not enrolled", t.cli, "plan", "-var", "agent=egde-1", "-target=serviceradar_declarative_check.shop")
}

func (t *tour) apply(ctx context.Context) error {
	if err := t.expect(ctx, "7 to add, 0 to change, 0 to destroy", t.cli, "plan", "-out=demo.tfplan"); err != nil {
		return err
	}
	return t.expect(ctx, "7 added, 0 changed, 0 destroyed", t.cli, "apply", "demo.tfplan")
}

func (t *tour) settle(ctx context.Context) error {
	return t.expect(ctx, "No changes.", t.cli, "plan", "-detailed-exitcode")
}

func (t *tour) repair(ctx context.Context) error {
	for _, rule := range t.server.Objects(emulator.Rules) {
		t.server.Edit(emulator.Rules, rule.Text("id"), emulator.Object{"tls_policy": "skip_verify"})
	}
	if err := t.expect(ctx, `"skip_verify"`, t.cli, "plan", "-out=repair.tfplan"); err != nil {
		return err
	}
	return t.expect(ctx, "0 added, 1 changed, 0 destroyed", t.cli, "apply", "repair.tfplan")
}

func (t *tour) rotate(ctx context.Context) error {
	const token = "example-token-two"
	t.export("TF_VAR_awx_token", token)
	if err := t.expect(ctx, "0 added, 1 changed, 0 destroyed", t.cli, "apply", "-auto-approve", "-var", "awx_token_version=2"); err != nil {
		return err
	}
	if t.server.Material(t.server.Objects(emulator.Secrets)[0].Text("id"))["api_token"] != token {
		return errors.New("the server does not hold the new token")
	}
	for _, name := range []string{"terraform.tfstate", "terraform.tfstate.backup"} {
		state, err := os.ReadFile(filepath.Join(t.folder, name))
		if err != nil {
			return err
		}
		if strings.Contains(string(state), "example-token") {
			return fmt.Errorf("%s holds a token", name)
		}
	}
	fmt.Println("\nThe server has the new token. Neither token is in the state.")
	return nil
}

func (t *tour) check(ctx context.Context) error {
	return t.expect(ctx, "readable", t.binary, "check")
}

func (t *tour) adopt(ctx context.Context) error {
	other := t.terminal
	other.folder = t.scratch
	if err := other.expect(ctx, "exported", t.binary, "export", "-out", "exported"); err != nil {
		return err
	}
	other.folder = filepath.Join(t.scratch, "exported")
	if err := other.expect(ctx, "serviceradar_network_credential_secret.", "cat", "network_credential_rules.tf"); err != nil {
		return err
	}
	if _, err := other.quietly(t.cli, "init"); err != nil {
		return err
	}
	return other.expect(ctx, "7 to import, 0 to add, 0 to change, 0 to destroy", t.cli, "plan")
}

func (t *tour) destroy(ctx context.Context) error {
	return t.expect(ctx, "7 destroyed", t.cli, "destroy", "-auto-approve", "-var", "awx_token_version=2")
}
