// Command bench times a no-change plan with a real CLI against the emulator: with no refresh, which is the floor,
// with shared reads and, if asked, with single reads. `make bench` runs it.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
)

// mode is one way to plan.
type mode struct {
	name      string
	arguments []string
	env       []string
}

var modes = []mode{
	{name: "no refresh", arguments: []string{"-refresh=false"}},
	{name: "shared reads"},
	{name: "single reads", env: []string{"SERVICERADAR_SHARED_READS=false"}},
}

func main() {
	if report := os.Getenv(usageVariable); report != "" {
		os.Exit(measureProvider(report))
	}
	sizes := flag.String("sizes", "5/6000,600,2000,rules,fleet,checks", "what to plan, separated by commas: N objects, N of M on the server as N/M, rules, fleet or checks")
	latency := flag.Duration("latency", 100*time.Millisecond, "added to every request")
	runs := flag.Int("runs", 3, "plans in each mode, of which the median is shown")
	single := flag.Bool("single", false, "also plan with single reads, which takes several times as long")
	flag.Parse()
	if !*single {
		modes = modes[:2]
	}
	if err := run(strings.Split(*sizes, ","), *latency, max(*runs, 1)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(sizes []string, latency time.Duration, runs int) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	rows := []string{"objects\tmode\trequests\tseconds\tratio\tprovider CPU s\tprovider peak MB\t"}
	for _, size := range sizes {
		size = strings.TrimSpace(size)
		load, err := workloadOf(size)
		if err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "planning", size)
		results, err := compare(load, latency, runs)
		if err != nil {
			return err
		}
		for i, result := range results {
			rows = append(rows, fmt.Sprintf("%s\t%s\t%d\t%.2f\t%.2f\t%.2f\t%d\t", size, modes[i].name, result.requests,
				result.elapsed.Seconds(), result.elapsed.Seconds()/results[0].elapsed.Seconds(), result.cpu.Seconds(), result.peakBytes/1e6))
		}
	}
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}
