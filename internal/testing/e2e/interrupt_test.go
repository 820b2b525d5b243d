//go:build unix

package e2e

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// runningApply is an apply in a process group of its own, as a shell or a CI runner starts it.
type runningApply struct {
	signal func(syscall.Signal)
	output *bufio.Scanner
	wait   func() error
}

// applyUntilCreatesLand returns once the server has carried out that many creates. It answers them after release.
func applyUntilCreatesLand(w liveWorkspace, creates int) (apply runningApply, release func()) {
	w.t.Helper()
	landed, released := make(chan struct{}, creates), make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	w.t.Cleanup(release)
	w.server.Inject(emulator.Fault{Method: http.MethodPost, Times: creates, Effect: emulator.After(func() {
		landed <- struct{}{}
		<-released
	})})
	command := w.Command(clitest.CLI(), "apply", "-auto-approve")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := command.StdoutPipe()
	if command.Stderr = command.Stdout; err == nil {
		err = command.Start()
	}
	if err != nil {
		w.t.Fatal(err)
	}
	apply = runningApply{
		output: bufio.NewScanner(output),
		signal: func(signal syscall.Signal) {
			if err := syscall.Kill(-command.Process.Pid, signal); err != nil {
				w.t.Fatal(err)
			}
		},
		wait: func() error {
			rest, _ := io.ReadAll(output)
			w.t.Logf("%s", rest)
			return command.Wait()
		},
	}
	for range creates {
		select {
		case <-landed:
		case <-time.After(2 * time.Minute):
			apply.signal(syscall.SIGKILL)
			w.t.Fatalf("the creates did not come: %v", apply.wait())
		}
	}
	return apply, release
}

func TestInterruptedCreateIsRecorded(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			w := newLiveWorkspace(t)
			w.Configure(clitest.Secret("test") + clitest.Rule("test") + clitest.AlertRule("test"))
			apply, release := applyUntilCreatesLand(w, 2)
			apply.signal(signal)
			for apply.output.Scan() && !strings.Contains(apply.output.Text(), "Stopping operation") {
				t.Log(apply.output.Text())
			}
			time.Sleep(500 * time.Millisecond) // for the stop to reach the provider
			release()
			if apply.wait() == nil {
				t.Error("the interrupted apply succeeded")
			}
			// The rule waits for the secret, and is never begun.
			w.holds(clitest.SecretAddress, "serviceradar_alert_rule.test")
			clitest.Has(t, w.recorded()[clitest.SecretAddress], emulator.Object{"id": w.id(emulator.Secrets, "test")})
			landedWrites(t, w.server, map[string]int{"POST": 2})
		})
	}
}

func TestInterruptDoesNotWaitForASilentServer(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_REQUEST_TIMEOUT"] = "1h"
	w.Configure(clitest.Secret("test"))
	apply, _ := applyUntilCreatesLand(w, 1)
	apply.signal(syscall.SIGINT)
	var said strings.Builder
	for apply.output.Scan() {
		said.WriteString(apply.output.Text() + "\n")
	}
	if err := apply.wait(); err == nil || !clitest.Phrases("was interrupted", "may have created it").MatchString(said.String()) {
		t.Errorf("the apply ended with %v, and said:\n%s", err, &said)
	}
}

func TestApplyAfterAHardKillReconcilesOrPrintsImports(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	config := clitest.Secret("test", fixedKey) + clitest.Repository("test") + clitest.AlertRule("test")
	w.Configure(config)
	apply, release := applyUntilCreatesLand(w, 3)
	apply.signal(syscall.SIGKILL)
	if apply.wait() == nil {
		t.Fatal("the killed apply succeeded")
	}
	release()
	w.server.Advance(time.Minute)

	result := w.Apply().Fails(`Adopted the existing secret "test"`, `Cannot create repository "test"`, `Cannot create alert rule "test"`)
	w.holds(clitest.SecretAddress)
	w.Configure(config + printedBlocks(t, result, "import"))
	w.Apply().Succeeds("2 imported, 0 added, 0 changed, 0 destroyed")
	w.holds(clitest.SecretAddress, clitest.RepositoryAddress, "serviceradar_alert_rule.test")
	landedWrites(t, w.server, map[string]int{"POST": 3})
}
