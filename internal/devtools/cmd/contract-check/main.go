// Command contract-check compares the contract with a published document, with a checkout of ServiceRadar, or with the
// server in the SERVICERADAR_* variables, and prints a Markdown report. It exits with 1 when the check fails and 2 when
// it cannot be made.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractcheck"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/upstream"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("contract-check", flag.ContinueOnError)
	flags.SetOutput(stderr)
	document := flags.String("document", "", "compare the published OpenAPI document in `FILE`, JSON or YAML, and ask no server")
	checkout := flags.String("upstream", "", "compare the checkout of ServiceRadar in `DIR`: its document, and the sources that changed")
	if err := flags.Parse(arguments); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() > 0 || *document != "" && *checkout != "" {
		_, _ = fmt.Fprintln(stderr, "contract-check: give -document FILE, or -upstream DIR, or nothing to check a server")
		return 2
	}

	result, err := check(ctx, *document, *checkout)
	if err == nil {
		_, err = io.WriteString(stdout, result.markdown)
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "contract-check:", err)
		return 2
	}
	if result.failed {
		return 1
	}
	return 0
}

type outcome struct {
	markdown string
	failed   bool
}

// baseline is what every check compares its subject with.
type baseline struct {
	contract *openapi3.T
	known    []contractcheck.Disagreement
}

func check(ctx context.Context, document, checkout string) (outcome, error) {
	contract, err := openapi.Parse(ctx, openapi.Contract)
	if err != nil {
		return outcome{}, err
	}
	known, err := contractcheck.ReadDisagreements(openapi.KnownDisagreements)
	if err != nil {
		return outcome{}, err
	}
	b := baseline{contract, known}
	switch {
	case document != "":
		return b.checkFile(document, document)
	case checkout != "":
		return b.checkUpstream(ctx, checkout)
	}
	return b.checkServer(ctx)
}

func (b baseline) checkServer(ctx context.Context) (outcome, error) {
	settings, err := client.Resolve(client.Arguments{}, "contract-check")
	if err != nil {
		return outcome{}, err
	}
	report, err := contractcheck.Check(ctx, client.New(settings), b.contract, b.known)
	return outcome{report.Markdown(), report.Failed()}, err
}

func (b baseline) checkFile(name, path string) (outcome, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return outcome{}, err
	}
	report, err := contractcheck.CheckDocument(name, text, b.contract, b.known)
	return outcome{report.Markdown(), report.Failed()}, err
}

func (b baseline) checkUpstream(ctx context.Context, checkout string) (outcome, error) {
	document, err := b.checkFile(upstream.DocumentPath, filepath.Join(checkout, upstream.DocumentPath))
	if err != nil {
		return outcome{}, err
	}
	sources, err := upstream.Compare(ctx, checkout)
	if err != nil {
		return outcome{}, err
	}
	return outcome{document.markdown + "\n" + sources.Markdown(), document.failed || sources.HasChanges()}, nil
}
