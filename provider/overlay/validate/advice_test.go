package validate_test

import (
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/validate"
)

func TestARemedyFollowsOnlyItsOwnRefusal(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialSecret)
	f := b.Parts.Family
	for code, want := range map[string]string{"credential_method_not_found": "auth_method", "something_else": ""} {
		b.Server.Inject(emulator.Fault{Effect: emulator.Respond(http.StatusBadRequest, "application/json", `{"error":"`+code+`"}`)})
		failure := &lifecycle.Failure{Refusal: client.AsError(b.Parts.Store.Probe(t.Context(), f))}
		validate.Advice{}.Explain(t.Context(), b.Change(nil, nil), failure)
		if failure.Path.String() != want || (len(failure.Paragraphs) == 1) != (want != "") {
			t.Errorf("%s: %q at %q", code, failure.Paragraphs, failure.Path)
		}
	}
}
