package export

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/passwords"
)

// module turns a server's contents into files.
type module struct {
	contents
	root      *root
	fresh     map[*family.Family][]family.Record // the objects to write
	addresses map[objectKey]address
	byUUID    map[string]address
	referred  map[string]bool // the data sources that something written refers to, as TYPE.NAME
	progress  io.Writer

	resources, secrets int // how many resource and variable blocks were written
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
	existing        hcl.Traversal // set instead of the label for an object that the root already has
}

func (a address) traversal() hcl.Traversal {
	if a.existing != nil {
		return slices.Clone(a.existing)
	}
	if a.isData {
		return hcl.Traversal{hcl.TraverseRoot{Name: "data"}, hcl.TraverseAttr{Name: a.typeName}, hcl.TraverseAttr{Name: a.label}}
	}
	return hcl.Traversal{hcl.TraverseRoot{Name: a.typeName}, hcl.TraverseAttr{Name: a.label}}
}

func newModule(found contents, into *root, held inventory.Claims, progress io.Writer) *module {
	m := &module{
		contents: found, root: into, progress: progress, fresh: map[*family.Family][]family.Record{},
		addresses: map[objectKey]address{}, byUUID: map[string]address{}, referred: map[string]bool{},
	}
	lookedUp := map[*family.Family][]family.Record{}
	for _, f := range families.All {
		for _, row := range found.objects[f] {
			if at, isHeld := held.Find(f, row); !isHeld {
				m.fresh[f] = append(m.fresh[f], row)
			} else if at != nil {
				m.place(f, row, address{typeName: f.TypeName(), key: f.Key, existing: at})
			}
		}
		m.label(f, m.fresh[f], false)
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
	for i, label := range labels(f, rows, m.root.labelsOf(f.TypeName(), isData)) {
		m.place(f, rows[i], address{typeName: f.TypeName(), label: label, key: f.Key, isData: isData})
	}
}

func (m *module) place(f *family.Family, row family.Record, at address) {
	m.addresses[keyOf(f, row)] = at
	if id := row.Text(family.ID); family.IsUUID(id) {
		m.byUUID[id] = at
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
	if !found || target.typeName == from.typeName && target.label == from.label && !target.isData {
		return nil
	}
	if target.isData {
		m.referred[target.typeName+"."+target.label] = true
	}
	return append(target.traversal(), hcl.TraverseAttr{Name: holder})
}

func (m *module) files(endpoint, source string) []file {
	var files []file
	if !m.root.hasSettings {
		files = append(files, file{m.root.stems.claim(providerStem) + ".tf", m.providerFile(endpoint, source)})
	}
	for _, f := range families.All {
		if len(m.fresh[f]) == 0 {
			continue
		}
		var objects, lookups [][]byte
		for _, row := range m.fresh[f] {
			objects = append(objects, formatted(func(body *hclwrite.Body) { m.appendObject(body, f, row) }))
		}
		for _, l := range m.lookups[f] {
			if at := m.addresses[keyOf(l.source, l.object)]; m.referred[at.typeName+"."+at.label] {
				lookups = append(lookups, formatted(func(body *hclwrite.Body) { appendLookup(body, at, l) }))
			}
		}
		m.resources += len(objects)
		files = append(files, file{m.root.stems.claim(f.GroupName()) + ".tf", bytes.Join(slices.Concat(lookups, objects), []byte("\n"))})
	}
	return files
}

// formatted gives each object a document of its own, so that only one object's tokens are in memory at a time.
func formatted(write func(*hclwrite.Body)) []byte {
	document := hclwrite.NewEmptyFile()
	write(document.Body())
	return hclwrite.Format(document.Bytes())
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
	if !m.root.hasProvider {
		body.AppendNewline()
		comment(body, "Exported from "+endpoint) // a parsed URL, which holds no line break
		comment(body, "The endpoint, the credential and any CA certificate come from the SERVICERADAR_* environment variables.")
		body.AppendNewBlock("provider", []string{"serviceradar"})
	}
	return hclwrite.Format(document.Bytes())
}

func appendLookup(body *hclwrite.Body, at address, l lookup) {
	block := body.AppendNewBlock("data", []string{at.typeName, at.label}).Body()
	for _, name := range l.source.FindBy {
		block.SetAttributeRaw(name, tokens(ctyOf(l.object[name])))
	}
}

func (m *module) appendObject(body *hclwrite.Body, f *family.Family, row family.Record) {
	at := m.addresses[keyOf(f, row)]
	imported := body.AppendNewBlock("import", nil).Body()
	imported.SetAttributeTraversal("to", at.traversal())
	imported.SetAttributeValue("id", cty.StringVal(f.ImportID(row)))
	body.AppendNewline()

	if material := f.Material; material != nil && (!material.Embedded() || row.Text(material.Marker) != "{}") {
		comment(body, "The material stays on the server. To rotate it from here, set "+material.WriteOnly())
		comment(body, "from an ephemeral value and add "+material.Version()+" = 1; raise that for each later rotation.")
	}
	if remark := m.remarks[keyOf(f, row)]; remark != "" {
		comment(body, remark)
		_, _ = fmt.Fprintf(m.progress, "%s.%s: %s\n", at.typeName, at.label, remark)
	}
	resource := body.AppendNewBlock("resource", []string{at.typeName, at.label}).Body()
	w := resourceWriter{module: m, at: at, passwords: passwords.Find(f, row)}
	w.appendArguments(resource, f, row)
	if len(w.ignored) > 0 {
		resource.AppendNewline()
		comment(resource, "The server holds no valid value for these, so those above are placeholders.")
		comment(resource, "Put in real ones and drop this block to repair the object.")
		resource.AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", hclwrite.TokensForTuple(w.ignored))
	}
	w.appendVariables(body)
}
