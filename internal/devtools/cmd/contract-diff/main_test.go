package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
)

const (
	contract = "openapi/serviceradar.yaml"
	intended = "openapi/intended-breaks.yaml"
	config   = "generator_config.yml"
)

// TestInScratchRepository keeps the project's own files as the working tree, and commits altered ones as bases.
func TestInScratchRepository(t *testing.T) {
	project, err := filepath.Abs("../../../..")
	must(t, err)
	t.Chdir(t.TempDir())
	git(t, "init", "--quiet")
	git(t, "commit", "--quiet", "--allow-empty", "--message", "Empty")
	for _, folder := range []string{"gen", "openapi"} {
		must(t, os.CopyFS(folder, os.DirFS(filepath.Join(project, folder))))
	}
	write(t, config, read(t, filepath.Join(project, config)))
	write(t, intended, "")

	expect(t, "HEAD", 0, "No unintended breaks", "`resource serviceradar_alert_rule`: added", "createAlertRule", "<details>")
	expect(t, "no-such-branch", 2, `"no-such-branch" is not a commit`)
	commit(t)
	expect(t, "HEAD", 0, "No changes.")

	undo := replace(t, contract, "default: main}", "default: stable}")
	expect(t, "HEAD", 2, "is out of date", "make generate")
	undo()

	undoSnapshot := replace(t, surface.File, `"default": "main"`, `"default": "trunk"`)
	undoContract := replace(t, contract, "required: [name, git_url]", "required: [name]")
	commit(t)
	undoContract()
	// The snapshot equals the base's, so a comparison of the two files would find nothing.
	expect(t, "HEAD", 2, surface.File+" is out of date")
	undoSnapshot()
	report := expect(t, "HEAD", 1, "Breaking changes: 2.",
		"**Break:** `resource serviceradar_ansible_repository.git_ref`: default changed from `trunk` to `main`",
		"**Break:** `createAnsibleRepository`", "`git_url` became required")

	_, entry, _ := strings.Cut(report, "```yaml\n")
	entry = strings.TrimSuffix(entry, "```\n")
	write(t, intended, entry)
	expect(t, "HEAD", 2, "entry 1 has no reason")
	write(t, intended, "- reason: Everything.\n")
	expect(t, "HEAD", 2, "entry 1 names no changes")
	write(t, intended, strings.Replace(entry, "reason:", "reason: The server changed.", 1))
	expect(t, "HEAD", 0, "Intended break: `resource serviceradar_ansible_repository.git_ref`", "Reason: The server changed.")
	replace(t, intended, "trunk", "develop")
	expect(t, "HEAD", 1, "Breaking changes: 1.")
}

func expect(t *testing.T, base string, code int, phrases ...string) string {
	t.Helper()
	var output strings.Builder
	if got := run(t.Context(), []string{"-base", base}, &output, &output); got != code {
		t.Fatalf("exited with %d, want %d:\n%s", got, code, &output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(output.String(), phrase) {
			t.Fatalf("the output lacks %q:\n%s", phrase, &output)
		}
	}
	return output.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func write(t *testing.T, file, text string) {
	t.Helper()
	must(t, os.WriteFile(file, []byte(text), 0o600))
}

func replace(t *testing.T, file, from, to string) (undo func()) {
	t.Helper()
	text := read(t, file)
	if !strings.Contains(text, from) {
		t.Fatalf("%s lacks %q", file, from)
	}
	write(t, file, strings.Replace(text, from, to, 1))
	return func() { write(t, file, text) }
}

func commit(t *testing.T) {
	t.Helper()
	git(t, "add", ".")
	git(t, "commit", "--quiet", "--message", "Base")
}

func git(t *testing.T, arguments ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, arguments...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", arguments[0], err, output)
	}
}
