package openapi

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// BearerOnly reports whether an operation has security of its own in which an API key has no part.
func BearerOnly(operation *openapi3.Operation) bool {
	if operation.Security == nil {
		return false
	}
	for _, requirement := range *operation.Security {
		if _, takesKey := requirement["apiKey"]; takesKey {
			return false
		}
	}
	return true
}

// Published reports whether ServiceRadar's own OpenAPI document has an operation of the contract.
func Published(contract *openapi3.T, operation *openapi3.Operation) bool {
	return slices.ContainsFunc(operation.Tags, func(name string) bool {
		tag := contract.Tags.Get(name)
		return tag != nil && tag.Extensions["x-published"] == true
	})
}
