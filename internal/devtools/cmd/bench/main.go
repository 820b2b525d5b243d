// Command bench times plans with a real CLI, audits, exports and queries, against the emulator. A no-change plan is timed
// with no refresh, which is the floor, with shared reads and, if asked, with single reads. `make bench` runs it.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

func main() {
	if report := os.Getenv(usageVariable); report != "" {
		os.Exit(measureProvider(report))
	}
	sizes := flag.String("sizes", "5/6000,600,2000,rules,fleet,checks,shorthands", "what to plan, separated by commas: "+workloadNames)
	exports := flag.String("exports", "fleet/10,fleet/3,fleet", "what to export, named in the same way")
	queryRows := flag.Int("query", 1000, "rows of a query, which is compared with one of ten times as many; 0 for none")
	listSize := flag.Int("lists", 400, "values of a list in a plan, which is compared with one of ten times as many; 0 for none")
	routes := flag.Int("routes", 200, "routes whose steps are edited, each with its own channel; 0 for none")
	audits := flag.String("audits", "500/20,5000/200", "estates to audit, as CHECKS/ROUTES and separated by commas")
	auditedPlans := flag.String("audit-plans", "500/20,5000/200", "estates of which a plan is audited, named in the same way")
	watched := flag.String("watch", "300/20,300/200,3000/20,3000/200", "estates to plan from nothing and with no changes, named in the same way")
	patterned := flag.Int("pattern", 50, "checks to audit behind a pattern that backtracks; 0 for none")
	only := flag.String("only", "", "the one job to run: lists, routes, audits, audit-plans, pattern, watch, or tables for -sizes, -exports and -query")
	latency := flag.Duration("latency", 100*time.Millisecond, "added to every request")
	runs := flag.Int("runs", 3, "runs of each command, of which the median is shown")
	single := flag.Bool("single", false, "also plan with single reads, which takes several times as long")
	flag.Parse()
	modes := []mode{noRefresh, sharedReads}
	if *single {
		modes = append(modes, singleReads)
	}
	m := method{*latency, max(*runs, 1)}
	jobs := []job{
		{"lists", func() error { return m.compareLists(*listSize) }},
		{"routes", func() error { return m.editRoutes(*routes) }},
		{"audits", func() error { return m.onEstates(*audits, bench.compareAudits) }},
		{"audit-plans", func() error { return m.onEstates(*auditedPlans, bench.auditPlan) }},
		{"pattern", func() error { return m.auditPattern(*patterned) }},
		{"watch", func() error { return m.onEstates(*watched, bench.compareWatchedPlans) }},
		{"tables", func() error { return run(m, *sizes, *exports, *queryRows, modes) }},
	}
	if err := runJobs(jobs, *only); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type job struct {
	name string
	run  func() error
}

func runJobs(jobs []job, only string) error {
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return only != "" && j.name != only })
	if len(jobs) == 0 {
		return fmt.Errorf("there is no job %q: -h lists them", only)
	}
	for _, j := range jobs {
		if err := j.run(); err != nil {
			return err
		}
	}
	return nil
}

func run(m method, sizes, exports string, queryRows int, modes []mode) error {
	planned, err := workloadsOf(sizes)
	if err != nil {
		return err
	}
	exported, err := workloadsOf(exports)
	if err != nil {
		return err
	}
	rows := []string{"workload\tobjects\tmode\trequests\tseconds\tratio\tprovider CPU s\tprovider peak MB\t"}
	add := func(load workload, objects int, mode, ratio string, result measurement) {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s\t%d\t%.2f\t%s\t%.2f\t%d\t", load.name, objects, mode, result.requests,
			result.elapsed.Seconds(), ratio, result.cpu.Seconds(), result.peakBytes/1e6))
	}
	for _, load := range planned {
		fmt.Fprintln(os.Stderr, "planning", load.name)
		if err := m.onNewBench(func(b bench) error {
			fleet := load.fill(b.server)
			results, err := b.comparePlans(fleet, modes)
			for i, result := range results {
				add(load, len(fleet), modes[i].name, fmt.Sprintf("%.2f", result.elapsed.Seconds()/results[0].elapsed.Seconds()), result)
			}
			return err
		}); err != nil {
			return err
		}
	}
	for _, load := range exported {
		fmt.Fprintln(os.Stderr, "exporting", load.name)
		if err := m.onNewBench(func(b bench) error {
			fleet := load.fill(b.server)
			result, err := b.measureExport(fleet)
			add(load, len(fleet), "export", "", result)
			return err
		}); err != nil {
			return err
		}
	}
	var cpu []float64
	for size := queryRows; size > 0 && len(cpu) < 2; size *= 10 {
		fmt.Fprintln(os.Stderr, "querying", size)
		if err := m.onNewBench(func(b bench) error {
			result, err := b.measureQuery(size)
			cpu = append(cpu, result.cpu.Seconds())
			add(workload{name: "devices"}, size, "query", fmt.Sprintf("%.2f", result.cpu.Seconds()/cpu[0]), result)
			return err
		}); err != nil {
			return err
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	if err := table.Flush(); err != nil || len(cpu) == 0 || cpu[1] <= mostQueryGrowth*cpu[0] {
		return err
	}
	return fmt.Errorf("a query of ten times the rows took more than %d times the CPU", mostQueryGrowth)
}
