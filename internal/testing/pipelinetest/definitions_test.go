package pipelinetest

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

var scriptCall = regexp.MustCompile(`examples/pipelines/pipeline\.sh (\w+) "\$ROOT"`)

// No CI service runs here, so this holds the definitions to the steps that the other tests run.
func TestPipelineDefinitionsCallTheTestedSteps(t *testing.T) {
	t.Parallel()
	for file, want := range map[string][]string{
		"github/deploy.yml": {"plan", "apply", "verify", "drill"},
		"github/drift.yml":  {"drift"},
		"gitlab-ci.yml":     {"plan", "apply", "verify", "drill", "drift"},
	} {
		text, err := os.ReadFile(inRepository("examples/pipelines/" + file))
		must(t, err)
		if err := yaml.Unmarshal(text, new(map[string]yaml.Node)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
		var steps []string
		for _, call := range scriptCall.FindAllStringSubmatch(string(text), -1) {
			steps = append(steps, call[1])
		}
		if !slices.Equal(steps, want) {
			t.Errorf("%s runs the steps %v, want %v", file, steps, want)
		}
	}
}
