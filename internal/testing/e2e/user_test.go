package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func userBlock(label string, lines ...string) string {
	return clitest.Block("user", label, append([]string{fmt.Sprintf(`email = "%s@example.com"`, label)}, lines...)...)
}

func userOn(t *testing.T, server *emulator.Server, email string) emulator.Object {
	t.Helper()
	users := server.Objects(emulator.Users)
	i := slices.IndexFunc(users, func(u emulator.Object) bool { return u.Text("email") == email })
	if i < 0 {
		t.Fatalf("the server has no user %s", email)
	}
	return users[i]
}

func TestAUsersLife(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	for i := range 120 {
		w.server.Insert(emulator.Users, emulator.Object{"email": fmt.Sprintf("other-%d@example.com", i)})
	}
	w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: "/users", Effect: emulator.LoseAnswer()})
	w.Configure(userBlock("test", `email = "Test@Example.com"`, `display_name = "On call"`, "active = false", "local_login_enabled = false", `password_wo = "a long enough one"`))
	w.Apply().Succeeds("can never sign in by SSO", "1 added")
	made := userOn(t, w.server, "Test@Example.com")
	clitest.Has(t, made, emulator.Object{"status": "inactive", "local_login_enabled": false, "has_password": true, "role": "viewer"})
	if strings.Contains(w.Read("terraform.tfstate"), "long enough") {
		t.Error("the password is in state")
	}

	w.Configure(userBlock("test", `role = "Operator"`, "local_login_enabled = true"))
	w.Apply().Succeeds(`display_name of user "Test@Example.com" stays in force`, "0 added, 1 changed")
	clitest.Has(t, userOn(t, w.server, "Test@Example.com"), emulator.Object{"status": "active", "local_login_enabled": true, "role": "operator", "display_name": "On call"})
	w.Run("plan", "-replace=serviceradar_user.test").Fails("would keep the address")

	w.Apply("-destroy").Succeeds("This plan deactivates user")
	clitest.Has(t, userOn(t, w.server, "Test@Example.com"), emulator.Object{"status": "inactive"})
	// The oldest user is past the list's default of 100.
	w.Configure(userBlock("test") + userBlock("other-0"))
	w.Apply().Fails(fmt.Sprintf("id = %q", made.Text("id")), fmt.Sprintf("id = %q", userOn(t, w.server, "other-0@example.com").Text("id")))
	clitest.Has(t, userOn(t, w.server, "Test@Example.com"), emulator.Object{"status": "inactive"})
}

func TestAnSSOUserIsImportedAndCannotLockItselfOut(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.server.SignInBySSO("sso@example.com", emulator.Object{"role": "admin", "display_name": "First"})
	w.Env["SERVICERADAR_API_TOKEN"] = w.server.Account(emulator.Account{UserID: userOn(t, w.server, "sso@example.com").Text("id")}).APIToken
	w.Configure(userBlock("sso") + "import {\nto = serviceradar_user.sso\nid = \"name:SSO@example.com\"\n}\n")
	w.Apply().Succeeds("1 imported, 0 added, 0 changed").Without("SSO rewrites")
	w.server.SignInBySSO("sso@example.com", emulator.Object{"display_name": "Second"})
	w.Settled()

	w.Configure(userBlock("sso", `role = "viewer"`))
	w.Run("plan").Fails("Cannot demote", "SSO rewrites role")
	w.Configure("")
	w.Run("plan").Fails("Cannot deactivate", "whose credential this run uses")
	nothingWasWritten(t, w.server)
}
