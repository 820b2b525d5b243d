package access_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/access"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func TestAMissingRouteForLocalLoginIsExplained(t *testing.T) {
	t.Parallel()
	b, notFound := overlaytest.New(t, families.User), &client.Error{Status: http.StatusNotFound}
	for name, each := range map[string]struct {
		held      types.Bool
		changed   string
		refusal   *client.Error
		explained bool
	}{
		"old server":       {types.BoolNull(), "local_login_enabled", notFound, true},
		"new server":       {types.BoolValue(true), "local_login_enabled", notFound, false},
		"another argument": {types.BoolNull(), "role", notFound, false},
		"another refusal":  {types.BoolNull(), "local_login_enabled", &client.Error{Status: http.StatusForbidden}, false},
	} {
		prior := family.Record{family.ID: types.StringValue("1"), "local_login_enabled": each.held}
		c := b.Change(prior, family.Record{"local_login_enabled": types.BoolValue(false)})
		c.State, c.Changed = prior, []string{each.changed}
		f := &lifecycle.Failure{Err: each.refusal, Refusal: each.refusal, Paragraphs: []string{"refused"}}
		if (access.User{}).Explain(t.Context(), c, f); strings.Contains(f.Paragraphs[0], "too old") != each.explained {
			t.Errorf("%s: got %q", name, f.Paragraphs)
		}
	}
}
