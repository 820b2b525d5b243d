// Package family describes a kind of ServiceRadar object: its attributes, operations and quirks.
// The descriptions are generated into gen/families; the lifecycle, export and check all work from them.
package family

import (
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
	ETag       = "etag"
	InsertedAt = "inserted_at"
	UpdatedAt  = "updated_at"
)

// Prefix starts the name of every Terraform type.
const Prefix = "serviceradar_"

// Family is one kind of object that Terraform manages.
type Family struct {
	Name   string // the Terraform type, without Prefix
	Plural string // the plural data source, without Prefix
	Noun   string // what messages call one object
	Path   string // the collection's route
	Traits

	Attributes       []Attribute
	ResourceSchema   func(context.Context) schema.Schema
	DataSourceSchema func(context.Context) dataschema.Schema

	List, Create, Read, Update, Delete *Operation
	Rotate, Enable, Disable            *Operation // nil where the API has none

	Decode     func(body []byte) (Record, error)
	DecodePage func(body []byte) (Page, error)
}

// Operation is one call of the API.
type Operation struct {
	Permission string
	Status     int      // the status of a success
	Members    []string // what the JSON object of a success must hold
	Send       func(context.Context, *api.Client, Call) (*http.Response, error)
}

// Call holds an operation's inputs. Each operation takes the ones that it has a place for.
type Call struct {
	ID             string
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
	Next string // the cursor of the following page; empty on the last
}

// TypeName is the name of the resource and of the single data source.
func (f *Family) TypeName() string { return Prefix + f.Name }

// Attribute finds an attribute by its Terraform name. It returns nil when there is none.
func (f *Family) Attribute(name string) *Attribute {
	for i := range f.Attributes {
		if f.Attributes[i].Name == name {
			return &f.Attributes[i]
		}
	}
	return nil
}

// Title is what people call an object: its name or, where it has none, the values that find it.
func (f *Family) Title(r Record) string {
	if name := r.Text("name"); name != "" {
		return strings.TrimSpace(name)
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

// SendableText is Sendable for one string; "" when that is unset or unknown.
func (f *Family) SendableText(r Record, name string) string {
	return f.Sendable(r, []string{name}).Text(name)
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
