package emulator

import "cmp"

// Collection names a kind of object by the last segment of its URL.
type Collection string

// The collections that have behavior of their own. A Server also holds every other one in its contract.
const (
	Secrets               Collection = "network-credential-secrets"
	Rules                 Collection = "network-credential-rules"
	Controllers           Collection = "ansible-controllers"
	Repositories          Collection = "ansible-repositories"
	AlertRules            Collection = "stateful-alert-rules"
	EventRules            Collection = "event-rules"
	RoleProfiles          Collection = "role-profiles"
	PluginAssignments     Collection = "plugin-assignments"
	PluginPackages        Collection = "plugin-packages"
	Agents                Collection = "agents"
	Checks                Collection = "declarative-checks"
	Users                 Collection = "users"
	AuthorizationSettings Collection = "authorization-settings"
	EdgeSites             Collection = "edge-sites"
	Routes                Collection = "notification-routes"
	Policies              Collection = "notification-escalation-policies"
	Steps                 Collection = "notification-escalation-steps"
	StepChannels          Collection = "notification-escalation-step-channels"
	Channels              Collection = "notification-channels"
	OpenAlerts            Collection = "active"
	AllAlerts             Collection = "alerts"
)

// family is what the contract cannot say about a collection. Every function but order may be nil.
type family struct {
	dialect dialect
	// order sorts lists; ties go to the older row.
	order func(a, b *row) int
	// unique lists the keys that no two rows share. A clash is reported on a key's first field.
	unique [][]string
	// secretFields refer to secrets, which must exist and then cannot be deleted.
	secretFields []string
	// hidden fields can be set by hand, and never reach an answer.
	hidden []string
	// initial holds the first values of response-only fields.
	initial Object
	// relationships are named in a JSON:API answer, which never gives their data.
	relationships []string
	// parts are the rows that go when this one does: by collection, the field that holds its ID.
	parts map[Collection]string
	// timeOrdered families have version 7 UUIDs.
	timeOrdered bool
	// versioned families have ETags and take If-Match.
	versioned bool
	// ownTransaction turns what the database refuses into a 500.
	ownTransaction bool
	// storesAsSent keeps the contract's defaults out of nested objects.
	storesAsSent bool
	// guardBeforeVersion reports a refused delete even when the tag is stale.
	guardBeforeVersion bool

	// operations replace or add to what operationFor derives from the routes, by their IDs in the contract.
	operations map[string]operation
	// admit adjusts a request's body before its fields are checked.
	admit func(body Object)
	// validate checks and completes a row that a request is about to store. On a create, before is nil.
	validate func(c *call, before, after *row) *reply
	// complete derives the fields of a row that is stored by hand, refusing nothing.
	complete func(s *Server, before, after *row)
	// written follows a request's create or update.
	written func(c *call, stored *row)
	// guard refuses a delete.
	guard func(c *call, stored *row) *reply
	// absent is the answer for an unknown ID, when that is not the plain 404.
	absent func(c *call) *reply
	// refersTo returns the secrets and rules, beyond secretFields, that a row keeps from being deleted.
	refersTo func(stored *row) []string
	// present rewrites a copy of the stored fields for readers.
	present func(fields Object)
}

func newFamilies() map[Collection]*family {
	return map[Collection]*family{
		Secrets:               secretFamily(),
		Rules:                 ruleFamily(),
		Controllers:           controllerFamily(),
		Repositories:          repositoryFamily(),
		AlertRules:            alertRuleFamily(),
		EventRules:            jsonAPIFamily(),
		RoleProfiles:          roleProfileFamily(),
		PluginAssignments:     assignmentFamily(),
		PluginPackages:        packageFamily(),
		Agents:                agentFamily(),
		Checks:                checkFamily(),
		Users:                 userFamily(),
		AuthorizationSettings: authorizationFamily(),
		EdgeSites:             edgeSiteFamily(),
		Routes:                routeFamily(),
		Policies:              policyFamily(),
		Steps:                 stepFamily(),
		StepChannels:          linkFamily(),
		Channels:              channelFamily(),
		OpenAlerts:            alertFamily(),
		AllAlerts:             alertFamily(),
	}
}

// plainFamily serves a collection from the contract alone.
func plainFamily(s *shape) *family {
	if s.resourceType != "" {
		return jsonAPIFamily()
	}
	return &family{dialect: lenient, order: byText(s.key), versioned: s.takesIfMatch}
}

func byText(field string) func(a, b *row) int {
	return func(a, b *row) int { return cmp.Compare(a.fields.Text(field), b.fields.Text(field)) }
}

func newestFirst(a, b *row) int {
	return byText("inserted_at")(b, a)
}
