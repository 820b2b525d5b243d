package emulator

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	localLogin       = "local_login_enabled"
	shortestPassword = 12
)

var emailPattern = regexp.MustCompile(`^\S+@\S+$`)

func userFamily() *family {
	return &family{
		dialect: framework,
		order:   newestFirst,
		initial: Object{"role": "viewer", "status": "active", localLogin: true},
		admit: func(body Object) {
			maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil || value == "" })
		},
		validate: validateUser,
		complete: func(_ *Server, _, after *row) { hidePassword(after) },
		absent:   func(*call) *reply { return unexplainedValidationError() },
		operations: map[string]operation{
			"listUsers":         (*call).listUsers,
			"createUser":        withKnownRole("role", (*call).create),
			"updateUser":        withKnownRole("role", (*call).update),
			"deactivateUser":    func(c *call) *reply { return c.changeUser(Object{"status": "inactive"}) },
			"reactivateUser":    func(c *call) *reply { return c.changeUser(Object{"status": "active"}) },
			"setUserLocalLogin": (*call).setLocalLogin,
		},
	}
}

// withKnownRole refuses an unknown role before anything else is looked at.
func withKnownRole(field string, next operation) operation {
	return func(c *call) *reply {
		body, _ := decodeObject(c.body) // the next operation refuses what is not JSON
		if role := body[field]; role != nil && role != "" && !slices.Contains(baseRoles, body.Text(field)) {
			return coded(http.StatusBadRequest, field+" must be one of: viewer, helpdesk, operator, admin")
		}
		return next(c)
	}
}

// listUsers ignores a filter whose value it does not know.
func (c *call) listUsers() *reply {
	wanted := filter{}
	for field, known := range map[string][]string{"role": baseRoles, "status": {"active", "inactive"}} {
		if value := c.request.URL.Query().Get(field); slices.Contains(known, value) {
			wanted[field] = []string{value}
		}
	}
	limit, err := strconv.Atoi(c.request.URL.Query().Get("limit"))
	if err != nil || limit < 1 {
		limit = 100
	}
	return jsonReply(http.StatusOK, c.renderAll(c.matching(wanted, limit)))
}

func validateUser(c *call, before, after *row) *reply {
	email, password, profile := after.fields.Text("email"), after.fields.Text("password"), after.fields.Text("role_profile_id")
	isNewProfile := profile != "" && (before == nil || before.fields.Text("role_profile_id") != profile)
	switch {
	case before == nil && !emailPattern.MatchString(email):
		return invalidField("email", "has an invalid format")
	case before == nil && c.server.userAt(email) != nil:
		return invalidField("email", "has already been taken")
	case password != "" && utf8.RuneCountInString(password) < shortestPassword:
		return invalidField("password", "length must be greater than or equal to %{min}")
	case isNewProfile && c.server.table(RoleProfiles).rows[profile] == nil:
		return invalidField("role_profile_id", "does not exist")
	case before != nil && isActiveAdmin(before) && !isActiveAdmin(after) && !c.hasAdminBesides(before):
		return invalidField("role", "cannot remove the last active admin")
	}
	hidePassword(after)
	return nil
}

func isActiveAdmin(user *row) bool {
	return user.fields.Text("role") == adminRole && user.fields.Text("status") == "active"
}

// hasAdminBesides counts rows of Users alone, and no Account that lacks one.
func (c *call) hasAdminBesides(user *row) bool {
	return slices.ContainsFunc(c.table.sorted, func(other *row) bool { return other != user && isActiveAdmin(other) })
}

func hidePassword(user *row) {
	if password := user.fields.Text("password"); password != "" {
		user.material, user.fields["has_password"] = map[string]string{"password": password}, true
	}
	delete(user.fields, "password")
}

func (c *call) changeUser(changes Object) *reply {
	before, refusal := c.find()
	if refusal != nil {
		return refusal
	}
	after := before.with(changes)
	if refusal := c.validate(before, after); refusal != nil {
		return refusal
	}
	return c.show(http.StatusOK, c.save(before, after))
}

// setLocalLogin takes anything but {"enabled":true} as off.
func (c *call) setLocalLogin() *reply {
	if c.behavior.EarlyIdentity {
		return plainRefusal(http.StatusNotFound)
	}
	body, _ := decodeObject(c.body)
	return c.changeUser(Object{localLogin: body.flag("enabled")})
}

func (s *Server) userAt(email string) *row {
	for _, user := range s.table(Users).sorted {
		if strings.EqualFold(user.fields.Text("email"), email) {
			return user
		}
	}
	return nil
}

func (s *Server) isDeactivated(userID string) bool {
	if userID == "" {
		return false
	}
	user, _ := s.Object(Users, userID)
	return user.Text("status") == "inactive"
}

func (s *Server) detachProfile(id string) {
	users := s.table(Users)
	for _, user := range slices.Clone(users.sorted) {
		if user.fields.Text("role_profile_id") == id {
			s.replace(users, user, user.with(Object{"role_profile_id": nil}))
		}
	}
}

// SignInBySSO makes the user at a first sign-in, and returns its ID. Each sign-in writes the "display_name", "role" and
// "role_profile_id" that it is given, but never demotes an admin. It changes nothing and returns "" for an address that
// a local or deactivated user holds.
func (s *Server) SignInBySSO(email string, granted Object) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.now().Format(time.RFC3339)
	changes := granted.only([]string{"display_name", "role", "role_profile_id"}).jsonCopy().
		with(Object{"last_auth_method": "oidc", "last_login_at": now, "authenticated_at": now})
	users, before := s.table(Users), s.userAt(email)
	switch {
	case before == nil:
		return s.insert(users, changes.with(Object{"email": email, "has_external_id": true, localLogin: false, "confirmed_at": now})).id()
	case !before.fields.flag("has_external_id"), before.fields.Text("status") != "active":
		return ""
	case isActiveAdmin(before):
		delete(changes, "role")
	}
	return s.replace(users, before, before.with(changes)).id()
}
