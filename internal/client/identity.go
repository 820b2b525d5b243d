package client

import (
	"context"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

// ActsAs reports whether the credential is a token that names the given user. An API key names nobody.
func (c *Client) ActsAs(ctx context.Context, userID string) bool {
	token, err := c.bearerToken(ctx, RetryTransient)
	var claims jwt.RegisteredClaims
	if err == nil {
		// The claims only decide whether a plan is refused, and the server verifies the token.
		_, _, err = jwt.NewParser().ParseUnverified(token, &claims)
	}
	return err == nil && userID != "" && strings.HasSuffix(strings.ToLower(claims.Subject), userID)
}
