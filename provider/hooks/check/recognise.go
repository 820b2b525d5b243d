package check

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// accountedFor is an entry of the server's object once Held has found its graph to be what state says.
var accountedFor = views.DeclarativeCheckOf(nil).GraphDrift().Name()

// differingParts names the nodes in which two graphs differ, in any order, with both ends of each edge that does.
func differingParts(x, y family.Record) (ids []string) {
	left, right := partsOf(x), partsOf(y)
	either := maps.Clone(left)
	maps.Copy(either, right)
	for key, p := range either {
		if !p.attribute.Same(left[key].value, right[key].value) {
			ids = append(ids, strings.Fields(key)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

type part struct {
	attribute *family.Attribute
	value     attr.Value
}

// partsOf gives each node under its ID, and the handles of each edge under the IDs of its ends.
func partsOf(values family.Record) map[string]part {
	check, parts := views.DeclarativeCheckOf(values), map[string]part{}
	for _, n := range check.Nodes().All() {
		parts[n.ID().Value()] = part{n.Attribute(), n.Stored()}
	}
	for _, e := range check.Edges().All() {
		key := e.Source().Value() + " " + e.Target().Value()
		others, _ := parts[key].value.(types.String)
		parts[key] = part{e.Source().Attribute(), literal(others.ValueString() + e.SourceHandle().Value() + ">" + e.TargetHandle().Value())}
	}
	if !check.HTTP().CredentialSecretID().IsNull() {
		for _, argument := range graphParts(check)[2:] {
			parts[argument.Attribute().Name] = part{argument.Attribute(), values[argument.Attribute().Name]}
		}
	}
	return parts
}

// driftOf describes how the server's graph differs from the one that a shorthand means, with none of its values; "" if it does not.
func driftOf(meant, held family.Record) string {
	held = views.DeclarativeCheckOf(maps.Clone(held)).SetHTTP(views.DeclarativeCheckOf(meant).HTTP()).Record()
	ids := differingParts(meant, held)
	if len(ids) == 0 {
		return ""
	}
	parts := map[string]json.RawMessage{}
	for key, p := range partsOf(held) {
		parts[key] = p.attribute.Encode(p.attribute.Canonical(p.value))
	}
	digest := sha256.Sum256([]byte(held.Text(family.ID) + family.Document(parts)))
	return fmt.Sprintf("%x: the server's graph differs in %s", digest[:6], strings.Join(ids, ", "))
}

// withoutGraph leaves out what a check's shorthand implies. empty stands for each list.
func withoutGraph(values family.Record, empty func(*family.Attribute) attr.Value) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	for i, argument := range graphParts(check) {
		switch a := argument.Attribute(); {
		case a.Default == nil:
			check.Record()[a.Name] = a.Null()
		case i < 2 || !check.HTTP().CredentialSecretID().IsNull() || a.Default.Equal(values[a.Name]):
			check.Record()[a.Name] = empty(a)
		}
	}
	return check.Record()
}

// recognised gives state the shorthand that comes nearest to the server's graph, and says what else differs. A check
// that is adopted, for which before is nil, gets one only if it stands for that very graph.
func recognised(state, held, before family.Record) (_ family.Record, found bool) {
	written, hadOne := shorthandIn(views.DeclarativeCheckOf(before))
	if before != nil && !hadOne {
		return state, false
	}
	empty := func(a *family.Attribute) attr.Value {
		if a.Default.Equal(before[a.Name]) {
			return a.Default // state keeps its null, or the [] that was written
		}
		return a.Null()
	}
	result := withoutGraph(state, empty)
	if hadOne && held.Has(accountedFor) {
		return result, true
	}
	nearest, found := shorthandIn(guess(views.DeclarativeCheckOf(held)))
	if found && (!hadOne || written.Attribute().Name == nearest.Attribute().Name) {
		candidate := records.Merged(state, family.Record{nearest.Attribute().Name: nearest.Raw()})
		for _, argument := range graphParts(views.DeclarativeCheckOf(held)) {
			candidate[argument.Attribute().Name] = held[argument.Attribute().Name]
		}
		result = withLeastChange(withoutGraph(candidate, empty), nearest, written.Record())
	} else if !hadOne {
		return state, false
	}
	drift := driftOf(Normalizer{}.NormalizeConfig(result), held)
	views.DeclarativeCheckOf(result).SetGraphDrift(textOrNull(drift))
	if !hadOne && (drift != "" || !isValid(result)) {
		return state, false
	}
	return result, true
}

// isValid reports a shorthand that a configuration may hold.
func isValid(values family.Record) bool {
	c := &lifecycle.Change{Config: values, Diags: &diag.Diagnostics{}}
	shorthand, _ := shorthandIn(views.DeclarativeCheckOf(values))
	written, _ := shorthand.Raw().ToTerraformValue(context.Background()) // it is fully known
	records.Validate(shorthand.Attribute(), written, shorthand.At(), c.Diags)
	validateExpectations(c)
	return !c.Diags.HasError()
}

// withLeastChange puts back each member as it was written, or left out, where that stands for the same graph.
func withLeastChange(values family.Record, shorthand family.Object, written family.Record) family.Record {
	a, members, graph := shorthand.Attribute(), shorthand.Record(), Normalizer{}.NormalizeConfig(values)
	for i := range a.Fields {
		member := &a.Fields[i]
		was := cmp.Or(written[member.Name], member.Null())
		if was.Equal(cmp.Or(members[member.Name], member.Null())) {
			continue
		}
		fewer := records.Merged(members, family.Record{member.Name: was})
		tried := records.Merged(values, family.Record{a.Name: a.Object(fewer)})
		// Writing a limit asks for its alert, even where the limit is the default.
		statuses := views.DeclarativeCheckOf(values).AlertPolicy().OpenOnStatuses().Raw()
		asks := written == nil && statuses.Equal(alerting.DerivedStatuses(views.DeclarativeCheckOf(values))) && !statuses.Equal(alerting.DerivedStatuses(views.DeclarativeCheckOf(tried)))
		if !asks && len(differingParts(graph, Normalizer{}.NormalizeConfig(tried))) == 0 {
			values, members = tried, fewer
		}
	}
	return values
}

func textOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return literal(text)
}
