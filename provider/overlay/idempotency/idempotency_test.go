package idempotency_test

import (
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/idempotency"
)

const key = "3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54"

func create(t *testing.T, strategy idempotency.Strategy, c *lifecycle.Change) (family.Record, error) {
	values := c.Family.Sendable(c.Planned, c.Family.Writable())
	return strategy.Create(t.Context(), c, lifecycle.Write{Operation: c.Family.Create, Call: family.Call{Values: values}, Target: values})
}

func repository() family.Record {
	return overlaytest.Text("name", "a", "git_url", "https://git.example.com/a.git", idempotency.KeyArgument, key)
}

func TestALostAnswerMakesOneObject(t *testing.T) {
	profile := records.Merged(overlaytest.Text("name", "a"), family.Record{"permissions": types.SetValueMust(types.StringType, nil)})
	for f, test := range map[*family.Family]struct {
		strategy idempotency.Strategy
		planned  family.Record
	}{families.AnsibleRepository: {&idempotency.Keyed{}, repository()}, families.RoleProfile: {&idempotency.Unkeyed{}, profile}} {
		b := overlaytest.New(t, f)
		before := len(b.Server.Objects(clitest.Collection(f)))
		b.Server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.LoseAnswer()})
		object, err := create(t, test.strategy, b.Change(nil, test.planned))
		held, _ := b.Server.Named(clitest.Collection(f), "a")
		if made := len(b.Server.Objects(clitest.Collection(f))) - before; err != nil || made != 1 || object.Text(family.ID) != held.Text("id") {
			t.Errorf("%s: made %d, got %v, %v", f.Name, made, object, err)
		}
	}
}

func TestTwoCreatesCannotShareAnObject(t *testing.T) {
	b, keyed := overlaytest.New(t, families.AnsibleRepository), &idempotency.Keyed{}
	if _, err := create(t, keyed, b.Change(nil, repository())); err != nil {
		t.Fatal(err)
	}
	second := b.Change(nil, repository())
	if object, _ := create(t, keyed, second); object != nil {
		t.Errorf("the second create got %v", object)
	}
	overlaytest.Says(t, second, "Two resources would share")
}

func TestAKeyIsRefusedWhileItsObjectLives(t *testing.T) {
	b, keyed := overlaytest.New(t, families.AnsibleRepository), &idempotency.Keyed{}
	read := b.Change(records.Merged(repository(), overlaytest.Text("id", "one")), nil)
	keyed.Observed(t.Context(), read, lifecycle.Observation{Object: read.State})
	plan := b.Change(nil, repository())
	keyed.Review(t.Context(), plan)
	overlaytest.Says(t, plan, "needs a new idempotency_key")

	keyed.Absent(t.Context(), read)
	plan = b.Change(nil, repository())
	keyed.Review(t.Context(), plan)
	overlaytest.Says(t, plan)
}
