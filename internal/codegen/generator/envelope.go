package generator

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// payload is the object that a body or an answer carries, and how it is wrapped.
type payload struct {
	fields       *field
	inData       bool
	resourceType string // of a JSON:API resource
	id           *field // of a JSON:API resource
}

// jsonAPIMembers may stand in any JSON:API document or resource, and hold nothing of an object's own.
var jsonAPIMembers = []string{"included", "jsonapi", "links", "meta", "relationships"}

// unwrap finds the object in a body or an answer. Its fields are nil after a problem was reported.
func (b *builder) unwrap(f *familyModel, outer *field, jsonAPI bool) payload {
	data := outer.member("data")
	if !jsonAPI && !isEnvelope(outer) {
		return b.resource(f, outer, false)
	}
	if data == nil {
		b.fail(outer.place, "cannot map a JSON:API document without data")
		return payload{}
	}
	b.checkEnvelope(f, outer, jsonAPI, "data")
	found := b.resource(f, fieldAt(outer.schema.Properties["data"], data.place), jsonAPI)
	found.inData = true
	return found
}

// isEnvelope tells an object that wraps another in `data` from one that has a field of that name. An envelope has no
// ID of its own, and its data stands alone, has an ID or is a named schema.
func isEnvelope(outer *field) bool {
	data := outer.member("data")
	if data == nil || shapeOf(data.schema) != objectShape || outer.member(family.ID) != nil {
		return false
	}
	return len(outer.schema.Properties) == 1 || data.member(family.ID) != nil || data.component != ""
}

// resource finds an object's fields, which JSON:API keeps under `attributes`.
func (b *builder) resource(f *familyModel, object *field, jsonAPI bool) (found payload) {
	if jsonAPI {
		kind := object.member("type")
		found.resourceType = f.ResourceType
		if kind != nil && len(enumOf(kind.schema)) == 1 {
			found.resourceType = enumOf(kind.schema)[0]
		}
		if found.resourceType == "" || object.member("attributes") == nil {
			b.fail(object.place, "cannot map a JSON:API resource without attributes, or whose type is not an enum of one value; "+
				"for the latter, set `resource_type` in generator_config.yml")
			return payload{}
		}
		b.checkEnvelope(f, object, true, family.ID, "type", "attributes")
		found.id = object.member(family.ID)
		object = object.member("attributes")
	}
	if shapeOf(object.schema) != objectShape {
		b.fail(object.place, "cannot map a body that is not a plain object with properties")
		return found
	}
	b.checkKeywords(object)
	found.fields = object
	return found
}

// checkEnvelope refuses a member that nothing would read or send, unless `omit_envelope` names it.
func (b *builder) checkEnvelope(f *familyModel, envelope *field, jsonAPI bool, mapped ...string) {
	b.checkKeywords(envelope)
	for _, name := range envelope.memberNames() {
		switch {
		case slices.Contains(mapped, name), jsonAPI && slices.Contains(jsonAPIMembers, name):
		case slices.Contains(f.OmitEnvelope, name):
			f.omittedFromEnvelope = append(f.omittedFromEnvelope, name)
		default:
			b.fail(envelope.place+"."+name, "cannot map this member of an envelope; name it under `omit_envelope` if it does not matter")
		}
	}
}

// answerOf finds the object that an operation returns.
func (b *builder) answerOf(f *familyModel, r route) payload {
	_, schema := r.success()
	if schema == nil {
		b.fail(r.OperationID, "cannot map an operation that does not answer with the object")
		return payload{}
	}
	return b.unwrap(f, fieldAt(schema, r.OperationID), r.answersJSONAPI())
}

// bodyOf finds the object that an operation takes. Its fields are nil when there is none.
func (b *builder) bodyOf(f *familyModel, r route) payload {
	if r.Operation == nil || r.RequestBody == nil {
		return payload{}
	}
	if r.body() == nil {
		b.fail(r.OperationID, "cannot map a body that is not JSON")
		return payload{}
	}
	return b.unwrap(f, fieldAt(r.body(), r.OperationID), r.takesJSONAPI())
}

// checkSameObject refuses an answer that the family's one decoder would misread.
func (b *builder) checkSameObject(read, other payload, lacks []string) {
	if other.fields == nil {
		return
	}
	if other.inData != read.inData || other.resourceType != read.resourceType {
		b.fail(other.fields.place, "its envelope differs from that of %s", read.fields.place)
	}
	for _, name := range (sides{answer: read.fields, create: other.fields}).memberNames() {
		whole := read.fields.member(name)
		part := other.fields.member(name)
		switch {
		case whole == nil:
			b.fail(part.place, "cannot map a field that %s lacks", read.fields.place)
		case part == nil && !slices.Contains(lacks, name):
			b.fail(other.fields.place, "lacks %s, which a read has; for a list, say so under `partial_rows`", name)
		case part != nil && shapeOf(part.schema) != shapeOf(whole.schema):
			b.fail(part.place, "its type differs from that in %s", read.fields.place)
		}
	}
}

// rowOf finds the object that a list's answer holds in each row. Its fields are nil after a problem was reported.
func (b *builder) rowOf(f *familyModel, list route) payload {
	_, schema := list.success()
	rows := fieldAt(schema, list.OperationID)
	for _, name := range []string{"items", "data"} {
		envelope := rows
		if envelope.member(name) == nil {
			continue
		}
		b.checkEnvelope(f, envelope, list.answersJSONAPI(), name, "next_cursor")
		f.Envelope.Rows = name
		f.Paged = envelope.member("next_cursor") != nil
		rows = envelope.member(name)
		break
	}
	if rows == nil || shapeOf(rows.schema) != arrayShape || rows.schema.Items == nil {
		b.fail(list.OperationID, "cannot map a list that is not an array, {items} or {data}, each with an optional next_cursor")
		return payload{}
	}
	return b.resource(f, fieldAt(rows.schema.Items, rows.place+"[]"), list.answersJSONAPI())
}

// checkRow refuses a list's row that differs from a read's object by more than the config says.
func (b *builder) checkRow(f *familyModel, row, read payload) {
	var lacks []string
	for name, settings := range f.Fields {
		if settings.Omit {
			lacks = append(lacks, name)
		}
	}
	for _, a := range f.Attributes {
		if f.PartialRows != nil && slices.Contains(f.PartialRows.Lacks, a.Name) {
			lacks = append(lacks, a.Field)
			a.EmptyWhenAbsent = false
		}
	}
	row.inData = read.inData
	b.checkSameObject(read, row, lacks)
}
