// Package openapi holds the contract that the provider is generated from.
package openapi

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/getkin/kin-openapi/openapi3"
)

// Contract is the text of serviceradar.yaml.
//
//go:embed serviceradar.yaml
var Contract []byte

// Sources is the text of sources.yaml.
//
//go:embed sources.yaml
var Sources []byte

// Parse reads and validates a contract.
func Parse(ctx context.Context, text []byte) (*openapi3.T, error) {
	document, err := Read(text)
	if err != nil {
		return nil, fmt.Errorf("reading the contract: %w", err)
	}
	if err := document.Validate(ctx, openapi3.EnableMultiError()); err != nil {
		return nil, fmt.Errorf("the contract is not valid OpenAPI: %w", err)
	}
	return document, nil
}
