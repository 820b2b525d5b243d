package export

import (
	"cmp"
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// module turns an inventory into files.
type module struct {
	inventory
	addresses map[objectKey]address
	byUUID    map[string]address
	progress  io.Writer
	declared  map[string]bool // the names of the variables
}

// objectKey tells objects apart, which a slug alone does not.
type objectKey struct{ family, key string }

// keyOf falls back on the ID for what only a data source finds.
func keyOf(f *family.Family, row family.Record) objectKey {
	return objectKey{f.Name, cmp.Or(f.KeyOf(row), row.Text(family.ID))}
}

type address struct {
	typeName, label string
	key             string // the attribute that holds the key
	isData          bool
}

func (a address) traversal() hcl.Traversal {
	if a.isData {
		return hcl.Traversal{hcl.TraverseRoot{Name: "data"}, hcl.TraverseAttr{Name: a.typeName}, hcl.TraverseAttr{Name: a.label}}
	}
	return hcl.Traversal{hcl.TraverseRoot{Name: a.typeName}, hcl.TraverseAttr{Name: a.label}}
}

func newModule(found inventory, progress io.Writer) *module {
	m := &module{inventory: found, addresses: map[objectKey]address{}, byUUID: map[string]address{}, progress: progress, declared: map[string]bool{}}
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
		at := address{f.TypeName(), label, f.Key, isData}
		m.addresses[keyOf(f, row)] = at
		if id := row.Text(family.ID); family.IsUUID(id) {
			m.byUUID[id] = at
		}
	}
}

// referenceTo returns the attribute of another exported object that holds the text, or nil.
func (m *module) referenceTo(a *family.Attribute, text string, from address) hcl.Traversal {
	target, found := m.addresses[objectKey{a.References, text}]
	holder := target.key
	if !found && a.Limits.Format == family.FormatUUID {
		target, found = m.byUUID[text]
		holder = family.ID
	}
	if !found || target == from {
		return nil
	}
	return append(target.traversal(), hcl.TraverseAttr{Name: holder})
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
		files = append(files, file{f.GroupName() + ".tf", hclwrite.Format(document.Bytes())})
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
	at := m.addresses[keyOf(l.source, l.object)]
	block := body.AppendNewBlock("data", []string{at.typeName, at.label}).Body()
	for _, name := range l.source.FindBy {
		block.SetAttributeRaw(name, tokens(ctyOf(l.object[name])))
	}
	body.AppendNewline()
}

func importID(f *family.Family, row family.Record) string {
	if f.Key == "" {
		return f.Name
	}
	return f.KeyOf(row)
}

func (m *module) appendObject(body *hclwrite.Body, f *family.Family, row family.Record) {
	at := m.addresses[keyOf(f, row)]
	imported := body.AppendNewBlock("import", nil).Body()
	imported.SetAttributeTraversal("to", at.traversal())
	imported.SetAttributeValue("id", cty.StringVal(importID(f, row)))
	body.AppendNewline()

	if material := f.Material; material != nil && (!material.Embedded() || row.Text(material.Marker) != "{}") {
		comment(body, "The material stays on the server. To rotate it from here, set "+material.WriteOnly())
		comment(body, "from an ephemeral value and add "+material.Version()+" = 1; raise that for each later rotation.")
	}
	resource := body.AppendNewBlock("resource", []string{at.typeName, at.label}).Body()
	w := resourceWriter{module: m, at: at, credentials: hooks.Of(f).Credentials}
	w.appendArguments(resource, f, row)
	if len(w.ignored) > 0 {
		resource.AppendNewline()
		comment(resource, "The server holds no valid value for these, so those above are placeholders.")
		comment(resource, "Put in real ones and drop this block to repair the object.")
		resource.AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", hclwrite.TokensForTuple(w.ignored))
	}
	w.appendVariables(body)
}
