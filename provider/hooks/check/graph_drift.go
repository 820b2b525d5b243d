package check

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// graphDrift describes how the server's graph differs from the one that a shorthand stands for, with none of its values;
// "" if it does not. Both records are normalized.
func graphDrift(wanted, remote family.Record) string {
	// The shorthand says whether the credential is part of the graph.
	remote = views.DeclarativeCheckOf(maps.Clone(remote)).SetHTTP(views.DeclarativeCheckOf(wanted).HTTP()).Record()
	ids := differingParts(wanted, remote)
	if len(ids) > 0 {
		ids = slices.MinFunc([][]string{ids, differingParts(withoutCutRow(wanted), remote)}, func(x, y []string) int { return len(x) - len(y) })
	}
	if len(ids) == 0 {
		return ""
	}
	encoded := map[string]json.RawMessage{}
	for key, part := range graphParts(remote) {
		encoded[key] = part.attribute.Encode(part.attribute.Canonical(part.value))
	}
	digest := sha256.Sum256([]byte(remote.Text(family.ID) + family.Document(encoded)))
	return fmt.Sprintf("%x: the server's graph differs in %s", digest[:6], strings.Join(ids, ", "))
}

// withoutCutRow gives a shorthand the graph that release 0.3.0 stored for it. That has the same verdicts, so it is no drift.
func withoutCutRow(wanted family.Record) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(wanted))
	if !check.HTTP().IsKnown() {
		return wanted
	}
	delete(check.Record(), check.Nodes().Attribute().Name)
	c := codec.Check(check.Record())
	c.AssumeAgentTimeouts()
	c.Shorthand.LacksCutRow = true
	c.SetShorthand(c.Shorthand)
	return codec.WriteCheck(check.Record(), c)
}

// differingParts names the nodes in which two graphs differ, in any order, with both ends of each edge that does.
func differingParts(x, y family.Record) []string {
	left := graphParts(x)
	right := graphParts(y)
	either := maps.Clone(left)
	maps.Copy(either, right)
	var ids []string
	for key, part := range either {
		if !part.attribute.Same(left[key].value, right[key].value) {
			ids = append(ids, strings.Fields(key)...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// graphPart is a piece of a graph that is compared by itself, with every key that the server stores.
type graphPart struct {
	attribute *family.Attribute
	value     attr.Value
}

// graphParts gives each node under its ID, and the handles of each edge under the IDs of its ends.
func graphParts(values family.Record) map[string]graphPart {
	check := views.DeclarativeCheckOf(values)
	parts := map[string]graphPart{}
	for _, n := range check.Nodes().All() {
		parts[n.ID().Value()] = graphPart{n.Attribute(), n.Stored()}
	}
	for _, e := range check.Edges().All() {
		ends := e.Source().Value() + " " + e.Target().Value()
		parallel, _ := parts[ends].value.(types.String)
		handles := parallel.ValueString() + e.SourceHandle().Value() + ">" + e.TargetHandle().Value()
		parts[ends] = graphPart{e.Source().Attribute(), types.StringValue(handles)}
	}
	if !check.HTTP().CredentialSecretID().IsNull() {
		for _, argument := range credentialArguments(check) {
			a := argument.Attribute()
			parts[a.Name] = graphPart{a, values[a.Name]}
		}
	}
	return parts
}
