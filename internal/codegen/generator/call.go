package generator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// callModel is one operation of a family, as Go that calls the generated client.
type callModel struct {
	Role       string
	Permission string
	Status     int
	Members    []string
	Statements []string
	Invocation string
}

func (b *builder) call(f *familyModel, role string, r route) *callModel {
	status, answer := r.success()
	c := &callModel{Role: role, Permission: r.Permission(), Status: status}
	if answer != nil && role == "Delete" {
		// No object is decoded from this answer, so nothing else would tell it from a proxy's.
		c.Members = answer.Value.Required
	}
	method, arguments := r.Method(), []string{"ctx"}
	if strings.Contains(r.Path, "{id}") {
		arguments = append(arguments, "call.ID")
	}
	if len(r.Parameters) > 0 {
		arguments = append(arguments, "&params")
		c.add("var params api.%sParams", method)
		for _, parameter := range r.Parameters {
			b.parameter(f, c, r, parameter.Value)
		}
	}
	if r.body() != nil {
		arguments = append(arguments, "body")
		b.body(f, c, r)
	}
	if r.takesJSONAPI() {
		method += "WithApplicationVndAPIPlusJSONBody"
	}
	c.Invocation = fmt.Sprintf("client.%s(%s)", method, strings.Join(arguments, ", "))
	return c
}

func (c *callModel) add(format string, args ...any) {
	c.Statements = append(c.Statements, fmt.Sprintf(format, args...))
}

func (c *callModel) addIfSet(f *familyModel, a *attributeModel, statement string) {
	if model := fmt.Sprintf("model := %sModel(call.Values)", lowerFirst(f.GoName())); !slices.Contains(c.Statements, model) {
		c.add("%s", model)
	}
	c.add("if call.Values.Has(%q) {\n%s\n}", a.Name, statement)
}

var callInputs = map[string]string{"If-Match": "IfMatch", "Idempotency-Key": "IdempotencyKey", "limit": "Limit", "after": "After"}

func (b *builder) parameter(f *familyModel, c *callModel, r route, p *openapi3.Parameter) {
	target := "params." + goName(p.Name)
	if input, ok := callInputs[p.Name]; ok {
		if p.Required {
			c.add("%s = call.%s", target, input)
		} else {
			c.add("%s = convert.IfSet(call.%s)", target, input)
		}
		if p.Name == "limit" && p.Schema.Value.Max != nil {
			f.ListCap = int64(*p.Schema.Value.Max)
		} else if p.Name == "limit" {
			b.fail(r.OperationID+".limit", "needs a maximum, or a short list could not be told from a whole one")
		}
		return
	}
	name := strings.TrimSuffix(strings.TrimPrefix(p.Name, "filter["), "]")
	i := slices.IndexFunc(f.Attributes, func(a *attributeModel) bool { return a.Field == name })
	if i < 0 || c.Role != "List" || p.In != openapi3.ParameterInQuery || f.Attributes[i].Kind.Convert == "" {
		b.fail(r.OperationID+"."+p.Name, "cannot map a parameter that is not a list's filter on a plain field")
		return
	}
	a := f.Attributes[i]
	f.Filters = append(f.Filters, a.Name)
	c.addIfSet(f, a, a.Kind.to(&field{schema: p.Schema.Value, goPath: target, required: p.Required}, "model."+a.GoName()))
}

func (b *builder) body(f *familyModel, c *callModel, r route) {
	c.add("var body api.%s", goName(componentName(r.body())))
	if r.takesJSONAPI() {
		c.add("body.Data.Type = %q", f.JSONAPIType)
		if c.Role == "Update" {
			c.add("body.Data.Id = call.ID")
		}
	}
	for _, a := range f.Attributes {
		if statement := map[string]string{"Create": a.ToCreate, "Update": a.ToUpdate}[c.Role]; statement != "" {
			c.addIfSet(f, a, statement)
		}
	}
	if f.materialField != nil && c.Role != "Update" {
		c.add("%s = &call.Material", f.materialField.goPath)
	}
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }
