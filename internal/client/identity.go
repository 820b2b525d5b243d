package client

import (
	"context"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

// ActsAs reports whether the credential is a token that names the given user. An API key names nobody.
func (c *Client) ActsAs(ctx context.Context, userID string) bool {
	token, err := c.bearerToken(ctx, RetryTransient)
	if err != nil {
		return false
	}
	// The claims only decide whether a plan is refused, and the server verifies the token.
	var claims jwt.RegisteredClaims
	if _, _, err := jwt.NewParser().ParseUnverified(token, &claims); err != nil {
		return false
	}
	return userID != "" && strings.HasSuffix(strings.ToLower(claims.Subject), userID)
}
