package main

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

// mostListGrowth bounds the CPU time of a plan whose list has ten times the values.
const mostListGrowth = 12

// listJobs each hold one long list, which is local.values. A route takes at most 200 values in one test.
var listJobs = []struct{ name, config string }{
	{"threshold in", listCheck(`threshold_assert = { crit = { op = "in", value = local.values } }`)},
	{"table list", listCheck(`decision_table = {
      inputs = [{ key = "code", source_node_id = "code", field = "value" }]
      rules = [
        { match = { code = local.values }, status = "healthy", verdict = "healthy" },
        { match = {}, status = "down", verdict = "down" },
      ]
    }`)},
	{"route in", `
resource "serviceradar_notification_route" "list" {
  name              = "List"
  accepted_findings = ["*"]
  match_expression  = jsonencode({ any = [for most in chunklist(local.values, 200) : { field = "alert.title", in = most }] })
  steps             = [{ channels = ["list"] }]
}`},
}

// listCheck is a check in which one node judges a value from a body.
func listCheck(judge string) string {
	return fmt.Sprintf(`
resource "serviceradar_declarative_check" "list" {
  slug              = "list"
  name              = "List"
  accepted_findings = ["*"]
  nodes = [
    { id = "probe", http_request = { url = "https://shop.example.com", agent_id = "edge-1" } },
    { id = "code", extract_field = { source_type = "jsonpath", expression = "$.code" } },
    { id = "judge", %s },
    { id = "out", alert_output = {} },
  ]
  edges = [{ source = "probe", target = "code" }, { source = "code", target = "judge" }, { source = "judge", target = "out" }]
}`, judge)
}

// measureList returns the median first plan of a job whose list has so many values.
func (b bench) measureList(config string, size int) (measurement, error) {
	values := make([]string, size)
	for i := range values {
		values[i] = fmt.Sprintf(`"code-%d"`, i)
	}
	locals := fmt.Sprintf("\nlocals {\n  values = [%s]\n}\n", strings.Join(values, ", "))
	if err := b.writeFiles(clitest.RequiredProviders+locals+config, ""); err != nil {
		return measurement{}, err
	}
	results := make([]measurement, b.runs)
	for i := range results {
		var err error
		if results[i], err = b.run(clitest.CLI(), nil, "plan"); err != nil {
			return measurement{}, err
		}
	}
	return median(results), nil
}

// compareLists prints the provider's CPU time for each job with so many values, and with ten times as many.
func (m method) compareLists(size int) error {
	if size == 0 {
		return nil
	}
	var tooSlow error
	for _, job := range listJobs {
		err := m.onNewBench(func(b bench) error {
			b.server.AddChannel("list")
			short, err := b.measureList(job.config, size)
			if err != nil {
				return err
			}
			long, err := b.measureList(job.config, 10*size)
			if err != nil {
				return err
			}
			growth := long.cpu.Seconds() / short.cpu.Seconds()
			if growth > mostListGrowth {
				tooSlow = fmt.Errorf("%s: ten times the values took more than %d times the CPU", job.name, mostListGrowth)
			}
			_, err = fmt.Printf("%s: %.2f s of provider CPU for %d values, %.2f s for %d, ratio %.1f\n",
				job.name, short.cpu.Seconds(), size, long.cpu.Seconds(), 10*size, growth)
			return err
		})
		if err != nil {
			return err
		}
	}
	return tooSlow
}
