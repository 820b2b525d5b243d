package emulator

import (
	"net/http"
	"net/url"
	"sort"
	"strconv"
	"strings"
)

func repositoryFamily() *family {
	return &family{
		dialect:            strict,
		order:              byText("id"),
		unique:             [][]string{{"name"}, {"git_url", "git_ref"}},
		secretFields:       []string{"credential_secret_id"},
		hidden:             []string{"diagnostic_count"},
		initial:            Object{"last_sync_status": "pending"},
		versioned:          true,
		guardBeforeVersion: true,
		validate:           validateRepository,
		written:            func(c *call, stored *row) { c.hastenSync(stored) },
		guard:              guardUse("repository_in_use"),
		present: func(fields Object) {
			printed, parses := reprintURL(fields.Text("git_url"))
			if fields["git_url"] = printed; !parses {
				fields["git_url"] = nil
			}
		},
		operations: map[string]operation{
			"listAnsibleRepositories":  (*call).listRepositories,
			"getAnsibleRepositorySync": (*call).readSync,
			"syncAnsibleRepository":    (*call).askForSync,
		},
	}
}

func validateRepository(_ *call, before, after *row) *reply {
	address := after.fields.Text("git_url")
	if _, parses := reprintURL(address); !parses && (before == nil || before.fields.Text("git_url") != address) {
		return invalidRequest("git_url is invalid")
	}
	return nil
}

// reprintURL keeps the scheme in lower case, the host without its default port, and the path as it was written.
func reprintURL(text string) (string, bool) {
	scheme, rest, _ := strings.Cut(text, "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority, _, _ := strings.Cut(rest, "/")
	parsed, err := url.Parse(scheme + "://" + authority)
	if err != nil || parsed.Hostname() == "" {
		return "", false
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(parsed.Host, ":443") + rest[len(authority):], true
}

func (c *call) listRepositories() *reply {
	query, limit := c.request.URL.Query(), c.limit()
	if query.Has("limit") && query.Get("limit") != strconv.Itoa(limit) {
		return invalidRequest("limit is out of range")
	}
	after := strings.ToLower(query.Get("after"))
	if query.Has("after") && !isUUID(after) {
		return invalidRequest("after must be a UUID")
	}
	rows := c.table.sorted
	rows = rows[sort.Search(len(rows), func(i int) bool { return rows[i].id() > after }):]
	page := Object{"next_cursor": nil}
	if len(rows) > limit {
		rows = rows[:limit]
		page["next_cursor"] = rows[limit-1].id()
	}
	page["items"] = c.renderAll(rows)
	return jsonReply(http.StatusOK, page)
}

func (c *call) readSync() *reply {
	repository, refusal := c.find()
	if refusal != nil {
		return refusal
	}
	return jsonReply(http.StatusOK, c.extended(syncStatus(repository)))
}

func (c *call) askForSync() *reply {
	repository, refusal := c.find()
	if refusal != nil {
		return refusal
	}
	status := syncStatus(repository)
	status["scheduling_status"] = "already_scheduled"
	if !c.server.db.syncsAsked[repository.id()] && !c.behavior.SyncsWait {
		status["scheduling_status"], c.changed = "scheduled", true
		c.hastenSync(repository)
	}
	return jsonReply(http.StatusAccepted, c.extended(status))
}

// hastenSync makes only a repository's first sync due at once. Each later one waits out the interval.
func (c *call) hastenSync(repository *row) {
	if c.behavior.EagerSyncs || repository.fields["last_sync_at"] == nil {
		c.server.db.syncsAsked[repository.id()] = true
	}
}

func syncStatus(repository *row) Object {
	fields := repository.fields
	diagnostics := fields.integer("diagnostic_count")
	if fields["diagnostic_count"] == nil && fields.Text("last_sync_status") == "error" {
		diagnostics = 1
	}
	return Object{
		"repository_id":          repository.id(),
		"status":                 fields["last_sync_status"],
		"last_sync_at":           fields["last_sync_at"],
		"private_auth_supported": false,
		"diagnostic_count":       diagnostics,
	}
}

// Sync records the end of a repository's sync. It finds no playbooks; Hold stands for those. It panics on an unknown
// ID.
func (s *Server) Sync(repositoryID, status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, repository := s.mustFind(repositoryID, Repositories)
	s.sync(repository, status)
}

func (s *Server) sync(repository *row, status string) {
	delete(s.db.syncsAsked, repository.id())
	s.replace(s.table(Repositories), repository, repository.with(Object{
		"last_sync_status": status,
		"last_sync_at":     s.clock.stampAfter(repository.fields.Text("last_sync_at")),
	}))
}
