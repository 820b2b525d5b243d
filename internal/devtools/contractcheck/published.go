package contractcheck

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

const documentPath = "/api/docs/v1/admin/openapi.json"

// checkPublished looks for the contract's operations in the server's own OpenAPI document.
func (k *checker) checkPublished(ctx context.Context) error {
	answer, err := k.read(ctx, http.MethodGet, documentPath, client.Request{Public: true})
	if refusal := client.AsError(err); err != nil {
		if refusal.Status == 0 {
			return err
		}
		k.report.add(Unread, documentPath, "%s", statusOf(refusal))
		return nil
	}
	// Not validated: a flaw in a part that the provider does not use is no concern of this check.
	document, unreadable := openapi3.NewLoader().LoadFromData(answer.Body)
	if unreadable == nil && document.Paths.Len() > 0 {
		k.compareDocument(document)
	} else {
		k.report.add(Unread, documentPath, "the answer is not a self-contained OpenAPI document")
	}
	return nil
}

func (k *checker) compareDocument(document *openapi3.T) {
	found := 0
	for _, ours := range k.routes() {
		var theirs *openapi3.Operation
		item := document.Paths.Find(ours.path)
		if item != nil {
			theirs = item.GetOperation(ours.method)
		}
		if theirs == nil {
			if ours.published {
				k.report.add(Mismatch, ours.String(), "the route is missing from the published document")
			}
			continue
		}
		found++
		k.compareParameters(ours, slices.Concat(item.Parameters, theirs.Parameters))
		if answer := successSchema(theirs); !isUntyped(answer) {
			k.compareSchemas(ours.String(), successSchema(ours.Operation), answer, false)
		}
		k.compareSchemas(ours.String(), requestSchema(ours.Operation), requestSchema(theirs), true)
	}
	k.report.add(Checked, documentPath, "%d of the contract's operations", found)
}

func requestSchema(operation *openapi3.Operation) *openapi3.SchemaRef {
	if operation.RequestBody == nil || operation.RequestBody.Value == nil {
		return nil
	}
	return jsonSchema(operation.RequestBody.Value.Content)
}

func (k *checker) compareParameters(ours route, published openapi3.Parameters) {
	for _, reference := range published {
		theirs := reference.Value
		if theirs == nil || theirs.In == openapi3.ParameterInPath {
			continue
		}
		at := slices.IndexFunc(ours.Parameters, func(p *openapi3.ParameterRef) bool {
			return p.Value.In == theirs.In && strings.EqualFold(p.Value.Name, theirs.Name)
		})
		switch {
		case at >= 0:
			known := ours.Parameters[at].Value
			k.compareSchemas(ours.String()+" "+known.Name, known.Schema, theirs.Schema, true)
		case theirs.Required:
			k.report.add(Mismatch, ours.String(), "the published document requires the new parameter %s", k.shown(theirs.Name))
		}
	}
}

// compareSchemas goes only as deep as both sides are typed: the server leaves most bodies as bare objects.
func (k *checker) compareSchemas(place string, contract, published *openapi3.SchemaRef, sent bool) {
	if contract == nil || published == nil || published.Value == nil {
		return
	}
	place = placeOf(contract, place)
	ours, theirs := openapi.Merged(contract.Value), openapi.Merged(published.Value)
	if len(theirs.Type.Slice()) > 0 && len(ours.Type.Slice()) > 0 && !theirs.Type.Includes(ours.Type.Slice()[0]) {
		k.report.add(Mismatch, place, "the published type is %s, and the contract has %s", k.shown(theirs.Type.Slice()[0]), ours.Type.Slice()[0])
		return
	}
	if len(ours.Enum) > 0 && len(theirs.Enum) > 0 {
		for _, value := range theirs.Enum {
			if text, ok := value.(string); ok && !slices.Contains(ours.Enum, value) {
				k.report.add(Drift, place, "new enum value %s", k.shown(text))
			}
		}
		for _, value := range ours.Enum {
			if text, ok := value.(string); ok && sent && !slices.Contains(theirs.Enum, value) {
				k.report.add(Mismatch, place, "the published document no longer accepts %q", text)
			}
		}
	}
	k.compareSchemas(place+"[]", ours.Items, theirs.Items, sent)
	k.compareSchemas(place+".*", ours.AdditionalProperties.Schema, theirs.AdditionalProperties.Schema, sent)
	if ours.Discriminator != nil && theirs.Discriminator != nil {
		k.compareVariants(place, ours, theirs, sent)
	}
	if len(ours.Properties) > 0 && len(theirs.Properties) > 0 {
		k.compareProperties(place, ours, theirs, sent)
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

func (k *checker) compareVariants(place string, ours, theirs *openapi3.Schema, sent bool) {
	for _, tag := range tagsOf(theirs) {
		if openapi.Variant(ours, tag) == nil {
			k.report.add(Drift, place, "new variant %s", k.shown(tag))
		}
	}
	for _, tag := range tagsOf(ours) {
		published := openapi.Variant(theirs, tag)
		if published == nil && sent {
			k.report.add(Mismatch, place, "the published document no longer accepts the variant %q", tag)
		}
		k.compareSchemas(place+"."+tag, openapi.Variant(ours, tag), published, sent)
	}
}

// tagsOf returns the tags that a union's mapping or its variants declare.
func tagsOf(union *openapi3.Schema) []string {
	tags := slices.Collect(maps.Keys(union.Discriminator.Mapping))
	for _, variant := range union.OneOf {
		if declared := openapi.Merged(variant.Value).Properties[union.Discriminator.PropertyName]; declared != nil && len(declared.Value.Enum) == 1 {
			tags = append(tags, fmt.Sprint(declared.Value.Enum[0]))
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func (k *checker) compareProperties(place string, ours, theirs *openapi3.Schema, sent bool) {
	for _, name := range slices.Sorted(maps.Keys(theirs.Properties)) {
		if sent && slices.Contains(theirs.Required, name) && !slices.Contains(ours.Required, name) {
			k.report.add(Mismatch, place, "the published document requires the field %s", k.shown(name))
		} else if ours.Properties[name] == nil {
			k.report.add(Drift, place, "new field %s", k.shown(name))
		}
	}
	closed := theirs.AdditionalProperties.Has != nil && !*theirs.AdditionalProperties.Has
	for _, name := range slices.Sorted(maps.Keys(ours.Properties)) {
		switch {
		case theirs.Properties[name] != nil:
			k.compareSchemas(place+"."+name, ours.Properties[name], theirs.Properties[name], sent)
		case slices.Contains(ours.Required, name) || sent && closed:
			k.report.add(Mismatch, place+"."+name, "the field is missing from the published document")
		default:
			k.report.add(Drift, place+"."+name, "the optional field is missing from the published document")
		}
	}
}

// statusOf leaves out the server's own words, which can quote an object.
func statusOf(refusal *client.Error) string {
	if refusal.Status == 0 {
		return "no answer came"
	}
	return fmt.Sprintf("the server answered %d %s", refusal.Status, http.StatusText(refusal.Status))
}
