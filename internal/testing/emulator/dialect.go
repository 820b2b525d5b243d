package emulator

import "net/http"

// dialect is how a family reads fields and words its refusals.
type dialect int

const (
	// lenient families trim text, ignore unknown keys, and answer 400 for a malformed field and 422 for a bad value.
	lenient dialect = iota
	// strict families tidy nothing and answer 400 for any flaw in a field.
	strict
	// framework families read as lenient ones do, and answer 422 for every flaw.
	framework
	// jsonAPI families trim text, refuse unknown keys, take null at its word, and answer 400 in JSON:API.
	jsonAPI
)

type flawKind int

const (
	unknownKey flawKind = iota
	missing
	emptied
	malformed
	outOfBounds
)

// flaw is what is wrong with one field of a request.
type flaw struct {
	kind    flawKind
	field   string
	message string
}

func (d dialect) refuse(f flaw) *reply {
	switch {
	case d == strict, d == lenient && (f.kind == missing || f.kind == malformed):
		return invalidRequest(f.field + " " + f.message)
	case f.kind == outOfBounds:
		return d.refuseValue(f.field, f.message)
	case d == jsonAPI && (f.kind == missing || f.kind == emptied):
		return attributeRefusal("required", f.field, f.message)
	case d == jsonAPI:
		return attributeRefusal("invalid_body", f.field, f.message)
	case f.kind == malformed:
		return invalidField(f.field, f.message)
	}
	return unexplainedValidationError()
}

// refuseValue answers for a well-formed field that fails a validation.
func (d dialect) refuseValue(field, message string) *reply {
	if d == jsonAPI {
		return attributeRefusal("invalid_attribute", field, message)
	}
	return invalidField(field, message)
}

func attributeRefusal(code, field, detail string) *reply {
	return jsonAPIRefusal(http.StatusBadRequest, code, detail, "/data/attributes/"+field)
}
