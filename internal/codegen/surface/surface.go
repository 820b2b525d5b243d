// Package surface describes what Terraform users see of the provider, in a form that can be committed and compared.
package surface

import (
	"bytes"
	"encoding/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// File is where the snapshot is committed, from the module's root.
const File = "gen/surface.json"

// Surface holds every type under its kind and name, such as "resource serviceradar_alert_rule".
type Surface map[string]Type

// Type is one block that a user can write.
type Type struct {
	// StateVersion is a resource's schema version, and nil for any other block.
	StateVersion *int64 `json:"state_version,omitempty"`
	// Attributes are keyed by path, such as "timeouts.create". A nested block counts as an attribute.
	Attributes map[string]Attribute `json:"attributes"`
	Exclusive  [][]string           `json:"exclusive,omitempty"`
	Divides    []Division           `json:"divides,omitempty"`
}

// Division says that one argument must divide another.
type Division struct {
	Divisor  string `json:"divisor"`
	Dividend string `json:"dividend"`
}

// Attribute is what a configuration, a plan or state can depend on. Descriptions are no part of that.
type Attribute struct {
	Type      string `json:"type"`
	Required  bool   `json:"required,omitempty"`
	Optional  bool   `json:"optional,omitempty"`
	Computed  bool   `json:"computed,omitempty"`
	Sensitive bool   `json:"sensitive,omitempty"`
	WriteOnly bool   `json:"write_only,omitempty"`
	Replaces  bool   `json:"replaces,omitempty"`
	Default   string `json:"default,omitempty"`
	// LeftOut is what leaving out an optional argument of a resource does to the server's object.
	LeftOut family.Mode `json:"left_out,omitempty"`
	// Union marks an object, or a collection of objects, of which exactly one member marked Variant is set.
	Union   bool `json:"union,omitempty"`
	Variant bool `json:"variant,omitempty"`
	// ShownWhen is the condition without which the value is withheld.
	ShownWhen string        `json:"shown_when,omitempty"`
	Limits    family.Limits `json:"limits,omitzero"`
	// Validators describes those that are not Limits.
	Validators []string `json:"validators,omitempty"`
}

// Encode returns the text of File.
func (s Surface) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(s)
	return text.Bytes(), err
}

// Decode reads the text of File.
func Decode(text []byte) (s Surface, err error) {
	err = json.Unmarshal(text, &s)
	return s, err
}
