package openapi

import "testing"

func TestContractIsValidOpenAPI(t *testing.T) {
	if _, err := Parse(t.Context(), Contract); err != nil {
		t.Fatal(err)
	}
}
