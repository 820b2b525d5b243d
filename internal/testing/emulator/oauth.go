package emulator

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

func (c *call) exchangeClientCredentials() *reply {
	return c.tokenOrRefusal().withHeader("Cache-Control", "no-store").withHeader("Pragma", "no-cache")
}

func (c *call) tokenOrRefusal() *reply {
	if usage := c.spend(&c.server.limits.tokens, tokenAttemptsPerWindow); usage.exceeded {
		return oauthRefusal(http.StatusTooManyRequests, "slow_down", "Too many attempts").
			withHeader("Retry-After", usage.retryAfter())
	}
	form := c.tokenForm()
	switch form.Get("grant_type") {
	case "client_credentials":
	case "":
		return oauthRefusal(http.StatusBadRequest, "invalid_request", "grant_type is required")
	default:
		return oauthRefusal(http.StatusBadRequest, "unsupported_grant_type", "The grant type is not supported")
	}

	id, secret, isBasic := c.request.BasicAuth()
	if !isBasic {
		id, secret = form.Get("client_id"), form.Get("client_secret")
	}
	owner := c.server.accounts.byClient(id, secret)
	if owner == nil {
		return oauthRefusal(http.StatusUnauthorized, "invalid_client", "Client authentication failed")
	}

	scopes := splitScopes(owner.Scope)
	if asked := splitScopes(form.Get("scope")); len(asked) > 0 {
		scopes = slices.DeleteFunc(scopes, func(scope string) bool { return !slices.Contains(asked, scope) })
	}
	switch {
	case len(scopes) == 0:
		return oauthRefusal(http.StatusForbidden, "unauthorized_client", "The client has none of these scopes")
	case slices.Contains(scopes, "mcp"):
		return oauthRefusal(http.StatusBadRequest, "unauthorized_client", "Client credentials are switched off for MCP")
	}

	lifetime := cmp.Or(c.behavior.TokenLifetime, time.Hour)
	holder := &bearer{owner: owner, scopes: scopes, viaClient: true, expires: c.server.clock.now().Add(lifetime)}
	return jsonReply(http.StatusOK, Object{
		"access_token": c.server.accounts.issue(holder),
		"token_type":   "Bearer",
		"expires_in":   wholeSeconds(lifetime),
		"scope":        strings.Join(scopes, " "),
	})
}

// tokenForm reads a form or a JSON body, keeping whatever parses.
func (c *call) tokenForm() url.Values {
	body, err := decodeObject(c.body)
	if err != nil {
		form, _ := url.ParseQuery(string(c.body))
		return form
	}
	form := url.Values{}
	for field := range body {
		form.Set(field, body.Text(field))
	}
	return form
}

func oauthRefusal(status int, code, description string) *reply {
	return jsonReply(status, Object{"error": code, "error_description": description})
}
