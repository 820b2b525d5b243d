package clitest

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"math/big"
	"net/http"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// Collection is where the emulator keeps a family.
func Collection(f *family.Family) emulator.Collection { return emulator.Collection(path.Base(f.Path)) }

// Has fails the test unless an object, of the server or of state, has the wanted fields, compared as JSON.
// A field that is wanted as nil must be there and null, so that a misspelt name fails.
func Has(t testing.TB, object, want emulator.Object) {
	t.Helper()
	if err := Mismatch(object, want); err != nil {
		t.Fatal(err)
	}
}

// Mismatch is Has as an error.
func Mismatch(object, want emulator.Object) error {
	if object == nil {
		return fmt.Errorf("there is no object, want one with %s", family.Document(want))
	}
	for field, value := range want {
		if _, present := object[field]; !present {
			return fmt.Errorf("the object has no field %s, want %s", field, family.Document(value))
		}
		if got, wanted := family.Document(object[field]), family.Document(value); !family.SameJSON(got, wanted) {
			return fmt.Errorf("%s is %s, want %s", field, got, wanted)
		}
	}
	return nil
}

// OnServer checks the server's object behind a resource.
func OnServer(server *emulator.Server, collection emulator.Collection, address string, want emulator.Object) resource.TestCheckFunc {
	return func(state *terraform.State) error {
		found := state.RootModule().Resources[address]
		if found == nil {
			return fmt.Errorf("%s is not in state", address)
		}
		object, _ := server.Object(collection, found.Primary.ID)
		if err := Mismatch(object, want); err != nil {
			return fmt.Errorf("%s on the server: %w", address, err)
		}
		return nil
	}
}

// Writes returns the requests, other than token exchanges and queries, that tried to change something.
func Writes(server *emulator.Server) []emulator.Request {
	return slices.DeleteFunc(server.Requests(), func(r emulator.Request) bool {
		return r.Method == http.MethodGet || r.Path == "/oauth/token" || r.Path == "/api/query"
	})
}

// Certificate makes a CA certificate, in PEM with its final newline, that expires after the given time.
func Certificate(t testing.TB, life time.Duration) string {
	t.Helper()
	certificate, err := emulator.SelfSigned(&x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "Example CA"}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(life),
	})
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}
