package main

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// mostQueryGrowth bounds the CPU time of a query of ten times the rows.
const mostQueryGrowth = 12

// measureQuery returns the median plan that reads so many devices. It fails if the plan gets another number.
func (b bench) measureQuery(rows int) (measurement, error) {
	for i := range rows {
		device := emulator.Object{"uid": fmt.Sprint("sr:", i), "is_available": true, "tags": emulator.Object{"site": "lab", "rack": i % 40}, "ports": []int{22, 443}}
		for column := range 20 {
			device[fmt.Sprint("column_", column)] = fmt.Sprint("value-", i, "-", column)
		}
		b.server.PutDevice(device)
	}
	if err := b.writeFiles(clitest.RequiredProviders+fmt.Sprintf(`
data "serviceradar_query" "all" {
  query    = "in:devices"
  max_rows = %d
  lifecycle {
    postcondition {
      condition     = length(self.rows) == %[1]d
      error_message = "Rows are missing."
    }
  }
}`, rows), ""); err != nil {
		return measurement{}, err
	}
	b.addLatency()
	results := make([]measurement, b.runs)
	for i := range results {
		var err error
		if results[i], err = b.run(clitest.CLI(), nil, "plan"); err != nil {
			return measurement{}, err
		}
	}
	return median(results), nil
}
