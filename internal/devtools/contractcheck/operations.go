package contractcheck

import (
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// operations holds a published document's operations by routeKey. Each has its path's parameters as its own.
type operations map[string]route

var pathParameter = regexp.MustCompile(`\{[^}]*\}`)

// routeKey leaves out what two documents may spell differently: the v2 prefix, and the names of path parameters.
func routeKey(r route) string {
	return pathParameter.ReplaceAllString(strings.TrimPrefix(r.path, v2Prefix), "{}") + " " + r.method
}

func (o operations) has(r route) bool { return o[routeKey(r)].Operation != nil }

// readOperations does not validate: a flaw in a part that the provider does not use is no concern of this check.
func readOperations(text []byte) (operations, error) {
	document, err := openapi.Read(text)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(document.OpenAPI, "3.") || document.Paths.Len() == 0 {
		return nil, errors.New("it needs the keys openapi and paths")
	}
	all := operations{}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			operation.Parameters = parametersOf(item, operation)
			r := route{Operation: operation, method: method, path: path}
			all[routeKey(r)] = r
		}
	}
	return all, nil
}

// parametersOf returns an operation's parameters, and those of its path that it does not override.
func parametersOf(item *openapi3.PathItem, operation *openapi3.Operation) openapi3.Parameters {
	parameters := slices.Clone(operation.Parameters)
	for _, shared := range item.Parameters {
		if findParameter(parameters, shared.Value) == nil {
			parameters = append(parameters, shared)
		}
	}
	return parameters
}

func findParameter(parameters openapi3.Parameters, like *openapi3.Parameter) *openapi3.Parameter {
	for _, reference := range parameters {
		if reference.Value.In == like.In && strings.EqualFold(reference.Value.Name, like.Name) {
			return reference.Value
		}
	}
	return nil
}

// compareDocument looks in a document for the routes that belong in it, and lists those that the contract lacks.
func (k *checker) compareDocument(name string, expected []route, theirs operations) {
	found := 0
	for _, ours := range expected {
		k.covered[ours.String()] = true
		switch {
		case theirs.has(ours):
			found++
			k.compareOperation(ours, theirs[routeKey(ours)].Operation)
		case ours.published || ours.isV2() && k.report.Offline:
			// Upstream's v2 document has every v2 route, but a server may be older than some of them.
			k.report.add(Mismatch, ours.String(), "the route is missing from the published document")
		default:
			k.report.add(Undocumented, ours.path, "%s", ours.method)
		}
	}
	k.report.add(Checked, name, "%d of the contract's operations", found)
	k.listUnmapped(theirs, slices.ContainsFunc(expected, route.isV2))
}

func (k *checker) listUnmapped(theirs operations, isV2 bool) {
	unmapped := maps.Clone(theirs)
	collections := map[string]bool{}
	for _, ours := range k.routes() {
		delete(unmapped, routeKey(ours))
		collections[collectionOf(ours.path)] = true
	}
	for _, key := range slices.Sorted(maps.Keys(unmapped)) {
		path := unmapped[key].path
		if isV2 && !strings.HasPrefix(path, "/api/") {
			path = v2Prefix + path
		}
		kind := UnmappedElsewhere
		if collections[collectionOf(path)] {
			kind = Unmapped
		}
		k.report.add(kind, k.shownPath(path), "%s", unmapped[key].method)
	}
}

// collectionOf cuts a path down to the likes of /api/admin/users.
func collectionOf(path string) string {
	path, _, _ = strings.Cut(path, "/{")
	segments := strings.Split(path, "/")
	return strings.Join(segments[:min(len(segments), 4)], "/")
}

func (k *checker) compareOperation(ours route, theirs *openapi3.Operation) {
	place := ours.String()
	k.compareDeprecation(place, ours.Deprecated, theirs.Deprecated)
	k.compareParameters(ours, theirs.Parameters)
	if answer := successSchema(theirs); !isUntyped(answer) {
		k.compareSchemas(place, successSchema(ours.Operation), answer, inAnswer)
	}
	if ours.RequestBody == nil && theirs.RequestBody != nil && theirs.RequestBody.Value.Required {
		k.report.add(Mismatch, place, "the published document requires a body")
	}
	body := inRequest
	if ours.method == http.MethodPost {
		body = inCreate
	}
	k.compareSchemas(place, requestSchema(ours.Operation), requestSchema(theirs), body)
}

func (k *checker) compareParameters(ours route, published openapi3.Parameters) {
	parameters := parametersOf(k.contract.Paths.Value(ours.path), ours.Operation)
	for _, reference := range published {
		theirs := reference.Value
		if theirs.In == openapi3.ParameterInPath {
			continue
		}
		known := findParameter(parameters, theirs)
		if known == nil {
			if theirs.Required {
				k.report.add(Mismatch, ours.String(), "the published document requires the new parameter %s", k.shown(theirs.Name))
			}
			continue
		}
		place := ours.String() + " " + known.Name
		if theirs.Required && !known.Required {
			k.report.add(Mismatch, place, "the published document requires this %s parameter, which the contract has as optional", known.In)
		}
		k.compareDeprecation(place, known.Deprecated, theirs.Deprecated)
		k.compareSchemas(place, known.Schema, theirs.Schema, inRequest)
	}
}

func (k *checker) compareDeprecation(place string, ours, theirs bool) {
	if theirs && !ours {
		k.report.add(Mismatch, place, "the published document deprecates it, and the contract does not")
	}
}

// isUntyped recognises "any object", which the server publishes for an answer that it does not type, even an array.
func isUntyped(answer *openapi3.SchemaRef) bool {
	if answer == nil || answer.Value == nil {
		return true
	}
	schema := openapi.Merged(answer.Value)
	return schema.Type.Is(openapi3.TypeObject) && len(schema.Properties) == 0 && schema.AdditionalProperties.Schema == nil && schema.Discriminator == nil
}
