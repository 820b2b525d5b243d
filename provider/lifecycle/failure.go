package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// ErrReported is returned by a part that has already added its own error to Change.Diags.
var ErrReported = errors.New("the failure has been reported")

// RefreshFirst returns advice for a CLI that plans a destroy from stale state, and "" for any other CLI.
func (p *Parts) RefreshFirst() string {
	if !strings.HasPrefix(p.CLIVersion, "1.11.") {
		return ""
	}
	return "Terraform 1.11 plans the destroy of a deleted block from state as it was before the refresh. " +
		"There, run `terraform apply -refresh-only` first to take in changes made in ServiceRadar."
}

// finishCreating is the verb of a failure that comes after a create has made its object.
const finishCreating = "finish creating"

// Failure is a diagnostic in the making: what happened, what is unchanged, and what to do next.
type Failure struct {
	Verb    string        // what was being done: create, read, update, destroy, import and so on
	Values  family.Record // what is known of the object
	Err     error
	Refusal *client.Error // the server's part in Err; never nil

	Summary    string
	Paragraphs []string
	Path       path.Path // the attribute at fault; empty for none
}

// RefusesArguments reports whether the server found fault with what a create or an update sent.
func (f *Failure) RefusesArguments() bool {
	return (f.Verb == "create" || f.Verb == "update") &&
		(f.Refusal.Status == http.StatusBadRequest || f.Refusal.Status == http.StatusUnprocessableEntity)
}

// Fields returns the words of a refusal that may be the API's names of fields.
func (f *Failure) Fields() []string {
	var fields []string
	for _, detail := range f.Refusal.Details {
		fields = append(fields, detail.Field)
	}
	if len(fields) > 0 {
		return fields
	}
	// Some refusals name the field only in their text, which follows the request's URL.
	_, text, _ := strings.Cut(f.Refusal.Reason, ": ")
	return strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
}

// Report adds the diagnostic for an error, after every overlay's Explain has improved it.
func (c *Change) Report(ctx context.Context, verb string, values family.Record, err error) {
	if errors.Is(err, ErrReported) {
		return
	}
	f := c.newFailure(verb, values, err)
	for _, overlay := range c.Overlays {
		overlay.Explain(ctx, c, f)
	}
	detail := strings.TrimSpace(strings.Join(f.Paragraphs, "\n\n"))
	if f.Path.Equal(path.Empty()) {
		c.Diags.AddError(f.Summary, detail)
	} else {
		c.Diags.AddAttributeError(f.Path, f.Summary, detail)
	}
}

// newFailure says what can be said of an error in any family.
func (c *Change) newFailure(verb string, values family.Record, err error) *Failure {
	f := &Failure{
		Verb:       verb,
		Values:     values,
		Err:        err,
		Refusal:    client.AsError(err),
		Summary:    fmt.Sprintf("Cannot %s %s", verb, c.Subject(values)),
		Paragraphs: []string{err.Error()},
	}
	_, wrongCredential := errors.AsType[*remote.CredentialError](err)
	switch {
	case wrongCredential:
		f.Summary = c.Family.TypeName() + " cannot be used with an API key"
	case errors.Is(err, remote.ErrAbsent):
		f.Paragraphs = []string{"It does not exist at " + c.Store.Client.Endpoint() +
			". Either it was deleted after the plan, or the plan was made for another endpoint. State is unchanged: plan again."}
	case f.Refusal.MayHaveLanded:
		f.Paragraphs = append(f.Paragraphs, "The server may have carried it out all the same. The next plan shows whether it did.")
	case verb == "read" || verb == "destroy":
		f.Paragraphs = slices.Insert(f.Paragraphs, 0, "It stays in state.")
	}
	if verb == finishCreating {
		f.Paragraphs = append(f.Paragraphs, "The object exists and is tainted. Run `terraform untaint ADDRESS` and apply.")
	}
	if f.RefusesArguments() {
		f.Path = c.firstArgument(f.Fields())
	}
	return f
}

// firstArgument returns the path of the first of the API's field names that is an argument.
func (c *Change) firstArgument(fields []string) path.Path {
	for _, field := range fields {
		if at, found := c.Family.PathOf(field); found {
			return at
		}
	}
	return path.Empty()
}
