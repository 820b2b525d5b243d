//go:build unix

package pipelinetest

import (
	"bufio"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/emulator"
)

var (
	demo            = inRepository("internal/scripts/demo.sh")
	emulatorAddress = regexp.MustCompile(`The emulator is at https://(\S+)\.`)
)

// newViewer has settings for a server of their own, which the demo must leave alone.
func newViewer(t *testing.T) (*clitest.Workspace, *emulator.Server) {
	t.Helper()
	own := clitest.Server(t)
	w := clitest.NewWorkspace(t, own)
	// Short, because the CLI makes its sockets there.
	scratch, err := os.MkdirTemp("", "a b")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	w.Env["TMPDIR"], w.Env["SERVICERADAR_API_KEY"], w.Env["TF_CLI_ARGS_plan"] = scratch, own.APIKey, "-destroy"
	return w, own
}

func refuseLeftovers(t *testing.T, w *clitest.Workspace, output string) {
	t.Helper()
	address := emulatorAddress.FindStringSubmatch(output)
	if address == nil {
		t.Fatalf("the demo does not say where its emulator is:\n%s", output)
	}
	if connection, err := net.Dial("tcp", address[1]); err == nil {
		_ = connection.Close()
		t.Errorf("the emulator still listens at %s", address[1])
	}
	if left, err := filepath.Glob(filepath.Join(w.Env["TMPDIR"], "serviceradar-demo*")); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v (%v)", left, err)
	}
}

func TestDemoRunsToItsEnd(t *testing.T) {
	t.Parallel()
	w, own := newViewer(t)
	output := w.Exec(demo, clitest.CLI(), clitest.Binary()).
		Succeeds(`"skip_verify" -> "verify"`, "6 to import", "6 destroyed", "==> Done").Without("example-token").Output
	refuseLeftovers(t, w, output)
	if own.Connections() > 0 {
		t.Error("the demo connected to the user's own server")
	}
}

func TestDemoFailsOnAnUnexpectedResult(t *testing.T) {
	t.Parallel()
	w, _ := newViewer(t)
	output := w.Exec(demo, "/bin/echo", clitest.Binary()).Fails(`did not print "successfully initialized"`).Output
	refuseLeftovers(t, w, output)
}

func TestDemoCleansUpAfterCtrlC(t *testing.T) {
	t.Parallel()
	w, _ := newViewer(t)
	command := w.Command(demo, clitest.CLI(), clitest.Binary())
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a terminal signals the whole group
	stdout, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())

	var output strings.Builder
	lines := bufio.NewScanner(io.TeeReader(stdout, &output))
	for lines.Scan() {
		if strings.HasSuffix(lines.Text(), "plan -out=demo.tfplan") {
			must(t, syscall.Kill(-command.Process.Pid, syscall.SIGINT))
		}
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != 130 {
		t.Fatalf("the demo ended with %v, want exit code 130:\n%s", err, &output)
	}
	refuseLeftovers(t, w, output.String())
}
