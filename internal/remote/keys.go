package remote

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// KeyName is what messages call a family's key.
func KeyName(f *family.Family) string {
	switch f.Key {
	case family.ID:
		return "UUID"
	case "":
		return "fixed ID, `" + f.Name + "`"
	}
	return f.Key
}

// InvalidIDError says that an import ID has none of the forms that a family takes.
type InvalidIDError struct {
	Family *family.Family
	ID     string
}

func (e *InvalidIDError) Error() string {
	f := e.Family
	forms := KeyName(f)
	if len(f.FindBy) > 0 && f.FindBy[0] != f.Key {
		forms += ", or name:" + strings.ToUpper(f.FindBy[0])
	}
	return fmt.Sprintf("Give the %s's %s. Got %q.", f.Noun, forms, e.ID)
}

// Meanings returns the values that an import ID can stand for, the likeliest first; none for an invalid ID.
func Meanings(f *family.Family, id string) (meanings []family.Record) {
	if f.Key == "" {
		return []family.Record{nil}
	}
	id = strings.TrimSpace(id)
	prefix, name, _ := strings.Cut(id, ":")
	if strings.EqualFold(prefix, "name") && len(f.FindBy) > 0 {
		wanted := f.Sendable(family.Record{f.FindBy[0]: types.StringValue(name)}, f.FindBy[:1])
		if len(wanted) > 0 {
			return []family.Record{wanted}
		}
	}
	limits := f.Attribute(f.Key).Limits
	if id != "" && limits.TextProblem(id) == "" {
		meanings = append(meanings, family.Record{f.Key: types.StringValue(limits.Clean(id))})
	}
	uuid := strings.ToLower(id)
	if f.Key != family.ID && family.IsUUID(uuid) {
		meanings = append(meanings, family.Record{family.ID: types.StringValue(uuid)})
	}
	return meanings
}

// Resolve turns an import ID into a record that holds the object's key. With an error, it holds what was searched for.
func (s *Store) Resolve(ctx context.Context, f *family.Family, id string) (family.Record, error) {
	meanings := Meanings(f, id)
	switch {
	case f.Key == "":
		return family.Record{family.ID: types.StringValue(f.Name)}, nil
	case len(meanings) == 0:
		return nil, &InvalidIDError{Family: f, ID: strings.TrimSpace(id)}
	case len(meanings) == 1 && meanings[0].Has(f.Key):
		return meanings[0], nil
	}
	var last *MatchError
	for _, wanted := range meanings {
		found, err := s.lookUp(ctx, f, wanted) // a partial row has the key, and saves Find's read
		if err != nil {
			return wanted, err
		}
		if len(found) == 1 {
			return family.Record{f.Key: found[0][f.Key]}, nil
		}
		last = &MatchError{Family: f, Wanted: wanted, Candidates: found}
	}
	return last.Wanted, last
}

// hasKey reports whether a decoded object has a key of the right form. A singleton needs none.
func hasKey(f *family.Family, object family.Record) bool {
	if f.Key == family.ID {
		return family.IsUUID(f.KeyOf(object))
	}
	return f.Key == "" || f.KeyOf(object) != ""
}

// missingIdentity names an attribute that every object is found by and that this one lacks; "" when there is none.
// Believing such an answer would plan to replace the object.
func missingIdentity(f *family.Family, object family.Record) string {
	for i, name := range f.FindBy {
		a := f.Attribute(name)
		required := a.Mode == family.Required && (i == 0 || a.EmptyWhenAbsent)
		if required && a.Type.Equal(types.StringType) && object.Text(name) == "" {
			return name
		}
	}
	return ""
}
