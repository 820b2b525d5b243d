// Command contract-diff compares the working tree with a git ref and prints a Markdown report. It runs from the
// module's root, and exits with 1 on a break and 2 when it cannot compare.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractdiff"
)

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("contract-diff", flag.ContinueOnError)
	flags.SetOutput(stderr)
	base := flags.String("base", "", "the git `ref` to compare with")
	if flags.Parse(arguments) != nil {
		return 2
	}
	if *base == "" || flags.NArg() > 0 {
		flags.Usage()
		return 2
	}
	report, err := contractdiff.Compare(ctx, ".", *base)
	if err == nil {
		_, err = io.WriteString(stdout, report.Markdown())
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "contract-diff:", err)
		return 2
	}
	if len(report.Breaks()) > 0 {
		return 1
	}
	return 0
}
