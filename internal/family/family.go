// Package family describes a kind of ServiceRadar object: its attributes, operations and quirks.
// The descriptions are generated into gen/families; the lifecycle, export and check all work from them.
package family

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// Attributes that mean the same in every family that has them.
const (
	ID         = "id"
	Name       = "name"
	ETag       = "etag"
	InsertedAt = "inserted_at"
	UpdatedAt  = "updated_at"
)

// Prefix starts the name of every Terraform type.
const Prefix = "serviceradar_"

// Family is one kind of object that Terraform manages or, if it is ReadOnly, reads.
type Family struct {
	Name   string // the Terraform type, without Prefix
	Plural string // the plural data source, without Prefix; empty without a list
	Noun   string // what messages call one object
	Path   string // the collection's route, or a singleton's own
	Key    string // the attribute that stands in an object's route; empty for a singleton
	Traits

	Attributes []Attribute
	// Local attributes are the resource's own, and no part of the server's object.
	Local []Attribute

	ResourceSchema   func(context.Context) schema.Schema
	DataSourceSchema func(context.Context) dataschema.Schema

	Envelope Envelope

	// Each operation is nil where the API has none. Without Read, List takes a filter on the ID.
	List, Create, Read, Update, Delete *Operation
	Rotate, Enable, Disable            *Operation
}

// Operation is one call of the API.
type Operation struct {
	Permission  string
	ReadOnly    bool     // the operation changes nothing, so it is safe to repeat
	RateLimited bool     // the contract gives the operation a 429, so it is paced
	Status      int      // the status of a success
	Members     []string // what the JSON object of a success must hold
	Send        func(context.Context, *api.Client, Call) (*http.Response, error)
}

// Call holds an operation's inputs. Each operation takes the ones that it has a place for.
type Call struct {
	ID             string // the value of the family's Key
	Values         Record // the body's fields, or a list's filters
	Material       map[string]string
	IfMatch        string
	IdempotencyKey string
	Limit          int64
	After          string
}

// Page is one answer to a list call.
type Page struct {
	Rows []Record
	Next string // the following page's cursor or, in a family that is not Paged, its query; empty on the last
}

// TypeName is the name of the resource and of the single data source.
func (f *Family) TypeName() string { return Prefix + f.Name }

// Deactivates reports a family whose objects a destroy can only switch off, so that they keep their names.
func (f *Family) Deactivates() bool { return f.Delete == nil && f.Switch != "" }

// Attribute finds an attribute by its Terraform name. It returns nil when there is none.
func (f *Family) Attribute(name string) *Attribute {
	switch name {
	case unmappedPaths.Name:
		return &unmappedPaths
	case lackedArguments.Name:
		return &lackedArguments
	}
	return named(f.Attributes, name)
}

// KeyOf returns what stands for an object in its route; "" for a singleton, and while the key is unknown.
func (f *Family) KeyOf(r Record) string {
	if f.Key == "" {
		return ""
	}
	if a := f.Attribute(f.Key); a.Mode != Computed {
		return a.Limits.Clean(r.Text(f.Key)) // state holds an argument as the user spelled it
	}
	return r.Text(f.Key)
}

// Title is what people call an object: its name or, where it has none, the values that find it.
func (f *Family) Title(r Record) string {
	if name := r.Text(Name); name != "" {
		return strings.TrimSpace(name)
	}
	if len(f.FindBy) == 0 {
		return cmp.Or(f.KeyOf(r), f.Name)
	}
	parts := make([]string, len(f.FindBy))
	for i, name := range f.FindBy {
		// A UUID that only narrows the search tells a person nothing.
		if text := r.Text(name); i == 0 || !IsUUID(text) {
			parts[i] = text
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// Matches reports whether r has every value in wanted, however each is spelled.
func (f *Family) Matches(r, wanted Record) bool {
	for name, value := range wanted {
		if !f.Attribute(name).Same(r[name], value) {
			return false
		}
	}
	return true
}

// Sendable returns the named values in the form in which they are sent, without those that are unset.
func (f *Family) Sendable(r Record, names []string) Record {
	values := Record{}
	for _, name := range names {
		if value := f.Attribute(name).Canonical(r[name]); Known(value) {
			values[name] = value
		}
	}
	return values
}

// Writable names the attributes that a configuration can set.
func (f *Family) Writable() []string {
	var names []string
	for i := range f.Attributes {
		if f.Attributes[i].Mode != Computed {
			names = append(names, f.Attributes[i].Name)
		}
	}
	return names
}

// AtDefaults reports whether an object holds nothing but what the server gives one that nobody has set.
func (f *Family) AtDefaults(object Record) bool {
	for i := range f.Attributes {
		a := &f.Attributes[i]
		serverChooses := a.Mode == LeftAlone && a.serverDefault() == nil
		if a.Mode == Computed || serverChooses {
			continue
		}
		if !a.Same(object[a.Name], a.serverDefault()) {
			return false
		}
	}
	return true
}
