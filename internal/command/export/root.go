package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
)

// root is what the configuration in a folder already has.
type root struct {
	stems     *names            // file names without their extension: OpenTofu ignores x.tf beside x.tofu
	variables *names            // declared input variables
	labels    map[string]*names // by resource type, with "data." before that of a data source
	resources map[string]bool   // each resource block, as TYPE.NAME
	imports   []importBlock

	hasSettings      bool // there is a terraform block
	hasProvider      bool // there is a provider block for this provider
	requiresProvider bool // required_providers names this provider
}

// importBlock is an import of one of this provider's resources.
type importBlock struct {
	typeName, label string
	to              hcl.Traversal // nil where it is computed
	inModule        bool
	id              string // empty where it is computed
	at              hcl.Range
}

var (
	configurationFile = regexp.MustCompile(`^([^.].*?)\.(?:tf|tofu)(\.json)?$`)
	resourceAddress   = regexp.MustCompile(`(serviceradar_\w+)\.([\pL\pN_-]+)(?:\[.*\])?"?$`)

	rootSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "provider", LabelNames: []string{"name"}},
		{Type: "check", LabelNames: []string{"name"}},
		{Type: "terraform"},
		{Type: "required_providers"},
		{Type: "import"},
		{Type: "moved"},
		{Type: "removed"},
	}}
	// argumentSchema has what is read of import, moved, removed and required_providers blocks.
	argumentSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{
		{Name: "to"}, {Name: "from"}, {Name: "id"}, {Name: "identity"}, {Name: "serviceradar"},
	}}
)

func emptyRoot() *root {
	return &root{stems: newNames(), variables: newNames(), labels: map[string]*names{}, resources: map[string]bool{}}
}

func (r *root) labelsOf(typeName string, isData bool) *names {
	if isData {
		typeName = "data." + typeName
	}
	if r.labels[typeName] == nil {
		r.labels[typeName] = newNames()
	}
	return r.labels[typeName]
}

func readRoot(folder string) (*root, error) {
	r := emptyRoot()
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		parts := configurationFile.FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		stem, isJSON := parts[1], parts[2] != ""
		r.stems.taken[strings.ToLower(stem)] = true // some file systems ignore letter case
		if entry.IsDir() {
			continue
		}
		parse := hclparse.NewParser().ParseHCLFile
		if isJSON {
			parse = hclparse.NewParser().ParseJSONFile
		}
		document, problems := parse(filepath.Join(folder, entry.Name()))
		if !problems.HasErrors() {
			problems = r.add(document.Body, document.Bytes)
		}
		if problems.HasErrors() {
			return nil, fmt.Errorf("nothing was written, because the folder's configuration could not be read: %w", problems)
		}
	}
	return r, nil
}

// add notes what the blocks of one body declare.
func (r *root) add(body hcl.Body, source []byte) hcl.Diagnostics {
	content, _, problems := body.PartialContent(rootSchema)
	for _, block := range content.Blocks {
		switch block.Type {
		case "resource":
			r.resources[block.Labels[0]+"."+block.Labels[1]] = true
			r.labelsOf(block.Labels[0], false).taken[block.Labels[1]] = true
		case "data":
			r.labelsOf(block.Labels[0], true).taken[block.Labels[1]] = true
		case "variable":
			r.variables.taken[block.Labels[0]] = true
		case "provider":
			if block.Labels[0] == "serviceradar" {
				r.hasProvider = true
			}
		case "terraform":
			r.hasSettings = true
			problems = problems.Extend(r.add(block.Body, source)) // for its required_providers
		case "check":
			problems = problems.Extend(r.add(block.Body, source)) // for its data source
		default:
			inner, _, more := block.Body.PartialContent(argumentSchema)
			problems = problems.Extend(more)
			if inner.Attributes["serviceradar"] != nil {
				r.requiresProvider = true
			}
			r.addTargets(block, inner.Attributes, source)
		}
	}
	return problems
}

// addTargets takes the addresses that an import, moved or removed block names.
func (r *root) addTargets(block *hcl.Block, arguments hcl.Attributes, source []byte) {
	for _, name := range []string{"to", "from"} {
		if arguments[name] == nil {
			continue
		}
		// The text is searched because an address with each.key in it is no traversal.
		text := string(arguments[name].Expr.Range().SliceBytes(source))
		parts := resourceAddress.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		typeName, label := parts[1], parts[2]
		inModule := strings.HasPrefix(strings.TrimPrefix(text, `"`), "module.")
		if !inModule {
			r.labelsOf(typeName, false).taken[label] = true
		}
		if block.Type == "import" {
			to, _ := hcl.AbsTraversalForExpr(arguments[name].Expr)
			r.imports = append(r.imports, importBlock{
				typeName: typeName,
				label:    label,
				to:       to,
				inModule: inModule,
				id:       literalID(arguments),
				at:       block.DefRange,
			})
		}
	}
}

// literalID reads an import's id, or the one attribute of its identity.
func literalID(arguments hcl.Attributes) string {
	for _, name := range []string{"id", "identity"} {
		if arguments[name] == nil {
			continue
		}
		value, problems := arguments[name].Expr.Value(&hcl.EvalContext{}) // without a context, JSON's "${x}" would be text
		if problems.HasErrors() || value.IsNull() {
			continue
		}
		if value.Type().IsObjectType() && value.LengthInt() == 1 {
			value = value.AsValueSlice()[0]
		}
		if value.Type() == cty.String && !value.IsNull() {
			return strings.TrimSpace(value.AsString())
		}
	}
	return ""
}
