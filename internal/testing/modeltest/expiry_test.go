package modeltest

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// An expired token makes each list empty, which must not pass for a policy that has lost its steps or links.
func TestRouteDoesNotDriftWhenTheTokenExpiresBetweenLists(t *testing.T) {
	t.Parallel()
	for _, list := range []string{"escalation-policies", "escalation-steps", "notification-channels", "step_channels"} {
		t.Run(list, func(t *testing.T) {
			t.Parallel()
			server := clitest.Server(t)
			server.AddChannel("pager")
			tf, route := newTerraform(t, server), families.NotificationRoute
			tf.configure()
			state, failure := tf.apply(route, instance{}, emulator.Object{nameField: "Shop", stepsField: stepChoices[0]})
			if failure != "" {
				t.Fatal(failure)
			}
			var expired atomic.Bool
			server.Intercept(func(request *http.Request) emulator.Effect {
				if strings.Contains(request.URL.RequestURI(), list) && !expired.Swap(true) {
					server.ExpireTokens()
				}
				return nil
			})
			tf.configure()
			if refreshed, failure := tf.refresh(route, state); failure != "" || changes(state, refreshed) || !expired.Load() {
				t.Errorf("the refresh gave the steps %v and said %q; the token expired: %v", refreshed.values[stepsField], failure, expired.Load())
			}
		})
	}
}
