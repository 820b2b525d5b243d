package export

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

const secretType = "serviceradar_network_credential_secret"

func uuidOf(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

func object(n int, name string, more ...string) family.Record {
	row := family.Record{"id": types.StringValue(uuidOf(n)), "name": types.StringValue(name)}
	for pair := range slices.Chunk(more, 2) {
		row[pair[0]] = types.StringValue(pair[1])
	}
	return row
}

func TestALaterObjectTakesNoEarlierLabel(t *testing.T) {
	var rows []family.Record
	want := []string{"lab_a_3", "lab_a_2_2", "lab_a_2", "lab_a"}
	for i, name := range []string{"Lab A", "lab-a", "lab_a_2", "Lab A"} {
		rows = slices.Insert(rows, 0, object(9-i, name, "inserted_at", "2026-01-01T00:00:00"+[]string{"Z", ".1Z", ".15Z", ".2Z"}[i]))
		if got := labels(families.NetworkCredentialRule, rows, newNames()); !slices.Equal(got, want[3-i:]) {
			t.Errorf("the labels are %q, want %q", got, want[3-i:])
		}
	}
}

func TestAnAddressNeverPassesOnWhereAgeIsUnknown(t *testing.T) {
	var rows []family.Record
	owners := map[string]string{}
	for i, name := range []string{"Lab A", "lab_a", "lab-a", "lab_a_2"} {
		rows = slices.Insert(rows, 0, object(9-i, name))
		for j, label := range labels(families.AlertRule, rows, newNames()) {
			if owner, known := owners[label]; known && owner != rows[j].Text("id") {
				t.Errorf("%s passed from %s to %s", label, owner, rows[j].Text("id"))
			}
			owners[label] = rows[j].Text("id")
		}
	}
	if owners["lab_a"] != uuidOf(9) || owners["lab_a_2"] != uuidOf(6) {
		t.Errorf("an object without a namesake lacks its plain label: %v", owners)
	}
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAddsToARootInUse(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"ansible_controllers.tofu": "terraform {}\r\nresource \"" + secretType + "\" \"main\" {}\r\nresource \"" + secretType + "\" \"named\" {}\r\n" +
			"import {\n to = " + secretType + ".named\n id = \"name:s3\"\n}\nremoved {\n from = serviceradar_ansible_controller.awx_2\n}\n",
		"more.tf.json": `{"resource": {"serviceradar_ansible_controller": {"awx": {}}}, "variable": {"x": {}},
			"import": [{"to": "module.m.` + secretType + `.x", "identity": {"id": "` + uuidOf(4) + `"}}]}`,
	})
	into, claims, err := destination(Options{Folder: folder, Progress: io.Discard, States: [][]tfstate.Instance{
		{{Address: secretType + ".main", Type: secretType, Name: "main", ID: uuidOf(5)}},
		{
			{Address: secretType + `.main["a"]`, Type: secretType, Name: "main", ID: uuidOf(1)},
			{Address: "module.m." + secretType + ".main", Module: "module.m", Type: secretType, Name: "main", ID: uuidOf(2)},
			{Address: "serviceradar_ansible_controller.awx", Type: "serviceradar_ansible_controller", Name: "awx", ID: uuidOf(20)},
			{Address: "serviceradar_ansible_controller.awx_3", Type: "serviceradar_ansible_controller", Name: "awx_3", ID: uuidOf(21)},
		},
	}})
	if err != nil {
		t.Fatal(err)
	}
	found := contents{hooks: hooks.New(), objects: map[*family.Family][]family.Record{}}
	for n := 1; n <= 5; n++ {
		found.objects[families.NetworkCredentialSecret] = append(found.objects[families.NetworkCredentialSecret], object(n, fmt.Sprint("s", n)))
		found.objects[families.AnsibleController] = append(found.objects[families.AnsibleController],
			object(10+n, "awx", "inserted_at", "2026-01-01T00:00:00Z", "sync_credential_secret_id", uuidOf(n)))
	}
	files := newModule(found, into, claims, io.Discard).files("", "")
	if len(files) != 1 || files[0].name != "ansible_controllers_2.tf" {
		t.Fatalf("the files are %s", files)
	}
	text := strings.Join(strings.Fields(string(files[0].content)), " ")
	for i, want := range []string{secretType + `.main["a"].id`, `"` + uuidOf(2) + `"`, secretType + ".named.id", `"` + uuidOf(4) + `"`, `"` + uuidOf(5) + `"`} {
		_, block, _ := strings.Cut(text, fmt.Sprintf(`"awx_%d" {`, i+4))
		if block, _, _ = strings.Cut(block, "import {"); !strings.Contains(block, "sync_credential_secret_id = "+want) {
			t.Errorf("awx_%d does not refer to %s: %s", i+4, want, block)
		}
	}
	if got := into.variables.claim("x"); got != "x_2" {
		t.Errorf("a second variable x is called %s", got)
	}
}

func TestRefusesAFolderThatItCannotAccountFor(t *testing.T) {
	for content, want := range map[string]string{
		"resource {": "could not be read",
		"import {\n for_each = var.ids\n to = " + secretType + ".x[each.key]\n id = each.value\n}\n": "not applied yet",
	} {
		_, _, err := destination(Options{Folder: folderWith(t, map[string]string{"main.tf": content}), States: [][]tfstate.Instance{nil}})
		if text := fmt.Sprint(err); !strings.Contains(text, want) || !strings.Contains(text, "main.tf:1") {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestTenTimesTheNamesakesCostTenTimesTheMemory(t *testing.T) {
	allocated := func(size int) float64 {
		var rows []family.Record
		for n := range size {
			rows = append(rows, object(n, "same", "inserted_at", "2026-01-01T00:00:00Z"))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		newModule(contents{hooks: hooks.New(), objects: map[*family.Family][]family.Record{families.AnsibleController: rows}}, emptyRoot(), nil, io.Discard).files("", "")
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if ratio := allocated(6000) / allocated(600); ratio > 12 {
		t.Errorf("6,000 objects allocate %.1f times what 600 do", ratio)
	} else {
		t.Logf("ratio %.1f", ratio)
	}
}
