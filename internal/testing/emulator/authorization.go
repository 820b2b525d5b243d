package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

var (
	mappingSources = []string{"groups", "email_domain", "email", "claim"}
	mappingIDs     = []string{"role_profile_id", "user_group_id"}
)

func authorizationFamily() *family {
	return &family{
		order:        newestFirst,
		initial:      Object{"default_role": "viewer", "role_mappings": []any{}},
		storesAsSent: true,
		operations: map[string]operation{
			"updateAuthorizationSettings": withKnownRole("default_role", (*call).updateAuthorizationSettings),
		},
	}
}

func (c *call) updateAuthorizationSettings() *reply {
	body, unreadable := c.document()
	before, absent := c.find()
	if refusal := cmp.Or(unreadable, absent); refusal != nil {
		return refusal
	}
	changes := body.only([]string{"default_role", "role_mappings"})
	maps.DeleteFunc(changes, func(_ string, value any) bool { return value == nil || value == "" })
	if _, isList := changes["role_mappings"].([]any); !isList && changes["role_mappings"] != nil {
		return invalidField("role_mappings", "is invalid")
	}
	var problems []string
	for i, mapping := range changes.children("role_mappings") {
		for _, problem := range c.faultsOfMapping(mapping) {
			problems = append(problems, fmt.Sprintf("mapping %d: %s", i, problem))
		}
	}
	if len(problems) > 0 {
		return invalidField("role_mappings", strings.Join(problems, "; "))
	}
	return c.show(http.StatusOK, c.save(before, before.with(changes)))
}

func (c *call) faultsOfMapping(mapping Object) (faults []string) {
	expect := func(holds bool, fault string) {
		if !holds {
			faults = append(faults, fault)
		}
	}
	known := []string{"source", "value", "claim", "role"}
	if !c.behavior.EarlyIdentity {
		known = append(known, mappingIDs...)
	}
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		expect(slices.Contains(known, key), "unknown key "+key)
	}
	source, value := mapping.Text("source"), strings.TrimSpace(mapping.Text("value"))
	expect(slices.Contains(mappingSources, source), "source must be one of "+strings.Join(mappingSources, ", "))
	expect(value != "", "value is required")
	expect(source != "email" || strings.Contains(value, "@"), "value must contain @")
	expect(source != "email_domain" || !strings.Contains(value, "@"), "value must not contain @")
	expect(source != "claim" || !isBlank(mapping["claim"]), "claim is required")
	expect(!strings.HasPrefix(source, "email") || isBlank(mapping["claim"]), "claim is not allowed for "+source)
	grants := !isBlank(mapping["role"])
	expect(!grants || slices.Contains(baseRoles, mapping.Text("role")), "role is not known")
	for _, key := range mappingIDs {
		expect(isBlank(mapping[key]) || isUUID(mapping.Text(key)), key+" must be a UUID")
		grants = grants || !isBlank(mapping[key])
	}
	expect(grants, "one of role, role_profile_id and user_group_id is required")
	return faults
}
