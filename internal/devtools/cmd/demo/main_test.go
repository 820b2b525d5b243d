//go:build unix

package main

import (
	"bufio"
	"cmp"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// asCommand has the test binary run as the demo, so that signals and exit codes are real.
const asCommand = "RUN_AS_DEMO"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	clitest.Main(m)
}

var emulatorAddress = regexp.MustCompile(`The emulator is at https://(\S+)\. `)

// viewer has settings for a server of their own, which the demo must leave alone.
type viewer struct {
	*clitest.Workspace
	own  *emulator.Server
	demo string
}

func newViewer(t *testing.T) viewer {
	t.Helper()
	own := clitest.Server(t)
	w := clitest.NewWorkspace(t, own)
	// Short, because the CLI makes its sockets there.
	scratch, err := os.MkdirTemp("", "a b")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	demo, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	w.Dir, w.Env[asCommand] = clitest.Root(), "1"
	w.Env["TMPDIR"], w.Env["SERVICERADAR_API_KEY"], w.Env["TF_CLI_ARGS_plan"] = scratch, own.APIKey, "-destroy"
	return viewer{w, own, demo}
}

func (v viewer) refuseLeftovers(t *testing.T, output string) {
	t.Helper()
	address := emulatorAddress.FindStringSubmatch(output)
	if address == nil {
		t.Fatalf("the demo does not say where its emulator is:\n%s", output)
	}
	if connection, err := net.Dial("tcp", address[1]); err == nil {
		_ = connection.Close()
		t.Errorf("the emulator still listens at %s", address[1])
	}
	if left, err := filepath.Glob(filepath.Join(v.Env["TMPDIR"], "serviceradar-demo*")); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v (%v)", left, err)
	}
}

func TestDemoRunsToItsEnd(t *testing.T) {
	t.Parallel()
	v := newViewer(t)
	output := v.Exec(v.demo, clitest.CLI(), clitest.Binary()).
		Succeeds("Unknown channel", "2 added", "Nobody would be told", "NOBODY", "PAGE to shop-oncall", "PAGE to ops-manager", "ALL CLEAR to shop-oncall", " audit", "drill -yes shop", "==> Done").
		WithoutValues(emulator.WebhookSecret).Output
	v.refuseLeftovers(t, output)
	if v.own.Connections() > 0 {
		t.Error("the demo connected to the user's own server")
	}
}

func TestDemoFailsOnAnUnexpectedResult(t *testing.T) {
	t.Parallel()
	v := newViewer(t)
	output := v.Exec(v.demo, "/bin/echo", clitest.Binary()).Fails(`did not print "successfully initialized"`).Output
	v.refuseLeftovers(t, output)
}

func TestDemoCleansUpWhenCutShort(t *testing.T) {
	t.Parallel()
	// A terminal signals the whole group.
	signalled := func(signal syscall.Signal) func(int, io.Closer) error {
		return func(group int, _ io.Closer) error { return syscall.Kill(-group, signal) }
	}
	for name, c := range map[string]struct {
		cut  func(group int, stdout io.Closer) error
		exit int
	}{
		"Ctrl-C":          {signalled(syscall.SIGINT), 130},
		"SIGTERM":         {signalled(syscall.SIGTERM), 130},
		"closed terminal": {signalled(syscall.SIGHUP), 130},
		"closed pipe":     {func(_ int, stdout io.Closer) error { return stdout.Close() }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := newViewer(t)
			command := v.Command(v.demo, clitest.CLI(), clitest.Binary())
			command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdout, err := command.StdoutPipe()
			if err = cmp.Or(err, command.Start()); err != nil {
				t.Fatal(err)
			}

			var output strings.Builder
			lines := bufio.NewScanner(io.TeeReader(stdout, &output))
			for lines.Scan() {
				if strings.HasSuffix(lines.Text(), "plan -out=demo.tfplan") {
					if err := c.cut(command.Process.Pid, stdout); err != nil {
						t.Error(err)
					}
				}
			}
			if err := command.Wait(); command.ProcessState.ExitCode() != c.exit {
				t.Fatalf("the demo ended with %v, want exit code %d:\n%s", err, c.exit, &output)
			}
			v.refuseLeftovers(t, output.String())
		})
	}
}
