package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

type measurement struct {
	requests int
	elapsed  time.Duration
	usage
}

// bench is a root module whose objects exist on an emulator.
type bench struct {
	folder string
	server *emulator.Server
}

// compare returns the median plan of each mode. The modes take turns, so that a busy moment hits them alike.
func compare(load workload, latency time.Duration, runs int) ([]measurement, error) {
	server, err := emulator.Start(emulator.Options{SkipContractCheck: true})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	b := bench{folder, server}
	// Each plan would otherwise wait for the last one's share of the rate limit.
	server.Configure(func(behavior *emulator.Behavior) { behavior.NoRateLimits = true })
	if err := b.prepare(load(server)); err != nil {
		return nil, err
	}
	server.Configure(func(behavior *emulator.Behavior) { behavior.Latency = latency })

	all := make([][]measurement, len(modes))
	for range runs {
		for i, m := range modes {
			result, err := b.run(m.env, append([]string{"plan", "-detailed-exitcode"}, m.arguments...)...)
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], result)
		}
	}
	medians := make([]measurement, len(modes))
	for i, results := range all {
		slices.SortFunc(results, func(x, y measurement) int { return cmp.Compare(x.elapsed, y.elapsed) })
		medians[i] = results[len(results)/2]
	}
	return medians, nil
}

func (b bench) prepare(fleet clitest.Fleet) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The CLI starts this program as the provider, and it starts the real one in order to measure it.
	if err := os.Symlink(self, filepath.Join(b.folder, "terraform-provider-serviceradar")); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"main.tf":           clitest.RequiredProviders + fleet.Config(),
		"terraform.tfstate": fleet.State(),
		"cli.tfrc":          fmt.Sprintf("provider_installation {\n  dev_overrides { %q = %q }\n}\n", provider.Address, b.folder),
	} {
		if err := os.WriteFile(filepath.Join(b.folder, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	// Applying thousands of creates takes Terraform many minutes. A refresh fills the same state in.
	_, err = b.run(nil, "apply", "-refresh-only", "-auto-approve")
	return err
}

func (b bench) run(env []string, arguments ...string) (measurement, error) {
	report := filepath.Join(b.folder, "usage")
	if err := os.RemoveAll(report); err != nil {
		return measurement{}, err
	}
	command := exec.Command(clitest.CLI(), arguments...)
	command.Dir = b.folder
	command.Env = append(os.Environ(), "TF_CLI_CONFIG_FILE=cli.tfrc", "CHECKPOINT_DISABLE=1", "TF_INPUT=0", usageVariable+"="+report,
		"SERVICERADAR_API_KEY=", "SERVICERADAR_CLIENT_ID=", "SERVICERADAR_CLIENT_SECRET=", "SERVICERADAR_SHARED_READS=")
	for name, value := range b.server.Env() {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Env = append(command.Env, env...)

	b.server.ResetRequests()
	started := time.Now()
	output, err := command.CombinedOutput()
	result := measurement{requests: len(b.server.Requests()), elapsed: time.Since(started)}
	if err != nil {
		return result, fmt.Errorf("%v: %w\n%s", arguments, err, output[max(0, len(output)-4000):])
	}
	result.usage, err = readUsage(report)
	return result, err
}
