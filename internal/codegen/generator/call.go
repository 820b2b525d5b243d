package generator

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// callModel is one operation of a family, as Go that calls the generated client.
type callModel struct {
	Role        string
	Permission  string
	ReadOnly    bool
	RateLimited bool
	Status      int
	Members     []string
	Statements  []string
	Invocation  string

	takesCursor bool
}

func (c *callModel) add(format string, args ...any) {
	c.Statements = append(c.Statements, fmt.Sprintf(format, args...))
}

func (b *builder) call(f *familyModel, role string, r route, body payload) *callModel {
	status, answer := r.success()
	c := &callModel{
		Role:        role,
		Permission:  r.Permission(),
		ReadOnly:    r.readOnly(),
		RateLimited: r.Responses.Status(http.StatusTooManyRequests) != nil,
		Status:      status,
	}
	if answer != nil && role == "Delete" {
		// No object is decoded from a delete's answer, so nothing else would tell it from a proxy's.
		c.Members = answer.Value.Required
	}
	b.checkMethod(f, role, r)
	b.checkPathParameters(f, role, r)
	method := r.Method()
	arguments := []string{"ctx"}
	if len(r.parametersIn(openapi3.ParameterInPath)) > 0 {
		arguments = append(arguments, "call.ID")
	}
	others := r.parametersIn(openapi3.ParameterInQuery, openapi3.ParameterInHeader, openapi3.ParameterInCookie)
	if len(others) > 0 {
		arguments = append(arguments, "&params")
		c.add("var params api.%sParams", method)
		for _, parameter := range others {
			if !slices.Contains(f.OmitFilters, parameter.Name) && !shapesAnswer(parameter) {
				b.parameter(f, c, r, parameter)
			}
		}
	}
	if body.fields != nil {
		c.add("body := %s", literal(b.body(f, c, body)))
		method += "WithBody"
		arguments = append(arguments, fmt.Sprintf("%q", r.bodyMediaType()), fmt.Sprintf("body.Encode(%s, call)", f.Tree().Variable))
	}
	if role == "List" && c.takesCursor != f.Paged {
		b.fail(r.OperationID, "a next_cursor in the answer goes together with an `after` or `cursor` in the request")
	}
	c.Invocation = fmt.Sprintf("client.%s(%s)", method, strings.Join(arguments, ", "))
	return c
}

func (b *builder) checkMethod(f *familyModel, role string, r route) {
	reads := role == "List" || role == "Read"
	switch {
	case reads && !r.readOnly():
		b.fail(r.OperationID, "must be a GET, or a POST with `x-read-only: true`")
	case !reads && r.readOnly():
		b.fail(r.OperationID, "only reads, and so cannot be the family's %s", lowerFirst(role))
	case role == "Update" && r.Verb != http.MethodPatch && !f.PutMerges:
		b.fail(r.OperationID, "an update sends only what changed; set `put_merges` in generator_config.yml if this %s keeps the rest", r.Verb)
	case role == "Update" && r.Verb == http.MethodPatch && f.PutMerges:
		b.fail(r.OperationID, "is a PATCH, so `put_merges` has no effect")
	}
}

// shapesAnswer reports one of JSON:API's optional parameters for what an answer holds, which the provider never sends.
func shapesAnswer(p *openapi3.Parameter) bool {
	return p.In == openapi3.ParameterInQuery && !p.Required && slices.Contains([]string{"include", "fields", "sort", "page"}, p.Name)
}

var headerInputs = map[string]string{"If-Match": "IfMatch", "Idempotency-Key": "IdempotencyKey"}

func (b *builder) parameter(f *familyModel, c *callModel, r route, p *openapi3.Parameter) {
	place := r.OperationID + "." + p.Name
	target := "params." + goName(p.Name)
	var input string
	var filter *attributeModel
	switch {
	case p.Schema == nil || p.Schema.Value.Nullable:
		b.fail(place, "cannot map a parameter that is nullable or has no schema")
	case p.In == openapi3.ParameterInHeader && headerInputs[p.Name] != "":
		input = headerInputs[p.Name]
	case p.In == openapi3.ParameterInQuery && c.Role == "List":
		input, filter = b.listInput(f, c, p.Name, &field{schema: p.Schema.Value, place: place, required: p.Required})
	default:
		b.fail(place, "cannot map a parameter that is not a list's filter on a plain field; name it under `omit_filters`")
	}
	switch {
	case input != "" && p.Required:
		c.add("%s = call.%s", target, input)
	case input != "":
		c.add("%s = ifSet(call.%s)", target, input)
	case filter != nil && filter.Shape == textShape:
		c.add("setText(&%s, call.Values, %q)", target, filter.Name)
	case filter != nil:
		c.add("%s = family.Get[types.%[2]s](call.Values, %q).Value%[2]sPointer()", target, typeName(filter.Type), filter.Name)
	}
}

// listInput maps a list's query parameter or body field to a member of family.Call, or to the attribute that it filters by.
func (b *builder) listInput(f *familyModel, c *callModel, name string, in *field) (input string, filter *attributeModel) {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "filter["), "]")
	a := f.attributeOfField(name)
	switch {
	case name == "limit" && in.schema.Max == nil && f.ListLimit > 0:
		f.ListCap = f.ListLimit
		return "Limit", nil
	case name == "limit" && (in.schema.Max == nil || f.ListLimit > 0):
		b.fail(in.place, "needs a maximum or else `list_limit` in generator_config.yml, or a short list could not be told from a whole one")
	case name == "limit":
		f.ListCap = int64(*in.schema.Max)
		return "Limit", nil
	case in.required:
		b.fail(in.place, "cannot map a list that requires anything but a limit")
	case name == "after" || name == "cursor":
		c.takesCursor = true
		return "After", nil
	case a == nil || !a.Shape.plain() || a.Shape != shapeOf(in.schema):
		b.fail(in.place, "cannot map a parameter that is not a list's filter on a plain field; name it under `omit_filters`")
	default:
		f.Filters = append(f.Filters, a.Name)
		return "", a
	}
	return "", nil
}

func (b *builder) body(f *familyModel, c *callModel, in payload) family.Body {
	body := family.Body{InData: in.inData, ResourceType: in.resourceType, WithID: in.id != nil && c.Role != "Create"}
	for _, name := range in.fields.memberNames() {
		member := in.fields.member(name)
		a := f.attributeOfField(name)
		switch {
		case c.Role == "List":
			input, filter := b.listInput(f, c, name, member)
			switch {
			case input == "Limit":
				body.Limit = name
			case input == "After":
				body.After = name
			case filter != nil:
				body.Names = append(body.Names, filter.Name)
			}
		case f.materialField != nil && name == f.Material.Name && (c.Role == "Create" || c.Role == "Rotate"):
			body.Material = name
		case c.Role == "Create" && slices.ContainsFunc(f.FirstSecrets, func(s family.FirstSecret) bool { return s.Field == name }):
			body.Secrets = append(body.Secrets, name)
		case c.Role != "Create" && c.Role != "Update":
			b.fail(member.place, "cannot map a field in the body of the family's %s", lowerFirst(c.Role))
		case c.Role == "Update" && member.required:
			b.fail(member.place, "cannot map a field that an update requires, since an update sends only what changed")
		case a != nil && a.Mode != family.Computed && (c.Role == "Create" || !a.Replaces):
			body.Names = append(body.Names, a.Name)
		}
	}
	return body
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }
