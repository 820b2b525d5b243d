package main

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// mode is one way to plan.
type mode struct {
	name      string
	arguments []string
	env       []string
}

var (
	noRefresh   = mode{name: "no refresh", arguments: []string{"-refresh=false"}}
	sharedReads = mode{name: "shared reads"}
	singleReads = mode{name: "single reads", env: []string{"SERVICERADAR_SHARED_READS=false"}}
)

// comparePlans returns the median plan of each mode. The modes take turns, so that a busy moment hits them alike.
func (b bench) comparePlans(fleet clitest.Fleet, modes []mode) ([]measurement, error) {
	if err := b.writeRoot(fleet); err != nil {
		return nil, err
	}
	b.addLatency()
	all := make([][]measurement, len(modes))
	for range b.runs {
		for i, m := range modes {
			result, err := b.run(clitest.CLI(), m.env, append([]string{"plan", "-detailed-exitcode"}, m.arguments...)...)
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], result)
		}
	}
	medians := make([]measurement, len(modes))
	for i, results := range all {
		medians[i] = median(results)
	}
	return medians, nil
}

func (b bench) writeFiles(config, state string) error {
	for name, content := range map[string]string{
		"main.tf":           config,
		"terraform.tfstate": state,
		"cli.tfrc":          fmt.Sprintf("provider_installation {\n  dev_overrides { %q = %q }\n}\n", provider.Address, b.folder),
	} {
		if err := b.writeFile(name, content); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) writeRoot(fleet clitest.Fleet) error {
	if fleet[0].ID == "" {
		if err := b.writeFiles(clitest.RequiredProviders+fleet.Config(), ""); err != nil {
			return err
		}
		_, err := b.run(clitest.CLI(), nil, "apply", "-auto-approve")
		return err
	}
	if err := b.writeFiles(clitest.RequiredProviders+fleet.Config(), fleet.State()); err != nil {
		return err
	}
	// Applying thousands of creates takes Terraform many minutes. A refresh fills the same state in.
	_, err := b.run(clitest.CLI(), nil, "apply", "-refresh-only", "-auto-approve")
	return err
}
