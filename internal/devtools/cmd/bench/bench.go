package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

type measurement struct {
	requests int
	elapsed  time.Duration
	output   []byte
	usage
}

func median(results []measurement) measurement {
	slices.SortFunc(results, func(x, y measurement) int { return cmp.Compare(x.elapsed, y.elapsed) })
	return results[len(results)/2]
}

// method is what every measurement has in common.
type method struct {
	latency time.Duration
	runs    int
}

// bench is an emulator, and a folder in which to run commands against it.
type bench struct {
	method
	folder string
	server *emulator.Server
}

// onNewBench hands an empty bench to measure, and clears it away afterwards.
func (m method) onNewBench(measure func(bench) error) error {
	server, err := emulator.Start(emulator.Options{SkipContractCheck: true})
	if err != nil {
		return err
	}
	defer server.Close()
	// Each command would otherwise wait for the last one's share of the rate limit.
	server.Configure(func(behavior *emulator.Behavior) { behavior.NoRateLimits = true })
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	b := bench{m, folder, server}
	if err := os.Symlink(self, b.measuredProvider()); err != nil {
		return err
	}
	return measure(b)
}

// measuredProvider is this program under the provider's name. It starts the real one in order to measure it.
func (b bench) measuredProvider() string {
	return filepath.Join(b.folder, "terraform-provider-serviceradar")
}

func (b bench) addLatency() {
	b.server.Configure(func(behavior *emulator.Behavior) { behavior.Latency = b.latency })
}

func (b bench) run(program string, env []string, arguments ...string) (measurement, error) {
	report := filepath.Join(b.folder, "usage")
	if err := os.RemoveAll(report); err != nil {
		return measurement{}, err
	}
	command := exec.Command(program, arguments...)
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
	result := measurement{requests: len(b.server.Requests()), elapsed: time.Since(started), output: output}
	if err != nil {
		return result, fmt.Errorf("%v: %w\n%s", arguments, err, output[max(0, len(output)-4000):])
	}
	result.usage, err = readUsage(report)
	return result, err
}

func (m measurement) String() string {
	return fmt.Sprintf("%d requests, %.2f s of provider CPU, peak %d MB", m.requests, m.cpu.Seconds(), m.peakBytes/1e6)
}

// report prints the median run of a command, and returns it.
func (b bench) report(title, program string, arguments ...string) (measurement, error) {
	results := make([]measurement, b.runs)
	for i := range results {
		var err error
		if results[i], err = b.run(program, nil, arguments...); err != nil {
			return measurement{}, err
		}
	}
	result := median(results)
	_, err := fmt.Printf("%s: %s\n", title, result)
	return result, err
}

func (b bench) writeFile(name, content string) error {
	return os.WriteFile(filepath.Join(b.folder, name), []byte(content), 0o600)
}
