package reference

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// topic is where the registry's sidebar files some types, and the guide that their pages link to.
type topic struct {
	subcategory string
	guide       string
	// prefixes are how the names of the types start, so that one covers a resource and its data sources.
	prefixes []string
}

// topics are tried in order.
var topics = []topic{
	{"Monitoring", "[Waiting for readiness](../guides/readiness.md)", []string{"declarative_check_status"}},
	{"Monitoring", "[Checks](../guides/checks.md), [recipes](../guides/recipes.md)", []string{"declarative_check", "query", "agents"}},
	{"Monitoring", "[Testing a module](../guides/pipelines.md#test-a-module-without-a-server)", []string{"verdict"}},
	{"Monitoring", "[Rules](../guides/rules.md)", []string{"alert_rule", "event_rule"}},
	{"Automation", "[Plugins](../guides/plugins.md)", []string{"plugin_"}},
	{
		"Paging", "[Paging a team](../guides/paging.md), [match expressions](../guides/match-expression.md)",
		[]string{"notification_", "escalation_", "alerts"},
	},
	{"Credentials", "[Secrets](../guides/secrets.md)", []string{"network_credential_"}},
	{"Automation", "[Waiting for readiness](../guides/readiness.md)", []string{"ansible_"}},
	{"Access", "[Access](../guides/access.md)", []string{"role_profile", "permissions", "user", "authorization_settings", "edge_site"}},
	{"Access", "[The provider's credentials](../guides/credentials.md)", []string{"access_token", "connection"}},
}

// otherTopic lets a new family be generated before anyone has written its guide.
var otherTopic = topic{subcategory: "Other"}

func topicOf(typeName string) topic {
	startsName := func(prefix string) bool { return strings.HasPrefix(typeName, prefix) }
	for _, candidate := range topics {
		if slices.ContainsFunc(candidate.prefixes, startsName) {
			return candidate
		}
	}
	return otherTopic
}

func (t topic) addTo(page string) string {
	page = strings.Replace(page, `subcategory: ""`, fmt.Sprintf("subcategory: %q", t.subcategory), 1)
	if t.guide == "" {
		return page
	}
	const exampleHeading = "\n## Example Usage\n"
	return strings.Replace(page, exampleHeading, "\nGuide: "+t.guide+".\n"+exampleHeading, 1)
}

// addTopics gives each type's page under docs its subcategory and the link to its guide.
func addTopics(docs string) error {
	files, err := filepath.Glob(filepath.Join(docs, "*", "*.md"))
	if err != nil {
		return err
	}
	for _, file := range files {
		page, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		typeName := strings.TrimSuffix(filepath.Base(file), ".md")
		if err := os.WriteFile(file, []byte(topicOf(typeName).addTo(string(page))), 0o600); err != nil {
			return err
		}
	}
	return nil
}
