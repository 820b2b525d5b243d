package pipelinetest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	awxToken      = "example-awx-token"
	statePassword = "example-state-password"
)

// environment is what outlasts a pipeline's jobs: a ServiceRadar, and its state.
type environment struct {
	*emulator.Server
	root    string
	backend *httptest.Server
	state   atomic.Pointer[[]byte]
	t       *testing.T
}

func newEnvironment(t *testing.T, name string) *environment {
	t.Helper()
	e := &environment{Server: clitest.Server(t), root: filepath.Join("environments", name), t: t}
	// A pipeline's runs follow each other faster here than the limit on token exchanges allows.
	e.Configure(func(b *emulator.Behavior) { b.NoRateLimits, b.Newer = true, true })
	e.Insert(emulator.Agents, emulator.Object{"uid": name + "-edge-1"})
	e.ApproveRunner()
	for _, channel := range []string{"qa-chat", "production-on-call", "ops-manager"} {
		e.AddChannel(channel)
	}
	e.SeedDevices(name)
	e.SeedDevices("elsewhere")
	e.state.Store(new([]byte))
	e.backend = httptest.NewServer(http.HandlerFunc(e.serveState))
	t.Cleanup(e.backend.Close)
	return e
}

// serveState is the least that the CLIs' http backend needs.
func (e *environment) serveState(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	switch _, password, _ := r.BasicAuth(); {
	case err != nil || password != statePassword:
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method == http.MethodPost:
		e.state.Store(&body)
	default:
		_, _ = w.Write(*e.state.Load())
	}
}

// job is a fresh runner with a checkout, and the variables that the example pipelines give every job.
type job struct {
	*clitest.Workspace
	root string
}

func (e *environment) newJob() job {
	e.t.Helper()
	w := newRunner(e.t, e.Server, ".")
	delete(w.Env, "SERVICERADAR_API_TOKEN")
	w.Env["SERVICERADAR_CLIENT_ID"], w.Env["SERVICERADAR_CLIENT_SECRET"] = e.ClientID, e.ClientSecret
	w.Env["TF_HTTP_ADDRESS"], w.Env["TF_HTTP_USERNAME"], w.Env["TF_HTTP_PASSWORD"] = e.backend.URL, "pipeline", statePassword
	return job{w, e.root}
}

func (j job) with(name, value string) job {
	j.Env[name] = value
	return j
}

func (j job) withMaterial() job { return j.with("TF_VAR_awx_token", awxToken) }

// withPlanOf downloads another job's artifact.
func (j job) withPlanOf(planner job) job {
	j.Write(j.file("saved.tfplan"), planner.Read(planner.file("saved.tfplan")))
	return j
}

func (j job) file(name string) string { return filepath.Join(j.root, name) }

func (j job) step(name string) clitest.Result {
	return j.Exec(inRepository("examples/pipelines/pipeline.sh"), name, j.root)
}
