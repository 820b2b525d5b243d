package clitest

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// Arguments reads a resource's arguments, written as one JSON object.
func Arguments(t testing.TB, f *family.Family, document string) family.Record {
	t.Helper()
	values, all := family.Record{}, slices.Concat(f.Attributes, f.Local)
	for name, member := range family.Members(document) {
		written, err := records.FromJSON(string(member))
		i := slices.IndexFunc(all, func(a family.Attribute) bool { return a.Name == name })
		if err != nil || i < 0 {
			t.Fatalf("%s is no argument, or no JSON: %v", name, err)
		}
		values[name] = records.Parse(&all[i], written)
	}
	if len(values) == 0 {
		t.Fatalf("no arguments in %s", document)
	}
	return values
}

// RecordedGraph is a check's arguments, with the status that ServiceRadar's runner gave it in each situation.
type RecordedGraph struct {
	Check  json.RawMessage              `json:"check"`
	Status map[string]monitoring.Status `json:"status"`
}

// RecordedVerdicts reads the situations, by name, and the graphs.
func RecordedVerdicts(t *testing.T) (map[string]graph.Conditions, []RecordedGraph) {
	t.Helper()
	var file struct {
		Situations map[string]graph.Conditions `json:"situations"`
		Graphs     []RecordedGraph             `json:"graphs"`
	}
	if err := json.Unmarshal([]byte(ProjectFile(t, "internal/monitoring/graph/testdata/runner-verdicts.json")), &file); err != nil {
		t.Fatal(err)
	}
	return file.Situations, file.Graphs
}
