// Command contract-check compares the server in the SERVICERADAR_* variables with the contract and prints a Markdown
// report. It exits with 1 when the check fails and 2 when the server cannot be asked.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractcheck"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func main() { os.Exit(run(context.Background(), os.Stdout, os.Stderr)) }

func run(ctx context.Context, stdout, stderr io.Writer) int {
	report, err := check(ctx)
	if err == nil {
		_, err = io.WriteString(stdout, report.Markdown())
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "contract-check:", err)
		return 2
	}
	if report.Failed() {
		return 1
	}
	return 0
}

func check(ctx context.Context) (contractcheck.Report, error) {
	settings, err := client.Resolve(client.Arguments{}, "contract-check")
	if err != nil {
		return contractcheck.Report{}, err
	}
	contract, err := openapi.Parse(ctx, openapi.Contract)
	if err != nil {
		return contractcheck.Report{}, err
	}
	return contractcheck.Check(ctx, client.New(settings), contract)
}
