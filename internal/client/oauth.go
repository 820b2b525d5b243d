package client

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// tokens holds the one token that serves a run with client credentials.
type tokens struct {
	mutex   sync.Mutex
	current *oauth2.Token
	// refusal caches a refused exchange: the server allows 20 a minute, and every resource would try its own.
	refusal *Error
}

// UsesClientCredentials reports whether the client can get tokens of its own.
func (c *Client) UsesClientCredentials() bool { return c.Settings.ClientID != "" }

// bearerToken returns the token to send, after an exchange if one is needed. It is "" when the credential is an API key.
func (c *Client) bearerToken(ctx context.Context, retry Retry) (string, error) {
	if !c.UsesClientCredentials() {
		return c.Settings.APIToken, nil
	}
	c.tokens.mutex.Lock()
	defer c.tokens.mutex.Unlock()
	if c.tokens.refusal != nil {
		return "", c.tokens.refusal.clone()
	}
	if c.tokens.current.Valid() {
		return c.tokens.current.AccessToken, nil
	}
	if retry == RetryUnsent {
		retry = RetryTransient // an exchange is safe to repeat, even where the caller's write is not
	}
	token, err := c.newToken(ctx, nil, retry)
	if err != nil {
		if refusal := AsError(err); refusal.Code != "" && refusal.Status < http.StatusNotFound {
			c.tokens.refusal = refusal.clone()
		}
		return "", err
	}
	c.tokens.current = token
	return token.AccessToken, nil
}

// discardToken drops a token that the server no longer takes, and reports whether another can be had.
func (c *Client) discardToken(token string) bool {
	if !c.UsesClientCredentials() || token == "" {
		return false
	}
	c.tokens.mutex.Lock()
	defer c.tokens.mutex.Unlock()
	if c.tokens.current != nil && c.tokens.current.AccessToken == token {
		c.tokens.current = nil
	}
	return true
}

// NewToken exchanges the client credentials for a token that the client itself does not use.
// With no scopes it has all of the OAuth client's.
func (c *Client) NewToken(ctx context.Context, scopes []string) (*oauth2.Token, error) {
	return c.newToken(ctx, scopes, RetryTransient)
}

func (c *Client) newToken(ctx context.Context, scopes []string, retry Retry) (*oauth2.Token, error) {
	token, err := c.requestToken(ctx, scopes, retry)
	// Asking for everything fails when the OAuth client also has a scope that the server has switched off.
	refusal := AsError(err)
	if len(scopes) == 0 && refusal.Status == http.StatusBadRequest && refusal.Code == "unauthorized_client" {
		return c.requestToken(ctx, []string{"read", "write", "admin"}, retry)
	}
	return token, err
}

func (c *Client) requestToken(ctx context.Context, scopes []string, retry Retry) (*oauth2.Token, error) {
	ctx, state := c.begin(ctx, Request{Retry: retry}, "")
	exchange := clientcredentials.Config{
		ClientID:     c.Settings.ClientID,
		ClientSecret: c.Settings.ClientSecret,
		Scopes:       scopes,
		TokenURL:     c.Endpoint() + "/oauth/token",
		// The server does not URL-decode Basic credentials, which the library would encode.
		AuthStyle: oauth2.AuthStyleInParams,
	}
	token, err := exchange.Token(context.WithValue(ctx, oauth2.HTTPClient, c.http))
	if err == nil {
		return token, nil
	}
	// A token exchange changes nothing, and the caller's own write has not been sent yet.
	state.mayHaveLanded = false
	retrieveErr, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return nil, state.failure(err)
	}
	return nil, tokenRefusal(state.response(retrieveErr.Response, retrieveErr.Body))
}

// tokenRefusal describes an answer of the token route that holds no token.
func tokenRefusal(response *Response) *Error {
	refusal := AsError(response.statusError())
	switch {
	case refusal.Status == 0:
		refusal.Reason = response.call.subject() + " gave no token."
		refusal.Remedy = notServiceRadar
	case refusal.Code == "invalid_client":
		refusal.Remedy = "Check client_id and client_secret. ServiceRadar lists its OAuth clients under /settings/api-credentials."
	case refusal.Code == "unauthorized_client":
		refusal.Remedy = "The OAuth client has none of the scopes asked for, or has one that the server has switched off. " +
			"Change its scopes in ServiceRadar, or the access token's scope argument."
	case refusal.NotFound():
		refusal.Remedy = "This server is too old to exchange client credentials. Use api_key or api_token."
	}
	// A 404 from the token route must not pass for the absence of the caller's object.
	refusal.Native = false
	return refusal
}
