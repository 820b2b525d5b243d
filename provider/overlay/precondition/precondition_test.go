package precondition_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
)

func TestWrite(t *testing.T) {
	for _, kind := range []struct {
		family *family.Family
		writer *precondition.Writer
		fields emulator.Object
	}{
		{families.AnsibleRepository, precondition.IfMatch(), emulator.Object{"name": "a", "git_url": "https://git.example.com/a.git"}},
		{families.AlertRule, precondition.ReadFirst(), emulator.Object{"name": "a"}},
	} {
		for name, test := range map[string]struct {
			edit      emulator.Object
			unwatched []string
			edited    []string
			want      string
		}{
			"no edit":                {want: "ours"},
			"a person's edit":        {edit: emulator.Object{"name": "b", "description": "theirs"}, edited: []string{"description", "name"}, want: "theirs"},
			"an edit that is ours":   {edit: emulator.Object{"description": "ours"}, want: "ours"},
			"an edit to another key": {edit: emulator.Object{"name": "b"}, unwatched: []string{"name"}, want: "ours"},
		} {
			t.Run(kind.family.Name+"/"+name, func(t *testing.T) {
				b := overlaytest.New(t, kind.family)
				state, collection := b.Insert(kind.fields), clitest.Collection(kind.family)
				if test.edit != nil {
					b.Server.Edit(collection, state.Text(family.ID), test.edit)
				}
				target := overlaytest.Text("description", "ours")
				_, err := kind.writer.Write(t.Context(), b.Change(state, state), lifecycle.Write{
					Operation: kind.family.Update, Call: family.Call{Values: target}, Target: target, Unwatched: test.unwatched,
				})
				if edited, ok := errors.AsType[*precondition.EditedError](err); ok != (test.edited != nil) || ok && !slices.Equal(edited.Attributes, test.edited) {
					t.Errorf("got %v, want an edit in %v", err, test.edited)
				}
				clitest.Has(t, b.Server.Objects(collection)[0], emulator.Object{"description": test.want})
			})
		}
	}
}

func TestATagIsTakenOnlyWithItsValues(t *testing.T) {
	b := overlaytest.New(t, families.AnsibleRepository)
	before := overlaytest.Text("name", "a", "etag", "old")
	for name, want := range map[string]string{"a": "new", "renamed since": "old"} {
		c := b.Change(before, before)
		precondition.IfMatch().Observed(t.Context(), c, lifecycle.Observation{Object: overlaytest.Text("name", name, "etag", "new"), Write: &lifecycle.Write{}, Before: before})
		if got := c.State.Text(family.ETag); got != want {
			t.Errorf("with the name %q the tag is %q, want %q", name, got, want)
		}
	}
}
