package emulator

import (
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

var (
	siteSlugPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)
	notInSiteSlug   = regexp.MustCompile(`[^a-z0-9]+`)
)

func edgeSiteFamily() *family {
	return &family{
		dialect: framework,
		order:   newestFirst,
		unique:  [][]string{{"slug"}},
		hidden:  []string{"collector_packages"},
		initial: Object{"status": "pending", "slug": nil},
		admit: func(body Object) {
			if body["slug"] == nil || body["slug"] == "" {
				delete(body, "slug")
			}
		},
		validate: func(_ *call, _, after *row) *reply {
			if deriveSiteSlug(after); !siteSlugPattern.MatchString(after.fields.Text("slug")) {
				return invalidField("slug", "has an invalid format")
			}
			return nil
		},
		complete: func(_ *Server, _, after *row) { deriveSiteSlug(after) },
		// The leaf server is made in the background, so the answer to a create lacks it.
		operations: map[string]operation{"createEdgeSite": (*call).createEdgeSite},
		written: func(c *call, stored *row) {
			c.server.replace(c.table, stored, stored.with(Object{"leaf_server": map[string]any{
				"status": "pending", "upstream_url": "tls://nats.example.com:7422",
				"local_listen": "0.0.0.0:4222", "client_url": "tls://127.0.0.1:4222",
			}}))
		},
		guard: func(_ *call, stored *row) *reply {
			if stored.fields.flag("collector_packages") {
				return unexplainedValidationError()
			}
			return nil
		},
	}
}

func (c *call) createEdgeSite() *reply {
	if body, err := decodeObject(c.body); err == nil && isBlank(body.Text("name")) {
		return coded(http.StatusBadRequest, "name is required")
	}
	return c.create()
}

func deriveSiteSlug(site *row) {
	if site.fields.Text("slug") == "" {
		site.fields["slug"] = strings.Trim(notInSiteSlug.ReplaceAllString(cases.Lower(language.Und).String(site.fields.Text("name")), "-"), "-")
	}
}

// authorizeEdgeSites hides every site from a caller who has the permission but is no admin.
func (c *call) authorizeEdgeSites() *reply {
	if c.blind = c.caller.owner.Role != adminRole; c.blind && c.route.Method == http.MethodPost {
		return policyRefusal()
	}
	return nil
}

// reportBundleRequest records a violation, since a bundle holds private keys that no client of ours may fetch.
func (s *Server) reportBundleRequest(w http.ResponseWriter, r *http.Request) {
	s.traffic.addViolations([]string{r.Method + " " + r.URL.Path + ": request: an edge site's bundle holds private keys"})
	conflict("leaf_not_ready").write(w)
}
