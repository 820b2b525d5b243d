package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

const refreshFirst = "Terraform 1.11 plans the destroy of a deleted block from state as it was before the refresh. " +
	"There, run `terraform apply -refresh-only` first to take in changes made in ServiceRadar."

// report turns an error into a diagnostic: what happened, what is unchanged, and what to do next.
func (r *lifecycle) report(ctx context.Context, verb string, values family.Record, err error, diags *diag.Diagnostics) {
	f, refusal := r.family, client.AsError(err)
	summary := fmt.Sprintf("Cannot %s %s", verb, r.subject(values))
	paragraphs := []string{err.Error()}
	attribute := r.attributeAtFault(refusal, verb)

	edited, wasEdited := errors.AsType[*editedError](err)
	held, isHeld := errors.AsType[*holderError](err)
	_, isCredential := errors.AsType[*remote.CredentialError](err)
	switch {
	case isCredential:
		summary = wrongCredential(f)
	case wasEdited:
		summary = fmt.Sprintf("Someone changed %s after the plan", r.subject(values))
		paragraphs = []string{"It now differs from what the plan saw in " + listed(edited.names) + "."}
		if edited.rotated {
			paragraphs[0] += " That means that its material was rotated."
		}
		paragraphs = append(paragraphs, "Their change was not overwritten. Plan again, and review the difference.")
		if verb == "destroy" {
			paragraphs = append(paragraphs, refreshFirst)
		}
	case errors.Is(err, remote.ErrAbsent):
		paragraphs = []string{"It does not exist at " + r.store.Client.Endpoint() + ". Either it was deleted after the plan, or the plan was made for another endpoint. State is unchanged: plan again."}
	case isHeld:
		paragraphs = append(paragraphs, r.importHint(held.holder))
	case refusal.Says(cmp.Or(f.Taken, "has already been taken")):
		paragraphs = append(paragraphs, r.takenHint(ctx, verb, values))
	case refusal.MayHaveLanded && verb == "create":
		paragraphs = append(paragraphs, "The server may have created it all the same. Apply again: that takes the object up if it has an idempotency_key, and otherwise prints the import block for it.")
	case refusal.MayHaveLanded:
		paragraphs = append(paragraphs, "The server may have carried it out all the same. The next plan shows whether it did.")
	case verb == "read" || verb == "destroy":
		paragraphs = slices.Insert(paragraphs, 0, "It stays in state.")
	}
	for _, advice := range f.Advice {
		if refusal.Says(advice.Says) && refusal.Status != http.StatusUnauthorized {
			paragraphs = append(paragraphs, advice.Remedy)
			attribute = cmp.Or(advice.Attribute, attribute)
		}
	}

	detail := strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
	if attribute == "" {
		diags.AddError(summary, detail)
	} else {
		diags.AddAttributeError(path.Root(attribute), summary, detail)
	}
}

func wrongCredential(f *family.Family) string {
	return f.TypeName() + " cannot be used with an API key"
}

// attributeAtFault is "" when a refusal is about no argument.
func (r *lifecycle) attributeAtFault(refusal *client.Error, verb string) string {
	if verb != "create" && verb != "update" || refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusUnprocessableEntity {
		return ""
	}
	// Some refusals name the field only in their text, which follows the request's URL.
	var words []string
	for _, detail := range refusal.Details {
		words = append(words, detail.Field)
	}
	if _, said, found := strings.Cut(refusal.Reason, ": "); found && len(words) == 0 {
		words = strings.FieldsFunc(said, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
	}
	m := r.family.Material
	for _, word := range words {
		for _, name := range r.family.Writable() {
			if r.family.Attribute(name).Field == word {
				return name
			}
		}
		if m != nil && word == m.Name {
			return m.WriteOnly()
		}
	}
	if m != nil && !m.Embedded() && refusal.Status == http.StatusBadRequest {
		return m.WriteOnly()
	}
	return ""
}

func (r *lifecycle) takenHint(ctx context.Context, verb string, values family.Record) string {
	var holders []family.Record
	declared, err := hooks.Declared(ctx, r.store, r.family, values)
	if err == nil {
		holders, err = r.store.Holders(ctx, r.family, declared)
	}
	holders = slices.DeleteFunc(holders, values.SameObject)
	if err != nil || len(holders) == 0 {
		return "Another " + r.family.Noun + " is in the way, and could not be looked up."
	}
	if verb == "create" {
		return r.importHint(holders[0]) + "\n\nIf that is the object being replaced, create_before_destroy needs other values for the new one."
	}
	return fmt.Sprintf("It is held by %s (%s). If two objects are swapping names, go through a temporary name: apply that for one of them first.",
		r.subject(holders[0]), holders[0].Text(family.ID))
}

func (r *lifecycle) importHint(holder family.Record) string {
	id := holder.Text(family.ID)
	if foreign := r.family.OwnedElsewhere; foreign.Owns(holder) {
		return fmt.Sprintf("It is held by %s (%s), which Terraform should not manage: %s. Choose other values.", r.subject(holder), id, foreign.Reason)
	}
	return fmt.Sprintf("It is held by %s (%s). Choose other values or, if this resource is meant to be that object, import it, with this resource's address as `to`:\n\n"+
		"  import {\n    to = %s.%s\n    id = %q\n  }", r.subject(holder), id, r.family.TypeName(), r.family.Label(holder), id)
}

func listed(names []string) string { return strings.Join(names, ", ") }
