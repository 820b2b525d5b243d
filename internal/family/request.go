package family

import "bytes"

// Body describes the JSON that one operation sends.
type Body struct {
	Names    []string // the attributes that the body takes
	Material string   // the field for Call.Material; empty for none
	Secrets  []string // fields that each take the entry of Call.Material with their name
	Limit    string   // the field for Call.Limit; empty for none
	After    string   // the field for Call.After; empty for none

	InData       bool   // the fields stand under `data`
	ResourceType string // the JSON:API type; empty for plain JSON
	WithID       bool   // the JSON:API resource repeats Call.ID
}

// Encode writes the body of a call. An attribute that Call.Values lacks is left out, and one that is null is cleared.
func (b Body) Encode(attributes []Attribute, call Call) *bytes.Reader {
	object := rawObject{}
	for _, name := range b.Names {
		value, given := call.Values[name]
		if !given || Unknown(value) {
			continue
		}
		a := named(attributes, name)
		if Null(value) && !a.Nullable {
			object[a.Field] = a.emptyJSON()
		} else {
			object[a.Field] = a.Encode(value)
		}
	}
	if b.Material != "" {
		object[b.Material] = encoded(call.Material)
	}
	for _, field := range b.Secrets {
		if secret, given := call.Material[field]; given {
			object[field] = encoded(secret)
		}
	}
	if b.Limit != "" && call.Limit != 0 {
		object[b.Limit] = encoded(call.Limit)
	}
	if b.After != "" && call.After != "" {
		object[b.After] = encoded(call.After)
	}
	if b.ResourceType != "" {
		object = rawObject{typeMember: encoded(b.ResourceType), attributesMember: encoded(object)}
	}
	if b.WithID {
		object[ID] = encoded(call.ID)
	}
	if b.InData {
		object = rawObject{dataMember: encoded(object)}
	}
	return bytes.NewReader(encoded(object))
}
