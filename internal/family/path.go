package family

import (
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// PathOf finds the argument that the server means by `a`, `a.b[2].c`, `a.2.c` or `/a/2/c`. It returns the deepest
// part that resolves, and false when the first part is no argument.
func (f *Family) PathOf(field string) (path.Path, bool) {
	steps := splitField(field)
	if argument(f.Attributes, steps) == nil {
		steps = trimStep(trimStep(steps, dataMember), attributesMember)
	}
	a := argument(f.Attributes, steps)
	if a == nil {
		return path.Empty(), false
	}
	return a.descend(path.Root(a.Name), steps[1:]), true
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func splitField(field string) []string {
	pointer, isPointer := strings.CutPrefix(field, "/")
	if !isPointer {
		return strings.FieldsFunc(field, func(c rune) bool { return strings.ContainsRune(".[]", c) })
	}
	steps := strings.Split(pointer, "/")
	for i, step := range steps {
		steps[i] = pointerEscapes.Replace(step)
	}
	return steps
}

func trimStep(steps []string, name string) []string {
	if len(steps) > 0 && steps[0] == name {
		return steps[1:]
	}
	return steps
}

// argument finds the writable attribute that the first step names.
func argument(attributes []Attribute, steps []string) *Attribute {
	if len(steps) == 0 {
		return nil
	}
	for i := range attributes {
		if a := &attributes[i]; a.Field == steps[0] && a.Mode != Computed && !a.Variant {
			return a
		}
	}
	return nil
}

// descend follows the steps from the attribute at a path, as far as they resolve.
func (a *Attribute) descend(at path.Path, steps []string) path.Path {
	if len(steps) == 0 {
		return at
	}
	switch a.Type.(type) {
	case types.ListType:
		if i, err := strconv.Atoi(steps[0]); err == nil && i >= 0 {
			return a.Element.descend(at.AtListIndex(i), steps[1:])
		}
	case types.MapType:
		return a.Element.descend(at.AtMapKey(steps[0]), steps[1:])
	case types.ObjectType:
		if member := argument(a.Fields, steps); member != nil {
			return member.descend(at.AtName(member.Name), steps[1:])
		}
		return a.descendIntoVariant(at, steps)
	}
	return at
}

// descendIntoVariant follows the steps into a union. The server names no variant, so the path stops at the union unless
// exactly one variant has the member.
func (a *Attribute) descendIntoVariant(at path.Path, steps []string) path.Path {
	var found []path.Path
	for i := range a.Fields {
		variant := &a.Fields[i]
		inner := trimStep(steps, variant.Content)
		if variant.Variant && argument(variant.Fields, inner) != nil {
			found = append(found, variant.descend(at.AtName(variant.Name), inner))
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return at
}
