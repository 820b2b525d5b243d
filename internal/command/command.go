// Package command is the provider's binary when a person or a pipeline runs it.
package command

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// subcommand is one thing that the binary does.
type subcommand struct {
	name, flags, purpose string
	run                  func(Program, context.Context, []string) int
}

var subcommands = []subcommand{
	{
		name: "check", flags: "[-wait DURATION] [-json] [-skip KINDS]", run: Program.check,
		purpose: "Test settings, DNS, proxy, TLS, readiness, the credential and read access.",
	},
	{
		name: "export", flags: "-out DIR [-state FILE ...] [-skip KINDS] [-best-effort] [-source ADDRESS]", run: Program.export,
		purpose: "Write a root module that imports what the server holds; with -state, add to a root what no state holds.",
	},
	{
		name: "unmanaged", flags: "-state FILE [-state FILE ...] [-json] [-skip KINDS] [-best-effort]", run: Program.unmanaged,
		purpose: "List what the server holds and no given state does. Exits with 3 if there is any.",
	},
	{
		name: "audit", flags: "[-state FILE ... | -plan FILE] [-json | -markdown] [-all]", run: Program.audit,
		purpose: "Say who is told of every enabled check and rule, or what a plan changes in that. Exits with 3 on a gap.",
	},
	{
		name: "drill", flags: "[-yes] [-timeout DURATION] [-json] SLUG", run: Program.drill,
		purpose: "Page a check's team through the server itself, with a short-lived check and rule. Exits with 3 if a link breaks.",
	},
}

func help() string {
	var text strings.Builder
	text.WriteString("This is the Terraform provider for ServiceRadar. Terraform starts it by itself; by hand it takes a command.\n\nUsage:\n")
	for _, c := range subcommands {
		fmt.Fprintf(&text, "  terraform-provider-serviceradar %s %s\n      %s\n", c.name, c.flags, c.purpose)
	}
	return text.String() + "  terraform-provider-serviceradar version\n\n" + environmentHelp
}

const environmentHelp = `All but drill only read the server. They take the provider's environment variables:
  SERVICERADAR_ENDPOINT
  SERVICERADAR_API_KEY, or SERVICERADAR_API_TOKEN, or SERVICERADAR_CLIENT_ID and SERVICERADAR_CLIENT_SECRET
  SERVICERADAR_CA_CERTIFICATE (PEM text, for a private CA)
  SERVICERADAR_CLIENT_CERTIFICATE and SERVICERADAR_CLIENT_KEY (PEM text, for an ingress that wants mutual TLS)
  SERVICERADAR_HEADERS (one "Name: value" on each line, or a JSON object, for an ingress that wants a service token)
`

const bestEffortUsage = "past the server's list cap, go on with all that can be found, and say what could not be proved"

// The exit codes.
const (
	succeeded = 0
	failed    = 1
	misused   = 2
	found     = 3 // the command worked, and found what it looks for
)

// Program is one invocation.
type Program struct {
	Version        string
	Address        string // the provider's source address
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run carries out a command, and returns the exit code.
func (p Program) Run(ctx context.Context, arguments []string) int {
	if len(arguments) == 0 {
		arguments = []string{"help"}
	}
	for _, c := range subcommands {
		if c.name == arguments[0] {
			return c.run(p, ctx, arguments[1:])
		}
	}
	switch arguments[0] {
	case "version", "-version", "--version":
		say(p.Stdout, "terraform-provider-serviceradar %s\n", p.Version)
	case "help", "-h", "-help", "--help":
		say(p.Stdout, "%s", help())
	default:
		say(p.Stderr, "Unknown command %q.\n\n%s", arguments[0], help())
		return misused
	}
	return succeeded
}

// say prints a message. It drops a write error, which could be reported nowhere.
func say(to io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(to, format, args...) }

// writeReport prints a report as JSON, or prints its text.
func writeReport[Report any](to io.Writer, asJSON bool, report Report, text string) error {
	if asJSON {
		return writeJSON(to, report)
	}
	_, err := io.WriteString(to, text)
	return err
}

func writeJSON[Report any](to io.Writer, report Report) error {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// flags returns a command's empty flag set.
func (p Program) flags(command string) *flag.FlagSet {
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.SetOutput(p.Stderr)
	return flags
}

// skipFlag adds the -skip flag, which fills skip.
func skipFlag(flags *flag.FlagSet, skip *[]string) {
	limits := preflight.SkipLimits()
	flags.Func("skip", "leave out these `kinds`, separated by commas: "+strings.Join(limits.Enum, ", "), func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			if problem := limits.TextProblem(name); problem != "" {
				return errors.New("each kind " + problem)
			}
			if cleaned := limits.Clean(name); cleaned != "" {
				*skip = append(*skip, cleaned)
			}
		}
		return nil
	})
}

// stateFlag adds the repeatable -state flag.
func stateFlag(flags *flag.FlagSet, usage string) (paths *[]string) {
	paths = new([]string)
	flags.Func("state", usage, func(path string) error {
		*paths = append(*paths, path)
		return nil
	})
	return paths
}

// parse reads a command's flags. When the command should not run, it returns the exit code and false.
func (p Program) parse(flags *flag.FlagSet, arguments []string) (code int, ok bool) {
	err := flags.Parse(arguments)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return succeeded, false
	case err != nil:
		return misused, false
	case flags.NArg() > 0:
		say(p.Stderr, "Unexpected argument %q. See %s -h.\n", flags.Arg(0), flags.Name())
		return misused, false
	}
	return succeeded, true
}

// parseWithOperand is parse for a command that takes one word, before or after its flags.
func (p Program) parseWithOperand(flags *flag.FlagSet, arguments []string, name string) (operand string, code int, ok bool) {
	err := flags.Parse(arguments)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return "", succeeded, false
	case err != nil:
		return "", misused, false
	case strings.TrimSpace(flags.Arg(0)) == "":
		say(p.Stderr, "%s needs a %s.\n", flags.Name(), name)
		return "", misused, false
	}
	operand = flags.Arg(0)
	code, ok = p.parse(flags, flags.Args()[1:])
	return operand, code, ok
}

func (p Program) store() (*remote.Store, error) {
	settings, err := client.Resolve(client.Arguments{}, p.Version)
	if err != nil {
		return nil, err
	}
	return catalog.Configure(remote.New(client.New(settings), false)), nil
}
