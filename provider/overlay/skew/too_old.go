package skew

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func tooOldFor(name string) string {
	return fmt.Sprintf("The server is too old for %s. Leave it out, or upgrade ServiceRadar.", name)
}

// Review refuses a replacement for an argument that the server lacks, which would destroy the object for nothing.
func (Overlay) Review(ctx context.Context, c *lifecycle.Change) {
	for _, name := range c.Forcing {
		// Only a defaulted field is sure to be in the answers of a server that has it.
		a := c.Family.Attribute(name)
		if a == nil || a.Mode != family.Defaulted || !isChosen(a, c.Config[name]) {
			continue
		}
		if object, err := c.Store.Get(ctx, c.Family, c.Prior); err == nil && object.Lacks(name) {
			c.Diags.AddAttributeError(path.Root(name), fmt.Sprintf("Cannot replace %s to set %s", c.Subject(c.Prior), name),
				tooOldFor(name)+" Nothing was changed.")
		}
	}
}

// reportDropped fails a write whose answer has no trace of something that it sent.
func reportDropped(c *lifecycle.Change, seen lifecycle.Observation) {
	for _, name := range c.Family.Writable() {
		a := c.Family.Attribute(name)
		sent := seen.Write.Call.Values[name]
		if !isChosen(a, sent) {
			continue
		}
		dropped := droppedMember(a, sent, seen.Object[name])
		if seen.Object.Lacks(name) && !isLeftOutOfRows(c.Family, name) {
			dropped = a
		}
		if dropped != nil {
			c.Diags.AddAttributeError(path.Root(name), fmt.Sprintf("The server dropped %s of %s", dropped.Name, c.Subject(c.State)),
				tooOldFor(dropped.Name)+" The rest was written.")
		}
	}
}

// isChosen reports a value that says more than leaving the argument out would.
func isChosen(a *family.Attribute, value attr.Value) bool {
	if !family.Known(value) {
		return false
	}
	isEmpty := slices.Contains([]string{"null", `""`, "[]", "{}"}, string(a.Encode(a.Canonical(value))))
	return !isEmpty && !a.IsContractDefault(value)
}

// droppedMember finds a nested member that is chosen somewhere in what was sent, and nowhere in the answer. The server
// may reorder a list, so no places are compared.
func droppedMember(a *family.Attribute, sent, answered attr.Value) *family.Attribute {
	if !a.Strict || a.Satisfies(sent, answered) {
		return nil
	}
	kept := chosenMembers(a, answered)
	for _, member := range chosenMembers(a, sent) {
		if !slices.Contains(kept, member) {
			return member
		}
	}
	return nil
}

func chosenMembers(a *family.Attribute, value attr.Value) []*family.Attribute {
	var chosen []*family.Attribute
	a.View(value).Walk(func(v family.View) {
		member := v.Attribute()
		isPlainMember := member.Field != "" && member.Fields == nil && member.Mode != family.Computed
		if member != a && isPlainMember && !slices.Contains(chosen, member) && isChosen(member, v.Stored()) {
			chosen = append(chosen, member)
		}
	})
	return chosen
}

func isLeftOutOfRows(f *family.Family, name string) bool {
	return f.PartialRows != nil && slices.Contains(f.PartialRows.Lacks, name)
}

// unknownKey matches the ways in which a validator says that it does not know a key.
var unknownKey = regexp.MustCompile(
	`(?i)\b(unknown|unexpected|unsupported|not an?( known| allowed)?|no such|only defined)[ _](key|field|attribute|input|propert)\w*`)

var word = regexp.MustCompile(`\w+`)

// Explain says when a refusal is about an argument that the server does not have.
func (Overlay) Explain(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
	if !f.RefusesArguments() {
		return
	}
	name := namedAsUnknown(ctx, c, f)
	if name == "" {
		name = lackedByServer(ctx, c, f)
	}
	if name != "" {
		f.Paragraphs = slices.Insert(f.Paragraphs, 0, tooOldFor(name))
	}
}

// namedAsUnknown finds the argument or the member that a refusal calls unknown; "" for none.
func namedAsUnknown(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) string {
	values := c.Compare(ctx, f.Values).NormalizeConfig(f.Values)
	var members, arguments []*family.Attribute
	for _, name := range c.Family.Writable() {
		if a := c.Family.Attribute(name); family.Known(values[name]) {
			arguments = append(arguments, a)
			members = append(members, chosenMembers(a, values[name])...)
		}
	}
	for _, complaint := range complaints(f.Refusal) {
		if !unknownKey.MatchString(complaint) {
			continue
		}
		// A complaint about a member may name its argument too, so members go first.
		words := word.FindAllString(unknownKey.ReplaceAllString(complaint, " "), -1)
		for _, candidate := range slices.Concat(members, arguments) {
			if slices.Contains(words, candidate.Field) {
				return candidate.Name
			}
		}
	}
	return ""
}

// complaints returns each thing that a refusal finds fault with, in the server's words.
func complaints(refusal *client.Error) []string {
	var all []string
	for _, detail := range refusal.Details {
		all = append(all, detail.Field+" "+detail.Message)
	}
	if all == nil {
		_, text, _ := strings.Cut(refusal.Reason, ": ") // the request's URL comes first
		all = append(all, text)
	}
	return all
}

// lackedByServer looks at an object of the server, for a refusal whose words do not tell.
func lackedByServer(ctx context.Context, c *lifecycle.Change, f *lifecycle.Failure) string {
	var suspects []string
	for _, name := range c.Family.Writable() {
		a := c.Family.Attribute(name)
		isBlamed := len(f.Path.Steps()) == 0 || f.Path.Equal(path.Root(name))
		isOptional := a.Mode == family.Defaulted || a.Mode == family.Cleared
		if isBlamed && isOptional && family.Known(c.Config[name]) && c.Sets(name) && !isLeftOutOfRows(c.Family, name) {
			suspects = append(suspects, name)
		}
	}
	if len(suspects) == 0 || c.Prior == nil {
		return ""
	}
	object, err := c.Store.Get(ctx, c.Family, c.Prior)
	if i := slices.IndexFunc(suspects, object.Lacks); err == nil && i >= 0 {
		return suspects[i]
	}
	return ""
}
