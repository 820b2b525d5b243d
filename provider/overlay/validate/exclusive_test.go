package validate_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/validate"
)

func TestAnEmptyStringExcludesNothing(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialRule)
	for bundle, want := range map[string][]string{" \n": nil, "a bundle": {"Conflicting arguments"}} {
		c := b.Change(nil, overlaytest.Text("ca_bundle_pem", bundle, "server_cert_fingerprint", "sha256:00"))
		validate.Exclusive{}.Validate(c)
		overlaytest.Says(t, c, want...)
	}
}
