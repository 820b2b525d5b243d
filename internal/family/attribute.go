package family

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Mode says what leaving an argument out means.
type Mode string

// The modes.
const (
	Required  Mode = "required"
	Defaulted Mode = "defaulted"  // leaving the argument out means its default
	Cleared   Mode = "cleared"    // leaving the argument out clears the value
	LeftAlone Mode = "left alone" // the server keeps what it has, or fills the value in
	Computed  Mode = "computed"   // the attribute is no argument at all
)

// Attribute is one field of an object, as Terraform sees it. Attributes form a tree through Fields and Element.
type Attribute struct {
	Name    string
	Field   string // the API's name for the attribute; empty when the provider derives it
	Type    attr.Type
	Mode    Mode
	Default attr.Value // what a plan holds when the argument is left out; nil for none
	Example attr.Value // a valid value from the contract; nil for none
	Limits  Limits

	// Fields are an object's members, or a union's common members followed by its variants.
	Fields []Attribute
	// Element describes what a list, set or map holds. It is Required, or Computed in a read-only collection.
	Element *Attribute
	// Tag is the API's field that names a union's variant.
	Tag string
	// Variant marks a member of a union that stands for one value of the Tag. That value is its Field.
	Variant bool
	// Content is the API's field that holds a variant's members. Without it they stand beside the Tag.
	Content string
	// ServersOwn are the fields of an object that only the server writes, and that are not mapped.
	ServersOwn []string

	// Strict marks an argument that holds an object. Terraform sees it as dynamic, and the provider checks its keys.
	Strict bool
	// ServerDefault is what the server assumes, where generator_config.yml gives another Default; otherwise nil.
	ServerDefault attr.Value
	// ServerFilled says that the server chooses a value when the argument is left out.
	ServerFilled bool
	// Replaces says that only a create takes the value.
	Replaces bool
	// Nullable says that a request clears the value with null. Otherwise it sends the type's empty value.
	Nullable bool
	// EmptyWhenAbsent says that the contract promises a value, so that an answer without one reads as the empty value.
	EmptyWhenAbsent bool
	// ReportedAs is where answers hold the value, as "outer.inner", when that is not under Field.
	ReportedAs string
	// Unreported says that older objects do not report the value. It is then "", whatever is configured.
	Unreported bool
	// PlannedByHook says that a hook works the value out when it is left out. Empty text then differs from leaving it out.
	PlannedByHook bool
	// References names the family whose ID the value is.
	References string
	// ShownWhen withholds the value unless the condition holds.
	ShownWhen *Condition
	// NeverKept marks a password in answers, which always reads as null.
	NeverKept bool
	// Deprecation is the warning for a configuration that sets the attribute; "" for none.
	Deprecation string
}

// IsJSON reports whether the value is a JSON object in a string.
func (a *Attribute) IsJSON() bool { return a.Element == nil && a.Limits.Format == FormatJSONObject }

// IsOpen reports whether the value is a string that stands for one of several JSON types.
func (a *Attribute) IsOpen() bool { return a.Element == nil && len(a.Limits.Accepts) > 0 }

// Member finds a member or a variant by its Terraform name. It returns nil when there is none.
func (a *Attribute) Member(name string) *Attribute { return named(a.Fields, name) }

func named(attributes []Attribute, name string) *Attribute {
	for i := range attributes {
		if attributes[i].Name == name {
			return &attributes[i]
		}
	}
	return nil
}

// Null returns the null of the attribute's type.
func (a *Attribute) Null() attr.Value { return a.Type.ValueType(context.Background()) }

// Unknown returns the unknown value of the attribute's type.
func (a *Attribute) Unknown() attr.Value {
	ctx := context.Background()
	value, err := a.Type.ValueFromTerraform(ctx, tftypes.NewValue(a.Type.TerraformType(ctx), tftypes.UnknownValue))
	if err != nil {
		panic(err) // every framework type has an unknown value
	}
	return value
}

// Object builds a value of an object or union attribute. Members that the record lacks are null.
func (a *Attribute) Object(members Record) attr.Value {
	return a.buildObject(func(member *Attribute) attr.Value { return members[member.Name] })
}

// buildObject makes an object from the value that valueOf gives each member. A nil becomes the member's null.
func (a *Attribute) buildObject(valueOf func(member *Attribute) attr.Value) attr.Value {
	values := make(map[string]attr.Value, len(a.Fields))
	for i := range a.Fields {
		member := &a.Fields[i]
		value := valueOf(member)
		if value == nil {
			value = member.Null()
		}
		values[member.Name] = value
	}
	objectType, _ := a.Type.(types.ObjectType)
	return types.ObjectValueMust(objectType.AttrTypes, values)
}
