package generator

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// traitChecker checks the settings of one family against its attributes.
type traitChecker struct {
	builder *builder
	family  *familyModel
	place   string
}

// checkTraits refuses a family setting that is missing or names no attribute.
func (b *builder) checkTraits(place string, f *familyModel) {
	c := traitChecker{builder: b, family: f, place: place}
	c.checkExist("unique", slices.Concat(f.Unique...)...)
	c.checkShape("find_by", textShape, f.FindBy...)
	c.checkExist("exclusive", slices.Concat(f.Exclusive...)...)
	for _, advice := range f.Advice {
		if advice.Attribute != "" {
			c.checkExist("advice", advice.Attribute)
		}
	}
	if f.Versioned {
		c.checkExist("operations.update", family.UpdatedAt, family.InsertedAt)
	}
	c.checkConditions()
	c.checkPartialRows()
	c.checkSwitch()
	c.checkMaterial()
}

func (c traitChecker) fail(key, format string, args ...any) {
	c.builder.fail(c.place+"."+key, format, args...)
}

func (c traitChecker) checkExist(key string, names ...string) {
	for _, name := range names {
		if c.family.attribute(name) == nil {
			c.fail(key, "there is no attribute %q", name)
		}
	}
}

func (c traitChecker) checkShape(key string, want shape, names ...string) {
	c.checkExist(key, names...)
	for _, name := range names {
		a := c.family.attribute(name)
		if a != nil && a.Shape != want {
			c.fail(key, "%q is not of the type %s", name, want)
		}
	}
}

func (c traitChecker) checkConditions() {
	f := c.family
	for _, a := range f.Attributes {
		if a.ShownWhen != nil {
			c.checkCondition("fields."+a.Field+".shown_when", *a.ShownWhen)
		}
	}
	if f.OwnedElsewhere != nil {
		for _, condition := range f.OwnedElsewhere.When {
			c.checkCondition("owned_elsewhere.when", condition)
		}
	}
	if f.SwitchOnWhen != nil {
		c.checkCondition("switch_on_when", *f.SwitchOnWhen)
	}
}

func (c traitChecker) checkCondition(key string, condition family.Condition) {
	c.checkExist(key, condition.Attribute)
	a := c.family.attribute(condition.Attribute)
	if a == nil || len(a.Limits.Enum) == 0 {
		return
	}
	for _, value := range condition.OneOf {
		if !slices.Contains(a.Limits.Enum, value) {
			c.fail(key, "%s has no value %q", condition.Attribute, value)
		}
	}
}

func (c traitChecker) checkPartialRows() {
	f := c.family
	rows := f.PartialRows
	if rows == nil {
		return
	}
	c.checkExist("partial_rows", slices.Concat(rows.Lacks, rows.UnlessEmpty)...)
	for _, name := range slices.Concat([]string{family.ID, f.Key}, f.FindBy, rows.UnlessEmpty) {
		if slices.Contains(rows.Lacks, name) {
			c.fail("partial_rows.lacks", "a row is of no use without %q", name)
		}
	}
}

func (c traitChecker) checkSwitch() {
	const together = "goes together with the enable and disable operations"
	f := c.family
	if f.Switch == "" {
		if f.Operations.Disable != "" {
			c.fail("switch", together)
		}
		return
	}
	c.checkShape("switch", booleanShape, f.Switch)
	if f.Operations.Enable == "" || f.Operations.Disable == "" {
		c.fail("switch", together)
	}
}

func (c traitChecker) checkMaterial() {
	f := c.family
	m := f.Material
	if m == nil {
		if f.Operations.Rotate != "" {
			c.fail("operations.rotate", "needs `material`")
		}
		return
	}
	c.checkExist("material.marker", m.Marker)
	c.checkExist("material.changes", m.Changes...)
	holder := f.attribute(m.Name)
	switch {
	case m.Embedded() && (holder == nil || holder.Shape != jsonShape):
		c.fail("material.name", "there is no JSON attribute %q", m.Name)
	case !m.Embedded() && f.materialField == nil:
		c.fail("material.name", "the create body has no writeOnly field %q", m.Name)
	}
}
