package emulator

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

// Account describes a user. The zero value is an admin who may do everything.
type Account struct {
	// Permissions replace those of the role. Nil keeps the role's; an empty slice is none.
	Permissions []string
	// Role is admin (the default), operator, helpdesk or viewer.
	Role string
	// Scope holds the scopes of all its credentials, separated by spaces. It defaults to "read write admin".
	Scope string
	// Inactive users are refused with 401, as is a static key that has no user.
	Inactive bool
	// UserID is the row of Users that the account is. Its tokens then name that user, and fail once it is deactivated.
	UserID string
}

// Credentials are the three ways to sign in as one account.
type Credentials struct {
	// APIKey goes in X-API-Key.
	APIKey string
	// APIToken is a bearer token that only ExpireTokens ends.
	APIToken string
	// ClientID and ClientSecret are exchanged for tokens at /oauth/token.
	ClientID, ClientSecret string
}

type user struct {
	Account
	number       int
	clientSecret string
}

// bearer is whoever presents one key or token.
type bearer struct {
	owner     *user
	scopes    []string
	viaClient bool
	// expires is zero for never.
	expires time.Time
}

type accounts struct {
	mu      sync.RWMutex
	keys    map[string]*bearer
	tokens  map[string]*bearer
	clients map[string]*user
}

// Account adds a user and returns its credentials.
func (s *Server) Account(account Account) Credentials {
	account.Role = cmp.Or(account.Role, adminRole)
	account.Scope = cmp.Or(account.Scope, "read write admin")
	if account.Permissions = slices.Clone(account.Permissions); account.Permissions == nil {
		account.Permissions = permissionsOfRole(account.Role)
	}
	credentials := Credentials{
		APIKey:       "srk_" + rand.Text() + rand.Text(),
		APIToken:     newToken(account),
		ClientID:     uuid.NewString(),
		ClientSecret: rand.Text() + rand.Text(),
	}

	a := &s.accounts
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.clients == nil {
		a.keys, a.tokens, a.clients = map[string]*bearer{}, map[string]*bearer{}, map[string]*user{}
	}
	owner := &user{Account: account, number: len(a.clients), clientSecret: credentials.ClientSecret}
	holder := &bearer{owner: owner, scopes: splitScopes(account.Scope)}
	a.keys[credentials.APIKey], a.tokens[credentials.APIToken], a.clients[credentials.ClientID] = holder, holder, owner
	return credentials
}

// ExpireTokens ends every bearer token issued so far, the accounts' APIToken included.
func (s *Server) ExpireTokens() {
	s.accounts.mu.Lock()
	defer s.accounts.mu.Unlock()
	clear(s.accounts.tokens)
}

func (a *accounts) issue(holder *bearer) string {
	token := newToken(holder.owner.Account)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tokens[token] = holder
	return token
}

func (a *accounts) byKey(key string) *bearer {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.keys[key]
}

func (a *accounts) byToken(token string, now time.Time) *bearer {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if holder := a.tokens[token]; holder != nil && (holder.expires.IsZero() || holder.expires.After(now)) {
		return holder
	}
	return nil
}

func (a *accounts) byClient(id, secret string) *user {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if owner := a.clients[strings.ToLower(id)]; owner != nil && owner.clientSecret == secret {
		return owner
	}
	return nil
}

// newToken is a JWT whose claims can be read. Its signature is random, since the Server looks tokens up.
func newToken(account Account) string {
	claims := Object{"jti": uuid.NewString()}
	if account.UserID != "" {
		claims["sub"] = "user:" + account.UserID
	}
	part := base64.RawURLEncoding.EncodeToString
	return part(encode(Object{"alg": "HS512", "typ": "JWT"})) + "." + part(encode(claims)) + "." + part([]byte(rand.Text()))
}

func splitScopes(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}
