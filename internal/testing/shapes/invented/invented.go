// Package invented adds families and fields that ServiceRadar does not have to the contract and the config. Between
// them they have every shape that the generator maps.
package invented

import (
	_ "embed"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// The invented collections, as the emulator names them.
const (
	// Workflows have a slug for a key, a data envelope, a PUT that merges, partial list rows and nested attributes.
	Workflows = "workflows"
	// Depots have no update.
	Depots = "depots"
	// Couriers have no delete, and a POST for a list.
	Couriers = "couriers"
	// PortalSettings is a singleton.
	PortalSettings = "portal-settings"
)

var (
	//go:embed paths.yaml
	paths string
	//go:embed schemas.yaml
	schemas string
	//go:embed rule_fields.yaml
	ruleFields string
	//go:embed families.yaml
	families string
)

// Contract is the project's contract with the additions.
func Contract() []byte {
	contract := insertAfter(string(openapi.Contract), "properties: &rule-fields\n", ruleFields)
	contract = insertAfter(contract, "\n  schemas:\n", schemas)
	// The paths use anchors that the contract's own paths define, so they come last.
	return []byte(strings.Replace(contract, "\ncomponents:\n", "\n"+paths+"components:\n", 1))
}

// Config adds the families to the text of generator_config.yml.
func Config(config string) string {
	return insertAfter(config, "\nfamilies:\n", families)
}

func insertAfter(text, anchor, addition string) string {
	before, after, found := strings.Cut(text, anchor)
	if !found {
		panic("invented: there is no " + anchor)
	}
	return before + anchor + addition + after
}
