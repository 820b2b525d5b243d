package clitest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// failureRecorder keeps the first failure of a check, and lets the test go on.
type failureRecorder struct {
	testing.TB
	failure string
}

func (r *failureRecorder) Fatalf(format string, args ...any) {
	if r.failure == "" {
		r.failure = fmt.Sprintf(format, args...)
	}
}

func TestChecksForAbsenceCanFail(t *testing.T) {
	const said, stale = "says", "could never fail"
	for name, c := range map[string]struct {
		output string
		check  func(Result) Result
		want   string
	}{
		"absent":              {"fine", func(r Result) Result { return r.Without("raise max_retries") }, ""},
		"present and wrapped": {"raise\n  max_retries", func(r Result) Result { return r.Without("raise max_retries") }, said},
		"reworded":            {"fine", func(r Result) Result { return r.Without("lift max_retries") }, stale},
		"only in a comment":   {"fine", func(r Result) Result { return r.Without("Package client talks to") }, stale},
		"only in test code":   {"fine", func(r Result) Result { return r.Without("traffic breaks the contract") }, stale},
		"empty":               {"fine", func(r Result) Result { return r.Without("") }, stale},
		"the CLI's":           {"fine", func(r Result) Result { return r.Without("will be created") }, ""},
		"from a variable":     {"fine", func(r Result) Result { return r.Without("token-of-the-test") }, ""},
		"from a file":         {"fine", func(r Result) Result { return r.Without("material-of-the-test") }, ""},
		"leaked input":        {"material-of-the-test", func(r Result) Result { return r.Without("material-of-the-test") }, said},
		"format, absent":      {"a wait of 2s", func(r Result) Result { return r.Withoutf("a wait of %s", "3s") }, ""},
		"format, present":     {"a wait of 3s", func(r Result) Result { return r.Withoutf("a wait of %s", "3s") }, said},
		"format, reworded":    {"fine", func(r Result) Result { return r.Withoutf("a wait of %s or so, perhaps", "3s") }, stale},
		"value, absent":       {"s099", func(r Result) Result { return r.WithoutValues("s100") }, ""},
		"value, present":      {"s100", func(r Result) Result { return r.WithoutValues("s100") }, said},
	} {
		t.Run(name, func(t *testing.T) {
			recorder := &failureRecorder{TB: t}
			w := &Workspace{Dir: t.TempDir(), Env: map[string]string{"TOKEN": "token-of-the-test"}, t: recorder}
			w.Write("main.tf", `values_wo = { api_token = "material-of-the-test" }`)
			w.Write("output", c.output)
			c.check(w.Exec("cat", "output").Succeeds())
			if (recorder.failure == "") != (c.want == "") || !strings.Contains(recorder.failure, c.want) {
				t.Errorf("the failure is %q, want %q", recorder.failure, c.want)
			}
		})
	}
}

func TestStringLiterals(t *testing.T) {
	got := stringLiterals([]byte("// \"comment\"\nvar a, b = \"one \" +\n`two`, \"three\" + c + \"\\\"four\\\"\""))
	if want := []string{"one two", "three", `"four"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMismatch(t *testing.T) {
	object := emulator.Object{"name": "lab", "description": nil}
	if err := Mismatch(object, emulator.Object{"name": "lab", "description": nil}); err != nil {
		t.Error(err)
	}
	for _, want := range []emulator.Object{{"desc": nil}, {"name": nil}, {"name": "other"}, {"description": ""}} {
		if Mismatch(object, want) == nil {
			t.Errorf("%v passes for %v", object, want)
		}
	}
}
