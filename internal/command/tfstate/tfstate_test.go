package tfstate_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
)

const stored = `{"version": 4, "lineage": "l", "resources": [
  {"mode": "managed", "type": "random_id", "name": "r", "instances": [{"attributes": {"id": "hunter2"}}]},
  {"mode": "data", "type": "serviceradar_user", "name": "u", "instances": [{"attributes": {"id": "1"}}]},
  {"mode": "managed", "type": "serviceradar_user", "name": "u", "instances": [
    {"index_key": 0, "attributes": {"id": "2"}}, {"index_key": 0, "deposed": "00ff", "attributes": {"id": "3"}}]},
  {"module": "module.a[0].module.b", "mode": "managed", "type": "serviceradar_declarative_check", "name": "c", "instances": [
    {"index_key": "é \"${x}", "attributes": {"id": "4", "slug": "disk"}}]}]}
`

const shown = `{"format_version": "1.0", "values": {"root_module": {"resources": [
  {"mode": "managed", "type": "random_id", "name": "r", "values": {"id": "hunter2"}},
  {"mode": "data", "type": "serviceradar_user", "name": "u", "values": {"id": "1"}},
  {"mode": "managed", "type": "serviceradar_user", "name": "u", "index": 0, "values": {"id": "2"}},
  {"mode": "managed", "type": "serviceradar_user", "name": "u", "index": 0, "deposed_key": "00ff", "values": {"id": "3"}}],
  "child_modules": [{"address": "module.a[0]", "child_modules": [{"address": "module.a[0].module.b", "resources": [
    {"mode": "managed", "type": "serviceradar_declarative_check", "name": "c", "index": "é \"${x}", "values": {"id": "4", "slug": "disk"}}]}]}]}}}
`

func TestEveryFormatAndEncodingGivesTheSameInstances(t *testing.T) {
	want := []tfstate.Instance{
		{Address: "random_id.r", Type: "random_id", Name: "r"},
		{Address: "data.serviceradar_user.u", Type: "serviceradar_user", Name: "u", Data: true, ID: "1"},
		{Address: "serviceradar_user.u[0]", Type: "serviceradar_user", Name: "u", ID: "2"},
		{Address: "serviceradar_user.u[0]", Type: "serviceradar_user", Name: "u", ID: "3", Deposed: true},
		{
			Address: `module.a[0].module.b.serviceradar_declarative_check.c["é \"$${x}"]`, Module: "module.a[0].module.b",
			Type: "serviceradar_declarative_check", Name: "c", ID: "4", Key: "disk",
		},
	}
	for _, state := range []string{stored, shown} {
		for _, saved := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			text, err := saved.NewEncoder().String(strings.ReplaceAll(state, "\n", "\r\n"))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := tfstate.ReadFiles([]string{"-", "-"}, strings.NewReader(text)); err != nil || len(got) != 1 || !reflect.DeepEqual(got[0], want) {
				t.Errorf("%.20s in %s gives %+v, %v", state, saved, got, err)
			}
		}
	}
}

func TestOtherFilesAreNamedAndNeverQuoted(t *testing.T) {
	for text, want := range map[string]string{
		" \r\n":                     "is empty",
		`{"format_version": "1.0"}`: "is an empty state",
		`{"version": 4, "lineage": "hunter2", "resources": []}`:         "is an empty state",
		`{"lineage": "l", "encrypted_data": "hunter2"}`:                 "is an encrypted state",
		`{"format_version": "1.2", "planned_values": {"a": "hunter2"}}`: "is a plan",
		"PK\x03\x04hunter2": "is a saved plan",
		`{"version": 3, "lineage": "l", "backend": {"config": "hunter2"}}`: "which backend",
		`{"version": 3, "lineage": "l", "modules": ["hunter2"]}`:           "another format",
		`{"version": "hunter2"}`: "not a Terraform state",
		`["hunter2"]`:            "not a Terraform state",
		`password = "hunter2"`:   "not JSON",
		stored[:150]:             "cut short",
		stored + stored:          "not JSON",
		`{"version": 4, "lineage": "l", "resources": "hunter2"}`:           "damaged",
		strings.Replace(stored, `"id": "2"`, `"id": ["hunter2"]`, 1):       "damaged",
		strings.Replace(shown, `"index": 0`, `"index": {"hunter2": 1}`, 1): "damaged",
	} {
		_, err := tfstate.ReadFiles([]string{"-"}, strings.NewReader(text))
		if err == nil || !strings.HasPrefix(err.Error(), "standard input ") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}
