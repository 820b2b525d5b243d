package generator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// viewWriter declares the typed views of gen/views, one for each schema of an object.
type viewWriter struct {
	methods map[string]string // by type name, to tell a schema that is met again from a namesake
	source  strings.Builder
}

func viewSource(families []*familyModel, results []*viewModel) string {
	w := &viewWriter{methods: map[string]string{}}
	for _, f := range families {
		fields := fmt.Sprintf("slices.Concat(families.%s.Attributes, families.%[1]s.Local)", f.GoName())
		w.root(f.Name, fields, slices.Concat(f.Attributes, f.Local()))
	}
	for _, v := range results {
		w.root(v.Schema, "families."+v.Tree().Variable, v.Attributes)
	}
	return w.source.String()
}

func (w *viewWriter) root(schema, fields string, members []*attributeModel) {
	name := identifier(schema)
	variable := "root" + name
	methods := strings.ReplaceAll(w.members(name, variable, members), receiver, name)
	w.methods[name] = methods
	fmt.Fprintf(&w.source, `
// %[1]s is the view of a whole object.
type %[1]s struct{ family.Object }

var %[2]s = &family.Attribute{Fields: %[3]s}

// %[1]sOf views a record, which may be nil.
func %[1]sOf(r family.Record) %[1]s { return %[1]s{family.RootView(%[2]s, r)} }
%[4]s`, name, variable, fields, methods)
}

// receiver stands for a type's name until that is chosen.
const receiver = "\x00"

// members declares a getter and a setter for each member of an object, whose attribute is the Go expression source.
func (w *viewWriter) members(owner, source string, members []*attributeModel) string {
	var methods strings.Builder
	for i, a := range members {
		name := identifier(a.Name)
		if slices.Contains(viewMethods, name) {
			name += "Member"
		}
		goType, as := w.view(a, owner, owner+name, fmt.Sprintf("%s.Fields[%d]", source, i))
		parameter, set := setter(a, goType, i)
		fmt.Fprintf(&methods, `
// %[2]s views %[3]s.
func (v %[1]s) %[2]s() %[4]s { return %[5]s(family.Member(v.Object, %[6]d)) }

// Set%[2]s sets %[3]s.
func (v %[1]s) Set%[2]s(%[7]s) %[1]s { return %[1]s{%[8]s} }
`, receiver, name, a.Name, goType, as, i, parameter, set)
	}
	return methods.String()
}

// setter returns the parameter of a member's setter, and the expression that sets the member.
func setter(a *attributeModel, goType string, index int) (parameter, expression string) {
	switch {
	case a.Shape.hasMembers():
		return "value " + goType, fmt.Sprintf("family.WithMember(v.Object, %d, value.Raw())", index)
	case a.Shape == arrayShape && a.Item.Shape.hasMembers():
		element := strings.TrimSuffix(strings.TrimPrefix(goType, "family.List["), "]")
		return "elements ..." + element, fmt.Sprintf("family.WithElements(v.Object, %d, elements)", index)
	}
	expression = fmt.Sprintf("family.WithMember(v.Object, %d, value)", index)
	if a.Item != nil {
		return "value attr.Value", expression
	}
	return "value types." + typeName(a.Type), expression
}

// viewMethods are what every view of an object has already.
var viewMethods = strings.Fields("Object View Attribute At IsNull IsUnknown IsKnown IsFullyKnown IsWithin Sent Walk Record Raw")

var scalarViews = map[shape]string{
	textShape:    "Text",
	jsonShape:    "Text",
	openShape:    "Text",
	integerShape: "Int",
	numberShape:  "Float",
	booleanShape: "Bool",
}

// view returns a value's Go type, and the function that makes one from a family.View.
func (w *viewWriter) view(a *attributeModel, owner, byPlace, source string) (goType, as string) {
	if a.Item != nil {
		kind := "List"
		if a.Shape == mapShape {
			kind = "Map"
		}
		goType, as = w.view(a.Item, owner, byPlace, source+".Element")
		return fmt.Sprintf("family.%s[%s]", kind, goType), fmt.Sprintf("family.As%s(%s)", kind, as)
	}
	if !a.Shape.hasMembers() {
		return "family." + scalarViews[a.Shape], "family.As" + scalarViews[a.Shape]
	}
	name := byPlace
	if a.Component != "" {
		name = identifier(a.Component)
	}
	methods := w.members(name, source, a.Members)
	for w.methods[name] != "" && w.methods[name] != methods {
		name = owner + name
	}
	if _, declared := w.methods[name]; !declared {
		w.methods[name] = methods
		if !strings.HasSuffix(source, ".Element") {
			source = "&" + source
		}
		fmt.Fprintf(&w.source, `
// %[1]s is the view of a nested object.
type %[1]s struct{ family.Object }

func as%[1]s(v family.View) %[1]s { return %[1]s{family.AsObject(v)} }

// New%[1]s returns one with no member set.
func New%[1]s() %[1]s { return %[1]s{family.NewObject(%[2]s)} }
%[3]s`, name, source, strings.ReplaceAll(methods, receiver, name))
	}
	return name, "as" + name
}

var (
	word        = regexp.MustCompile(`[A-Z][a-z0-9]*`)
	initialisms = strings.Fields("API AWX CA DNS HTTP ID JSON OCSF PEM SNI SRQL TCP TLS UI UID URL")
)

// identifier is goName with Go's initialisms.
func identifier(name string) string {
	return word.ReplaceAllStringFunc(goName(name), func(each string) string {
		if upper := strings.ToUpper(each); slices.Contains(initialisms, upper) {
			return upper
		}
		return strings.Replace(each, "Ids", "IDs", 1)
	})
}
