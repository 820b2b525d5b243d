package monitoring

import (
	"fmt"
	"slices"
	"strings"
)

// Path is where a value stands in a resource. The zero Path is the resource itself.
type Path struct {
	parent *Path
	last   Step
}

// StepKind says how a Step leads into a value.
type StepKind uint8

// The kinds of step.
const (
	MemberStep StepKind = iota + 1
	KeyStep
	IndexStep
)

// Step is one step of a Path. Name is that of a member, or a map's key.
type Step struct {
	Name  string
	Index int32
	Kind  StepKind
}

// Argument is the path of a resource's argument.
func Argument(name string) Path { return Path{last: Step{Kind: MemberStep, Name: name}} }

// Member is the path of an object's member.
func (p *Path) Member(name string) Path { return Path{p, Step{Kind: MemberStep, Name: name}} }

// Key is the path of a map's entry.
func (p *Path) Key(key string) Path { return Path{p, Step{Kind: KeyStep, Name: key}} }

// Index is the path of a list's element.
func (p *Path) Index(i int) Path { return Path{p, Step{Kind: IndexStep, Index: int32(i)}} }

// Steps lists the steps from the resource to the value.
func (p Path) Steps() []Step {
	var steps []Step
	for at := &p; at != nil && at.last.Kind != 0; at = at.parent {
		steps = append(steps, at.last)
	}
	slices.Reverse(steps)
	return steps
}

// Last is the final step.
func (p Path) Last() Step { return p.last }

// Name is that of the innermost member on the path.
func (p Path) Name() string {
	if p.last.Kind == MemberStep || p.parent == nil {
		return p.last.Name
	}
	return p.parent.Name()
}

// Equal reports whether two paths lead to the same value.
func (p Path) Equal(other Path) bool { return slices.Equal(p.Steps(), other.Steps()) }

// IsWithin reports whether the path is one of the others, or leads into it. Nothing is within the zero Path.
func (p Path) IsWithin(others ...Path) bool {
	steps := p.Steps()
	return slices.ContainsFunc(others, func(other Path) bool {
		outer := other.Steps()
		return len(outer) > 0 && len(outer) <= len(steps) && slices.Equal(steps[:len(outer)], outer)
	})
}

// String writes the path as Terraform does.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p.Steps() {
		switch step.Kind {
		case KeyStep:
			fmt.Fprintf(&text, "[%q]", step.Name)
		case IndexStep:
			fmt.Fprintf(&text, "[%d]", step.Index)
		default:
			text.WriteString("." + step.Name)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
