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
	return clitest.Block("user", label, append([]string{fmt.Sprintf(`email = "%s@example.com"`, label), `password_wo = "an invented password"`}, lines...)...)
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
	w.Run("plan", "-replace=serviceradar_user.test").Fails("keeps the email that the new one needs")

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

func TestNoUserIsDeactivatedForACreateThatMustFail(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	team := func(names string) string {
		return userBlock("team", "count = length("+names+")", `email = "${`+names+`[count.index]}@example.com"`)
	}
	w.deploy(team(`["a", "b", "c"]`))
	holder := userOn(t, w.server, "b@example.com").Text("id")
	unknown := "resource \"terraform_data\" \"names\" { input = [\"a\", \"b\", \"c\"] }\n" +
		userBlock("team", "count = 3", `email = "${terraform_data.names.output[count.index]}@example.com"`)
	for config, says := range map[string][]string{
		team(`["b", "c"]`):                     {`Cannot replace user "a@example.com"`, holder, "moved {", "import {"},
		team(`["B", "a", "c"]`):                {`Cannot replace user "a@example.com"`, `Cannot replace user "b@example.com"`},
		team(`["a"]`) + userBlock("b"):         {`Cannot create user "b@example.com"`, holder, "moved {"},
		unknown:                                {"email is not known until apply"},
		userBlock("new", "password_wo = null"): {"could never sign in", "role_mappings", "name:EMAIL"},
	} {
		w.Configure(config)
		w.Apply().Fails(says...)
	}
	nothingWasWritten(t, w.server)

	w.server.Inject(emulator.Fault{Path: "/local-login", Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
	w.Configure(team(`["a", "b", "c"]`) + userBlock("new", "local_login_enabled = false"))
	w.Apply().Fails("is tainted")
	w.Apply().Fails(`Cannot create user "new@example.com"`, "terraform untaint")
	w.Run("untaint", "serviceradar_user.new").Succeeds()
	w.Apply().Succeeds("0 added, 1 changed, 0 destroyed")
	clitest.Has(t, userOn(t, w.server, "new@example.com"), emulator.Object{"status": "active", "local_login_enabled": false})
}

func TestADeletedProfileGivesWayToTheBuiltInOne(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	profile := clitest.Block("role_profile", "wide", `name = "wide"`, `permissions = ["devices.update"]`)
	const wide = "role_profile_id = serviceradar_role_profile.wide.id"
	has := func(email, profile string) {
		t.Helper()
		clitest.Has(t, userOn(t, w.server, email), emulator.Object{"role_profile_id": w.id(emulator.RoleProfiles, profile)})
	}
	w.deploy(profile + userBlock("a", wide, `role = "operator"`) + userBlock("b", wide) + userBlock("never"))
	w.server.Edit(emulator.Users, userOn(t, w.server, "never@example.com").Text("id"), emulator.Object{"role_profile_id": w.id(emulator.RoleProfiles, "Admin")})

	w.Configure(profile + userBlock("a", `role = "operator"`) + userBlock("b", wide) + userBlock("never"))
	w.Apply().Succeeds("role_profile_id", "0 added, 1 changed")
	has("a@example.com", "Operator")
	w.Settled()

	// The profile goes in the same apply as its last holder's argument.
	w.Configure(userBlock("a", `role = "helpdesk"`) + userBlock("b") + userBlock("never"))
	w.Apply().Succeeds("0 added, 2 changed, 1 destroyed")
	has("a@example.com", "Helpdesk")
	has("b@example.com", "Viewer")
	has("never@example.com", "Admin")
	w.Settled()
}

func TestCreatesShareOneListing(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Configure(userBlock("many", "count = 80", `email = "user-${count.index}@example.com"`) + clitest.Block("edge_site", "many", "count = 20", `name = "Site ${count.index}"`))
	w.Apply().Succeeds("100 added")
	// The plan and the apply are a process each.
	if users, sites := attemptsAt(w.server, http.MethodGet, "/users"), attemptsAt(w.server, http.MethodGet, "/edge-sites"); users != 2 || sites != 1 {
		t.Errorf("users were listed %d times and sites %d, want 2 and 1", users, sites)
	}
}
