package surface

import (
	"context"
	"reflect"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// typeOf reads a schema of any kind. The framework has a struct for each kind of schema and of attribute, and keeps
// the interfaces that unite them internal. The structs do share their field names, hence the reflection.
func typeOf(ctx context.Context, schema interface{ Type() attr.Type }) Type {
	t := Type{Attributes: map[string]Attribute{}}
	t.addMembers(ctx, "", reflect.ValueOf(schema))
	return t
}

func (t Type) addMembers(ctx context.Context, prefix string, parent reflect.Value) {
	if nested := parent.FieldByName("NestedObject"); nested.IsValid() {
		parent = nested
	}
	for _, field := range []string{"Attributes", "Blocks"} {
		if members := parent.FieldByName(field); members.IsValid() {
			for name, member := range members.Seq2() {
				t.Attributes[prefix+name.String()] = attributeOf(ctx, member.Elem())
				t.addMembers(ctx, prefix+name.String()+".", member.Elem())
			}
		}
	}
}

func attributeOf(ctx context.Context, member reflect.Value) Attribute {
	flag := func(name string) bool {
		field := member.FieldByName(name)
		return field.IsValid() && field.Bool()
	}
	a := Attribute{
		Required:  flag("Required") || flag("RequiredForImport"),
		Optional:  flag("Optional") || flag("OptionalForImport"),
		Computed:  flag("Computed"),
		Sensitive: flag("Sensitive"),
		WriteOnly: flag("WriteOnly"),
		Default:   defaultOf(ctx, member),
	}
	// The members of a nested attribute or block have entries of their own, so that a new one is no change of type.
	kind := member.Type().Name()
	switch {
	case strings.HasSuffix(kind, "NestedBlock"):
		a.Type = strings.ToLower(strings.TrimSuffix(kind, "NestedBlock")) + " block"
		a.Optional = true
	case strings.HasSuffix(kind, "NestedAttribute"):
		a.Type = strings.ToLower(strings.TrimSuffix(kind, "NestedAttribute")) + " nested"
	default:
		a.Type = typeName(member.Interface().(interface{ GetType() attr.Type }).GetType().TerraformType(ctx))
	}
	if validators := member.FieldByName("Validators"); validators.IsValid() {
		for _, each := range validators.Seq2() {
			switch v := each.Interface().(type) {
			case family.Limits:
				if !reflect.ValueOf(a.Limits).IsZero() {
					a.Validators = append(a.Validators, family.Document(a.Limits))
				}
				a.Limits = v
			case validator.Describer:
				a.Validators = append(a.Validators, v.Description(ctx))
			}
		}
	}
	return a
}

func typeName(t tftypes.Type) string {
	return strings.NewReplacer("tftypes.", "", "[", "(", "]", ")").Replace(strings.ToLower(t.String()))
}

var documentedDefault = regexp.MustCompile("Defaults to `([^`]+)`")

// defaultOf falls back on the description: only a resource's schema has a place for a default, and settings,
// timeouts and the arguments of data sources apply theirs in code.
func defaultOf(ctx context.Context, member reflect.Value) string {
	if field := member.FieldByName("Default"); field.IsValid() && !field.IsNil() {
		return strings.TrimPrefix(field.Interface().(validator.Describer).Description(ctx), "value defaults to ")
	}
	if optional := member.FieldByName("Optional"); optional.IsValid() && optional.Bool() {
		description := member.FieldByName("MarkdownDescription").String() + member.FieldByName("Description").String()
		if found := documentedDefault.FindStringSubmatch(description); found != nil {
			return found[1]
		}
	}
	return ""
}
