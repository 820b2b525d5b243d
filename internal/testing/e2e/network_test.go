package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// behindIngress has the server want a client certificate and the header X-Gate, and hide all but its API.
func behindIngress(t *testing.T, server *emulator.Server) (certificate, key, token string) {
	t.Helper()
	certificate, key, err := emulator.NewClientCertificate()
	if err != nil {
		t.Fatal(err)
	}
	token = "g4t3-s3rv1c3-t0k3n"
	server.Configure(func(b *emulator.Behavior) {
		b.Ingress = emulator.Ingress{ClientCertificate: certificate, Header: "X-Gate", Token: token, Elsewhere: http.StatusNotFound}
	})
	return certificate, key, token
}

func TestIngressVariablesAndTheDebugLog(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	certificate, key, token := behindIngress(t, server)
	w.Env["SERVICERADAR_CLIENT_CERTIFICATE"], w.Env["SERVICERADAR_CLIENT_KEY"], w.Env["SERVICERADAR_HEADERS"] = certificate, key, "X-Gate: "+token
	w.Exec(clitest.Binary(), "check").Succeeds("ok credential")

	server.ResetRequests()
	server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.Drop()})
	w.Env["TF_LOG_PROVIDER"] = "DEBUG"
	w.Configure(clitest.Repository("test") + `data "serviceradar_network_credential_rules" "some" { scope_value = "in-the-query" }`)
	output := w.Apply().Succeeds("1 added").Output
	var logged, sent []string
	for _, match := range regexp.MustCompile(`\[DEBUG\].*: ([A-Z]+ /\S+): (\d+|no answer) in \d+ms`).FindAllStringSubmatch(output, -1) {
		logged = append(logged, match[1])
	}
	for _, request := range server.Requests() {
		sent = append(sent, request.Method+" "+request.Path)
	}
	slices.Sort(logged)
	slices.Sort(sent)
	if !slices.Equal(logged, sent) || !strings.Contains(output, ": no answer in ") || !strings.Contains(output, ": 201 in ") {
		t.Errorf("logged %q, and sent %q:\n%s", logged, sent, output)
	}
}

func TestAHeaderThatIsNotKnownYetIsRefused(t *testing.T) {
	t.Parallel()
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure(clitest.Repository("test") + `
		resource "terraform_data" "gate" {}
		provider "serviceradar" { headers = { X-Gate = terraform_data.gate.id } }`)
	w.Run("plan").Fails("headers is not known yet")
}
