package emulator

import (
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// pathParameters returns the values of the route's path parameters, by name.
func pathParameters(r *http.Request, template string) map[string]string {
	values := map[string]string{}
	for segment := range strings.SplitSeq(template, "/") {
		if name, isParameter := strings.CutPrefix(strings.TrimSuffix(segment, "}"), "{"); isParameter {
			values[name] = r.PathValue(name)
		}
	}
	return values
}

// keyIn returns the key of the object that a request is about. Only a UUID is read in any letter case.
func (s *shape) keyIn(parameters map[string]string) string {
	if s == nil {
		return ""
	}
	key := parameters[strings.Trim(path.Base(s.item), "{}")]
	if s.key == "id" {
		return strings.ToLower(key)
	}
	return key
}

// checkParameters refuses a header or query parameter that is missing, repeated or of the wrong type.
func (c *call) checkParameters() *reply {
	for _, reference := range slices.Concat(c.route.PathItem.Parameters, c.route.Operation.Parameters) {
		parameter := reference.Value
		var values []string
		switch parameter.In {
		case openapi3.ParameterInHeader:
			values = c.request.Header.Values(parameter.Name)
		case openapi3.ParameterInQuery:
			values = c.request.URL.Query()[parameter.Name]
		default:
			continue
		}
		absent := len(values) == 0
		isRepeated := len(values) > 1 && !parameter.Schema.Value.Type.Is(openapi3.TypeArray)
		if absent && parameter.Required || isRepeated || !absent && !fitsParameter(parameter, values[0]) {
			return refuseParameter(parameter.Name, absent)
		}
	}
	return nil
}

func fitsParameter(parameter *openapi3.Parameter, value string) bool {
	var err error
	switch kind := parameter.Schema.Value.Type; {
	case parameter.In == openapi3.ParameterInHeader:
		return value != ""
	case kind.Is(openapi3.TypeBoolean):
		_, err = strconv.ParseBool(value)
	case kind.Is(openapi3.TypeInteger) && parameter.Name != "limit": // a bad limit means the default
		_, err = strconv.Atoi(value)
	}
	return err == nil
}

func refuseParameter(name string, absent bool) *reply {
	switch {
	case name == ifMatchHeader && absent:
		return coded(http.StatusPreconditionRequired, "precondition_required")
	case name == ifMatchHeader:
		return invalidPrecondition()
	case name == idempotencyHeader && absent:
		return coded(http.StatusBadRequest, "idempotency_key_required")
	case name == idempotencyHeader:
		return invalidIdempotencyKey()
	}
	return invalidRequest(name + " is invalid")
}
