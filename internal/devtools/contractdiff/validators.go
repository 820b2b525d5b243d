package contractdiff

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// compareValidators takes any change that it cannot prove looser, such as one pattern for another, as tighter.
func (c *changes) compareValidators(subject string, base, head surface.Attribute) {
	limit := func(name, before, after string, tighter bool) {
		if before == after {
			return
		}
		direction := "looser"
		if tighter {
			direction = "tighter"
		}
		c.add(breaksIf(tighter), subject, "%s validator: %s changed from %s to %s", direction, name, code(before), code(after))
	}
	bound := func(name string, before, after float64, tighter bool) {
		limit(name, boundText(before), boundText(after), tighter)
	}
	least := func(name string, before, after float64) { bound(name, before, after, after > before) }
	most := func(name string, before, after float64) { bound(name, before, after, after < before) }
	flag := func(name string, before, after, tighter bool) {
		limit(name, strconv.FormatBool(before), strconv.FormatBool(after), tighter)
	}

	x, y := base.Limits, head.Limits
	below, above := math.Inf(-1), math.Inf(1)
	least("minimum", *cmp.Or(x.Minimum, &below), *cmp.Or(y.Minimum, &below))
	most("maximum", *cmp.Or(x.Maximum, &above), *cmp.Or(y.Maximum, &above))
	least("min_length", float64(x.MinLength), float64(y.MinLength))
	most("max_length", cmp.Or(float64(x.MaxLength), above), cmp.Or(float64(y.MaxLength), above))
	least("min_items", float64(x.MinItems), float64(y.MinItems))
	most("max_items", cmp.Or(float64(x.MaxItems), above), cmp.Or(float64(y.MaxItems), above))
	flag("not_blank", x.NotBlank, y.NotBlank, y.NotBlank)
	flag("lower_case", x.LowerCase, y.LowerCase, x.LowerCase)
	flag("in_bytes", x.InBytes, y.InBytes, y.InBytes && y.MaxLength > 0 || x.InBytes && y.MinLength > 1)
	limit("format", x.Format, y.Format, y.Format != "" && y.Format != family.FormatLikelyURL)
	limit("pattern", x.Pattern, y.Pattern, y.Pattern != "")
	limit("forbidden", x.Forbidden, y.Forbidden, y.Forbidden != "")
	limit("enum", setText(x.Enum), setText(y.Enum), len(y.Enum) > 0 && (len(x.Enum) == 0 || !within(x.Enum, y.Enum)))
	limit("rules", setText(base.Validators), setText(head.Validators), !within(head.Validators, base.Validators))

	// Verbatim and Accepts decide what a configuration's text is sent as, so a change either way can rewrite objects.
	c.compareMark(subject, "sent verbatim", x.Verbatim, y.Verbatim, Break)
	if before, after := setText(x.Accepts), setText(y.Accepts); before != after {
		c.add(Break, subject, "the types that its text can stand for changed from %s to %s", code(before), code(after))
	}
	if x.Each != nil && y.Each != nil {
		c.compareValidators(subject+"[]", surface.Attribute{Limits: *x.Each}, surface.Attribute{Limits: *y.Each})
	}
}

func boundText(bound float64) string {
	if math.IsInf(bound, 0) {
		return ""
	}
	return strconv.FormatFloat(bound, 'f', -1, 64)
}

func setText(values []string) string { return strings.Join(slices.Sorted(slices.Values(values)), ", ") }

func within(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(value string) bool { return !slices.Contains(whole, value) })
}
