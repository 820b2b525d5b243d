package emulator

import (
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// accessClass is which of the server's authentication pipelines a route is behind.
type accessClass int

const (
	public accessClass = iota
	keyOrBearer
	bearerOnly
	// bearerOrNobody takes a caller without a good token as nobody, who sees no rows.
	bearerOrNobody
)

func accessClassOf(operation *openapi3.Operation, f *family) accessClass {
	switch {
	case operation.Security == nil:
		return keyOrBearer
	case len(*operation.Security) == 0:
		return public
	case f != nil && f.dialect == jsonAPI:
		return bearerOrNobody
	}
	return bearerOnly
}

// requirement is an operation's x-permission: all of some permissions, or one of some base roles.
type requirement struct {
	permissions []string
	roles       []string
}

func requirementOf(operation *openapi3.Operation) requirement {
	text, _ := operation.Extensions["x-permission"].(string)
	var needs requirement
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if strings.Contains(word, ".") {
			needs.permissions = append(needs.permissions, word)
		} else if slices.Contains(baseRoles, word) {
			needs.roles = append(needs.roles, word)
		}
	}
	return needs
}

// unmetBy names the first thing that the user lacks, or returns "".
func (r requirement) unmetBy(u *user) string {
	for _, permission := range r.permissions {
		if !slices.Contains(u.Permissions, permission) {
			return permission
		}
	}
	if len(r.roles) > 0 && !slices.Contains(r.roles, u.Role) {
		return "role"
	}
	return ""
}

func (c *call) authorize() *reply {
	if c.route.access == public {
		return nil
	}
	token, hasToken := strings.CutPrefix(c.request.Header.Get("Authorization"), "Bearer ")
	switch {
	case c.route.access == keyOrBearer && !hasToken:
		c.caller = c.server.accounts.byKey(c.request.Header.Get("X-API-Key"))
	case !hasToken && !c.reads():
		// Only a bearer token excuses a write from the CSRF check.
		return plainRefusal(http.StatusForbidden)
	case hasToken && (c.route.access == keyOrBearer || !c.behavior.PassiveProxy):
		c.caller = c.server.accounts.byToken(token, c.server.clock.now())
	}

	switch {
	case c.caller == nil && c.route.access == keyOrBearer:
		return explained(http.StatusUnauthorized, "unauthorized", "Invalid or missing credentials")
	case c.caller == nil && c.route.access == bearerOnly:
		return coded(http.StatusUnauthorized, "authentication_required")
	case c.caller == nil:
		return c.authorizeResource(false, false)
	case c.caller.owner.Inactive, c.server.isDeactivated(c.caller.owner.UserID):
		return explained(http.StatusUnauthorized, "unauthorized", "An active user is required")
	case !c.scopeSuffices():
		return c.insufficientScope()
	}
	return c.checkPermission()
}

func (c *call) scopeSuffices() bool {
	provisioning := []Collection{Secrets, Rules, Controllers, Repositories}
	readIsEnough := c.reads() || c.route.isSearch() || c.behavior.LaxScopes && !slices.Contains(provisioning, c.route.collection)
	return slices.ContainsFunc(c.caller.scopes, func(scope string) bool {
		return scope == "write" || scope == "admin" || scope == "read" && readIsEnough
	})
}

func (c *call) insufficientScope() *reply {
	body := Object{"error": "insufficient_scope", "message": "The token's scope does not allow this request"}
	isNarrow := slices.ContainsFunc(c.caller.scopes, func(scope string) bool { return strings.Contains(scope, ".") })
	if isNarrow && c.route.access == keyOrBearer {
		body["granted"] = c.caller.scopes
	}
	return jsonReply(http.StatusForbidden, body)
}

// These are enforced by a resource's policy and not by its controller, which gives another body.
var policyPermissions = []string{"settings.plugins.manage", "settings.rbac.manage", "ansible.repositories.manage"}

func (c *call) checkPermission() *reply {
	lacking := c.route.needs.unmetBy(c.caller.owner)
	switch {
	case c.route.access == bearerOrNobody:
		viewing := c.server.contract.shapes[c.route.collection].list.needs
		return c.authorizeResource(viewing.unmetBy(c.caller.owner) == "", lacking == "")
	case c.route.collection == EdgeSites && (lacking == "" || lacking == "role"):
		return c.authorizeEdgeSites()
	case lacking == "":
		return nil
	case c.route.collection == Checks:
		return explained(http.StatusForbidden, "forbidden", "The permission "+lacking+" is required")
	case slices.Contains(policyPermissions, lacking):
		return policyRefusal()
	}
	return plainRefusal(http.StatusForbidden)
}

func policyRefusal() *reply {
	return explained(http.StatusForbidden, "forbidden", "You do not have permission to perform this action")
}

// authorizeResource refuses only what would not already fail for want of a visible row.
func (c *call) authorizeResource(mayView, mayAct bool) *reply {
	c.blind = !mayView
	if !mayAct && (mayView || c.route.Method == http.MethodPost) {
		return jsonAPIRefusal(http.StatusForbidden, "forbidden", "forbidden", "")
	}
	return nil
}
