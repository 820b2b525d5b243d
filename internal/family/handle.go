package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
)

// Handle is typed access to one attribute. Handles are generated, so code that uses one stops compiling when the
// attribute is renamed or changes its type.
type Handle[V attr.Value] struct{ attribute *Attribute }

// NewHandle makes the handle of an attribute whose values are of type V.
func NewHandle[V attr.Value](a *Attribute) Handle[V] { return Handle[V]{a} }

// Name is the attribute's Terraform name.
func (h Handle[V]) Name() string { return h.attribute.Name }

// Path is the path of a top-level attribute. That of a nested one is its object's path, AtName(h.Name()).
func (h Handle[V]) Path() path.Path { return path.Root(h.Name()) }

// Attribute is the attribute's description.
func (h Handle[V]) Attribute() *Attribute { return h.attribute }

// In returns the attribute's entry in the record of its enclosing object, or null.
func (h Handle[V]) In(r Record) V { return h.typed(r[h.Name()]) }

// Canonical is In, in the form in which the value is sent.
func (h Handle[V]) Canonical(r Record) V { return h.typed(h.attribute.Canonical(r[h.Name()])) }

// Set puts the attribute's entry into the record of its enclosing object.
func (h Handle[V]) Set(r Record, value V) { r[h.Name()] = value }

func (h Handle[V]) typed(value attr.Value) V {
	if value == nil {
		value = h.attribute.Null()
	}
	typed, _ := value.(V)
	return typed
}
