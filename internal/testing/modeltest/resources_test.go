package modeltest

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	nameField     = "name"
	mappingsField = "role_mappings"
	// material stands for the write-only values among the fields that a person has edited.
	material = "material"
)

// resource is one address, with what the test knows of it and the provider does not.
type resource struct {
	*family.Family
	label string
	// fields are changed by the configuration and by people. Each has one name in Terraform and in the API.
	fields []string
	first  emulator.Object // the configuration with which it is added

	config emulator.Object // nil while it has no block
	state  instance

	// unseen holds people's edits that no refresh has shown yet, by field.
	unseen map[string]string
	// stale says that state may differ from the server until the next refresh, so that an apply may be refused.
	stale bool
	// unrecorded is the ID of an object that a failed create left, and said that it may have.
	unrecorded string

	// unseenRules holds people's edits of a check's rules that no refresh has shown yet, by name.
	unseenRules map[string]ruleEdit
	// leftRules says that a check's rules are in nobody's state, as after a failed create or a person's deletion of the check.
	leftRules bool
	// unseenPolicy is set once a person has edited a route's policy, until a refresh.
	unseenPolicy policyEdit
	// replaced says that the last plan destroys the object and creates it again.
	replaced bool
}

func (r *resource) id() string { return r.state.text(r.Key) }

// isSingleton reports an object that is always on the server, whether or not state holds it.
func (r *resource) isSingleton() bool { return r.Key == "" }

func (r *resource) collection() emulator.Collection { return emulator.Collection(path.Base(r.Path)) }

// newResources returns one resource of each family, and a second with a fixed key where the family takes one.
func (w *world) newResources() (all []*resource) {
	secretID := w.server.Insert(emulator.Secrets, emulator.Object{"name": "shared", "provider": "awx", "auth_method": "bearer_token"})
	packages := w.server.Objects(emulator.PluginPackages)
	approved := packages[slices.IndexFunc(packages, func(p emulator.Object) bool { return p.Text("status") == "approved" })]
	kinds := map[*family.Family]resource{
		families.NetworkCredentialSecret: {fields: []string{nameField, "description"}, first: emulator.Object{
			"credential_provider": "awx", "auth_method": "bearer_token",
		}},
		families.NetworkCredentialRule: {fields: []string{nameField, "description", "priority"}, first: emulator.Object{
			"credential_provider": "awx", "auth_method": "bearer_token", "purpose": "automation_execution",
			"target_query": "in:devices", "scope_type": "agent", "scope_value": "edge-1", "secret_id": secretID,
		}},
		families.AnsibleController: {fields: []string{nameField, "description", "inventory_sync_interval_seconds"}, first: emulator.Object{
			"base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": secretID,
		}},
		families.AnsibleRepository: {fields: []string{nameField, "description", "sync_interval_seconds"}, first: emulator.Object{}},
		families.AlertRule:         {fields: []string{nameField, "description", "threshold"}, first: emulator.Object{"signal": "event", "match": `{"service_name":"lab"}`}},
		families.EventRule:         {fields: []string{nameField, "priority"}, first: emulator.Object{"match": `{"service_name":"lab"}`}},
		families.RoleProfile:       {fields: []string{nameField, "description"}, first: emulator.Object{"permissions": []string{"devices.view"}}},
		families.PluginAssignment: {fields: []string{"interval_seconds", "timeout_seconds"}, first: emulator.Object{
			"agent_uid": "edge-1", "plugin_package_id": approved.Text("id"), "params": `{"url":"https://probe.example.com"}`,
		}},
		families.DeclarativeCheck: {fields: []string{nameField, "description"}, first: emulator.Object{
			"slug": checkSlug, "http": emulator.Object{"url": "https://shop.example.com", "agent_id": "edge-1"},
			"inputs": []emulator.Object{{"key": "share", "type": "number", "min": 0.1, "max": 99.9}},
		}},
		families.User:                  {fields: []string{"display_name"}, first: emulator.Object{"email": "On-Call@example.com", "password_wo": "a first password"}},
		families.AuthorizationSettings: {fields: []string{mappingsField}, first: emulator.Object{}},
		families.NotificationRoute: {fields: []string{nameField, "description", "priority"}, first: emulator.Object{
			"match_labels": map[string]string{"team": "shop"}, stepsField: stepChoices[0],
		}},
		// Nobody can edit a site, so it only comes and goes.
		families.EdgeSite: {first: emulator.Object{nameField: "North depot", "slug": "north"}},
	}
	for _, f := range families.All {
		kind, known := kinds[f]
		if !known {
			w.t.Fatalf("the model has no %s: add one to newResources", f.Noun)
		}
		add := func(label string) *resource {
			r := &resource{Family: f, label: label, fields: kind.fields, first: maps.Clone(kind.first), unseen: map[string]string{}, unseenRules: map[string]ruleEdit{}}
			for _, field := range r.fields {
				w.setFresh(r, r.first, field)
			}
			if f == families.AnsibleRepository {
				r.first["git_url"] = "https://git.example.com/" + label + ".git"
			}
			if f.Material != nil {
				w.raiseVersion(r, r.first)
			}
			all = append(all, r)
			return r
		}
		add(f.Name)
		if f == families.EdgeSite {
			add("unslugged_" + f.Name).first = emulator.Object{nameField: "South depot"}
		}
		if f == families.NotificationRoute {
			add("second_" + f.Name) // the two share a policy whenever their steps are the same
		}
		if f.Idempotent {
			add("keyed_" + f.Name).first["idempotency_key"] = "5a0c1f6e-3b7d-4c29-8e41-0d6f2a9b7c13"
		}
	}
	return all
}

// switched is the Switch of an object on the server, which a user has as a status.
func (r *resource) switched(object emulator.Object) bool {
	if r.Family == families.User {
		return object["status"] == "active"
	}
	return object[r.Switch] == true
}

// switchTo is the edit that sets the Switch on the server.
func (r *resource) switchTo(on bool) emulator.Object {
	if r.Family == families.User {
		return emulator.Object{"status": map[bool]string{true: "active", false: "inactive"}[on]}
	}
	return emulator.Object{r.Switch: on}
}

// setFresh gives a field a value that nothing has had, so that it shows who wrote last.
func (w *world) setFresh(r *resource, values emulator.Object, field string) {
	w.serial++
	switch text := fmt.Sprintf("%s %d", field, w.serial); {
	case field == mappingsField:
		values[field] = []emulator.Object{{"source": "groups", "value": text, "role": "viewer"}}
	case r.Attribute(field).Type == types.Int64Type:
		values[field] = 1000 + w.serial
	default:
		values[field] = text
	}
}

// raiseVersion has a configuration ask for fresh material.
func (w *world) raiseVersion(r *resource, config emulator.Object) {
	w.serial++
	config[r.Material.Version()] = w.serial
	config[r.Material.WriteOnly()] = map[string]string{r.materialKey(): fmt.Sprintf("material-%d", w.serial)}
}

func (r *resource) materialKey() string {
	if r.Material.Embedded() {
		return "api_key"
	}
	return "api_token"
}

// reconfigure is the operator's change to one resource.
func (w *world) reconfigure(r *resource) {
	switch roll := w.random.IntN(10); {
	case r.unrecorded != "": // the advice is to apply again
	case r.config == nil:
		if r.config = maps.Clone(r.first); r.keepsRules() && w.chance(0.5) {
			w.reconfigureAlerts(r)
		}
	case r.keepsRules() && w.chance(0.5):
		w.reconfigureAlerts(r)
	case r.isRoute() && roll > 4:
		r.config[stepsField] = pick(w, stepChoices)
		w.note("%s is now %s", r.label, family.Document(r.config))
	case roll < 3, len(r.fields) == 0:
		r.config = nil
	case roll < 6 && r.Material != nil:
		w.raiseVersion(r, r.config)
		if w.chance(0.5) {
			w.setFresh(r, r.config, pick(w, r.fields))
		}
	case roll < 5 && r.Switch != "" && !r.isRoute():
		r.config[r.Switch] = r.config[r.Switch] == false
	default:
		w.setFresh(r, r.config, pick(w, r.fields))
	}
	if r.config != nil && r.Material != nil {
		// A block that comes back before its destroy has worked must not lower the version.
		for _, name := range []string{r.Material.Version(), r.Material.WriteOnly()} {
			r.first[name] = r.config[name]
		}
	}
}
