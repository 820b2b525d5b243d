package export

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// module turns an inventory into files.
type module struct {
	inventory
	addresses map[string]address // by ID
	progress  io.Writer
}

type address struct {
	typeName, label string
	isData          bool
}

func (a address) traversal() hcl.Traversal {
	if a.isData {
		return hcl.Traversal{hcl.TraverseRoot{Name: "data"}, hcl.TraverseAttr{Name: a.typeName}, hcl.TraverseAttr{Name: a.label}}
	}
	return hcl.Traversal{hcl.TraverseRoot{Name: a.typeName}, hcl.TraverseAttr{Name: a.label}}
}

func newModule(found inventory, progress io.Writer) *module {
	m := &module{inventory: found, addresses: map[string]address{}, progress: progress}
	lookedUp := map[*family.Family][]family.Record{}
	for _, f := range families.All {
		m.label(f, found.objects[f], false)
		for _, l := range found.lookups[f] {
			lookedUp[l.source] = append(lookedUp[l.source], l.object)
		}
	}
	for source, objects := range lookedUp {
		m.label(source, objects, true)
	}
	return m
}

func (m *module) label(f *family.Family, rows []family.Record, isData bool) {
	natural, used := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		natural[f.Label(row)] = true
	}
	for _, row := range rows {
		base := f.Label(row)
		label := base
		// A numbered label must not take the one that another object's own name gives it.
		for n := 2; used[label] || label != base && natural[label]; n++ {
			label = fmt.Sprintf("%s_%d", base, n)
		}
		used[label] = true
		m.addresses[row.Text(family.ID)] = address{f.TypeName(), label, isData}
	}
}

func (m *module) files(endpoint, source string) []file {
	files := []file{{providerFile, m.providerFile(endpoint, source)}}
	for _, f := range families.All {
		if len(m.objects[f]) == 0 {
			continue
		}
		document := hclwrite.NewEmptyFile()
		for _, l := range m.lookups[f] {
			m.appendLookup(document.Body(), l)
		}
		for i, row := range m.objects[f] {
			if i > 0 {
				document.Body().AppendNewline()
			}
			m.appendObject(document.Body(), f, row)
		}
		files = append(files, file{f.Plural + ".tf", hclwrite.Format(document.Bytes())})
	}
	return files
}

func (m *module) providerFile(endpoint, source string) []byte {
	document := hclwrite.NewEmptyFile()
	body := document.Body()
	if len(m.omitted) > 0 {
		comment(body, "This export leaves out:")
		for _, line := range m.omitted {
			comment(body, "  "+line)
		}
		body.AppendNewline()
	}
	settings := body.AppendNewBlock("terraform", nil).Body()
	settings.SetAttributeValue("required_version", cty.StringVal(">= 1.11"))
	settings.AppendNewline()
	settings.AppendNewBlock("required_providers", nil).Body().
		SetAttributeValue("serviceradar", cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(source)}))
	body.AppendNewline()
	comment(body, "The credential, and any CA certificate, come from the SERVICERADAR_* environment variables.")
	body.AppendNewBlock("provider", []string{"serviceradar"}).Body().SetAttributeValue("endpoint", cty.StringVal(endpoint))
	return hclwrite.Format(document.Bytes())
}

func (m *module) appendLookup(body *hclwrite.Body, l lookup) {
	at := m.addresses[l.object.Text(family.ID)]
	block := body.AppendNewBlock("data", []string{at.typeName, at.label}).Body()
	for _, name := range l.source.FindBy {
		block.SetAttributeRaw(name, tokens(ctyOf(l.object[name])))
	}
	body.AppendNewline()
}

func (m *module) appendObject(body *hclwrite.Body, f *family.Family, row family.Record) {
	at := m.addresses[row.Text(family.ID)]
	imported := body.AppendNewBlock("import", nil).Body()
	imported.SetAttributeTraversal("to", at.traversal())
	imported.SetAttributeValue("id", cty.StringVal(row.Text(family.ID)))
	body.AppendNewline()

	if material := f.Material; material != nil && (!material.Embedded() || row.Text(material.Marker) != "{}") {
		comment(body, "The material stays on the server. To rotate it from here, set "+material.WriteOnly())
		comment(body, "from an ephemeral value and add "+material.Version()+" = 1; raise that for each later rotation.")
	}
	resource := body.AppendNewBlock("resource", []string{at.typeName, at.label}).Body()
	var ignored []hclwrite.Tokens
	for _, a := range arguments(f) {
		if placeholder := placeholderFor(f, a, row); placeholder != nil {
			resource.SetAttributeRaw(a.Name, placeholder)
			ignored = append(ignored, hclwrite.TokensForIdentifier(a.Name))
		} else {
			m.appendArgument(resource, at, a, row)
		}
	}
	if len(ignored) > 0 {
		resource.AppendNewline()
		comment(resource, "The server holds no valid value for these, so those above are placeholders.")
		comment(resource, "Put in real ones and drop this block to repair the object.")
		resource.AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", hclwrite.TokensForTuple(ignored))
	}
}

// arguments come in the order that a person would write: what names the object, what it needs, and the rest.
func arguments(f *family.Family) []*family.Attribute {
	var ordered []*family.Attribute
	for _, name := range f.Writable() {
		ordered = append(ordered, f.Attribute(name))
	}
	rank := func(a *family.Attribute) int {
		switch i := slices.Index(f.FindBy, a.Name); {
		case i >= 0:
			return i - len(f.FindBy)
		case a.Mode == family.Required:
			return 0
		case a.IsJSON():
			return 2
		}
		return 1
	}
	slices.SortStableFunc(ordered, func(x, y *family.Attribute) int { return cmp.Compare(rank(x), rank(y)) })
	return ordered
}

func (m *module) appendArgument(body *hclwrite.Body, at address, a *family.Attribute, row family.Record) {
	value := row[a.Name]
	blank := family.Null(a.Canonical(value))
	switch target, referenced := m.addresses[row.Text(a.Name)]; {
	case a.Unreported && blank:
		comment(body, "This older object does not report its "+a.Name+".")
		body.SetAttributeValue(a.Name, cty.StringVal(""))
	case a.Mode == family.Defaulted && blank:
		_, _ = fmt.Fprintf(m.progress, "%s.%s: %s is null on the server, which no configuration can say. The first plan sets it to %s.\n", at.typeName, at.label, a.Name, a.Default)
	case blank || a.Mode != family.Required && a.Same(value, a.Default):
	case referenced && a.Limits.Format == family.FormatUUID:
		body.SetAttributeTraversal(a.Name, append(target.traversal(), hcl.TraverseAttr{Name: family.ID}))
	default:
		body.SetAttributeRaw(a.Name, expression(a, value))
	}
}
