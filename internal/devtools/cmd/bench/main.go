// Command bench times a no-change plan with a real CLI against the emulator: with shared reads, with single reads,
// and with no refresh, which is the floor. `make bench` runs it.
package main

import (
	"flag"
	"fmt"
	"os"
	"strconv"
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
	sizes := flag.String("sizes", "5/6000,600,2000,6000", "objects in state, separated by commas; N/M puts N in state on a server that holds M")
	latency := flag.Duration("latency", 100*time.Millisecond, "added to every request")
	runs := flag.Int("runs", 3, "plans in each mode, of which the median is shown")
	flag.Parse()
	if err := run(strings.Split(*sizes, ","), *latency, max(*runs, 1)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(sizes []string, latency time.Duration, runs int) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	rows := []string{"in state\ton server\tmode\trequests\tseconds\tratio\tprovider CPU s\tprovider peak MB\t"}
	for _, size := range sizes {
		managedText, heldText, partial := strings.Cut(strings.TrimSpace(size), "/")
		if !partial {
			heldText = managedText
		}
		managed, err := strconv.Atoi(managedText)
		held, heldErr := strconv.Atoi(heldText)
		if err != nil || heldErr != nil || managed < 1 || held < managed {
			return fmt.Errorf("bad size %q: give N, or N/M with M at least N", size)
		}
		fmt.Fprintf(os.Stderr, "planning %d of %d objects\n", managed, held)
		results, err := compare(managed, held, latency, runs)
		if err != nil {
			return err
		}
		for i, result := range results {
			rows = append(rows, fmt.Sprintf("%d\t%d\t%s\t%d\t%.2f\t%.2f\t%.2f\t%d\t", managed, held, modes[i].name, result.requests,
				result.elapsed.Seconds(), result.elapsed.Seconds()/results[0].elapsed.Seconds(), result.cpu.Seconds(), result.peakBytes/1e6))
		}
	}
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}
