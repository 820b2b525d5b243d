package openapi

import _ "embed"

// KnownDisagreements is the text of known-disagreements.yaml.
//
//go:embed known-disagreements.yaml
var KnownDisagreements []byte
