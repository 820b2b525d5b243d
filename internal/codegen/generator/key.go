package generator

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// key finds the attribute that the read's path parameter stands for. A read without one is a singleton's.
func (b *builder) key(place string, f *familyModel, read route) {
	parameters := read.parametersIn(openapi3.ParameterInPath)
	if len(parameters) == 0 {
		if f.Key != "" {
			b.fail(place+".key", "%s has no path parameter", read.OperationID)
		}
		f.Key = ""
		return
	}
	p := parameters[0]
	if f.Key == "" {
		named := f.attributeOfField(p.Name)
		switch {
		case named != nil:
			f.Key = named.Name
		case strings.HasSuffix(p.Name, "_id"), p.Schema != nil && p.Schema.Value.Format == family.FormatUUID:
			f.Key = family.ID
		default:
			b.fail(read.OperationID+"."+p.Name, "cannot tell which attribute this path parameter is; set `key` in generator_config.yml")
			f.Key = family.ID
			return
		}
	}
	a := f.attribute(f.Key)
	switch {
	case a == nil || a.Shape != textShape:
		b.fail(place+".key", "there is no text attribute %q for the path parameter %s", f.Key, p.Name)
	case a.Mode == family.Cleared:
		b.fail(place+".key", "%q may be null; make it required or `server_filled`", f.Key)
	case a.Mode != family.Computed:
		a.Replaces = true        // an object under another key is another object, even where an update could move it
		a.Limits.NotBlank = true // state would keep a blank one, under which nothing can be read
	}
}

// checkPathParameters refuses a route that does not take exactly the family's key, where it acts on one object.
func (b *builder) checkPathParameters(f *familyModel, role string, r route) {
	parameters := r.parametersIn(openapi3.ParameterInPath)
	wanted := 1
	if f.Key == "" || role == "List" || role == "Create" {
		wanted = 0
	}
	if len(parameters) < wanted {
		b.fail(r.OperationID, "has no path parameter for the key %s", f.Key)
	}
	for i, p := range parameters {
		other := slices.ContainsFunc(f.Attributes, func(a *attributeModel) bool { return a.Field == p.Name && a.Name != f.Key })
		switch {
		case i >= wanted, other && p.Name != f.keyParameter:
			b.fail(r.OperationID+"."+p.Name, "cannot map a path parameter that is not the object's key")
		case p.Schema == nil || shapeOf(p.Schema.Value) != textShape || len(p.Schema.Value.Enum) > 0:
			b.fail(r.OperationID+"."+p.Name, "cannot map a path parameter that is not plain text")
		}
	}
}
