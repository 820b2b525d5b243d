package export

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/hclpath"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/passwords"
)

// module turns a server's contents into files.
type module struct {
	contents
	root      *root
	toWrite   map[*family.Family][]family.Record // the objects that no state or import block claims
	addresses map[objectKey]address
	byUUID    map[string]address
	referred  map[string]bool // the data sources that something written refers to, as TYPE.NAME
	progress  io.Writer

	resourceCount, variableCount int // how many resource and variable blocks were written
}

// objectKey identifies an object across families, two of which can have the same slug.
type objectKey struct{ family, key string }

// keyOf identifies an object by its key or, if only a data source finds it, by its ID.
func keyOf(f *family.Family, row family.Record) objectKey {
	return objectKey{f.Name, cmp.Or(f.KeyOf(row), row.Text(family.ID))}
}

// address is where an object stands in the configuration.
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

// newModule gives every object its address, so that any can refer to any other.
func newModule(found contents, into *root, claims inventory.Claims, progress io.Writer) *module {
	m := &module{
		contents:  found,
		root:      into,
		toWrite:   map[*family.Family][]family.Record{},
		addresses: map[objectKey]address{},
		byUUID:    map[string]address{},
		referred:  map[string]bool{},
		progress:  progress,
	}
	lookedUp := map[*family.Family][]family.Record{}
	for _, f := range families.All {
		for _, row := range found.objects[f] {
			at, claimed := claims.Find(f, row)
			if !claimed {
				m.toWrite[f] = append(m.toWrite[f], row)
			} else if at != nil {
				m.setAddress(f, row, address{typeName: f.TypeName(), key: f.Key, existing: at})
			}
		}
		m.assignLabels(f, m.toWrite[f], false)
		for _, l := range found.lookups[f] {
			lookedUp[l.source] = append(lookedUp[l.source], l.object)
		}
	}
	for source, objects := range lookedUp {
		m.assignLabels(source, objects, true)
	}
	return m
}

func (m *module) assignLabels(f *family.Family, rows []family.Record, isData bool) {
	for i, label := range labels(f, rows, m.root.labelsOf(f.TypeName(), isData)) {
		m.setAddress(f, rows[i], address{typeName: f.TypeName(), label: label, key: f.Key, isData: isData})
	}
}

func (m *module) setAddress(f *family.Family, row family.Record, at address) {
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
	isItself := !target.isData && target.typeName == from.typeName && target.label == from.label
	if !found || isItself {
		return nil
	}
	if target.isData {
		m.referred[target.typeName+"."+target.label] = true
	}
	return hclpath.Member(target.traversal(), holder)
}

// files returns a file for each family that has objects to write and, for a root without one, the provider's file.
func (m *module) files(endpoint, source string) []file {
	var files []file
	if !m.root.hasSettings {
		files = append(files, file{name: m.root.stems.claim(providerStem) + ".tf", content: m.providerFile(endpoint, source)})
	}
	for _, f := range families.All {
		if len(m.toWrite[f]) > 0 {
			files = append(files, file{name: m.root.stems.claim(f.GroupName()) + ".tf", content: m.familyFile(f)})
		}
	}
	return files
}

// familyFile has the data sources that a family's objects refer to, and then the objects.
func (m *module) familyFile(f *family.Family) []byte {
	// The objects are written first, since that shows which data sources they refer to.
	var objects [][]byte
	for _, row := range m.toWrite[f] {
		objects = append(objects, formatted(func(body *hclwrite.Body) { m.appendObject(body, f, row) }))
	}
	m.resourceCount += len(objects)
	var lookups [][]byte
	for _, l := range m.lookups[f] {
		at := m.addresses[keyOf(l.source, l.object)]
		if m.referred[at.typeName+"."+at.label] {
			lookups = append(lookups, formatted(func(body *hclwrite.Body) { appendLookup(body, at, l) }))
		}
	}
	return bytes.Join(slices.Concat(lookups, objects), []byte("\n"))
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

// appendObject writes an object's import block, its resource block, and the variables for its passwords.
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
	if text := m.comments[keyOf(f, row)]; text != "" {
		comment(body, text)
		say(m.progress, "%s.%s: %s\n", at.typeName, at.label, text)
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
