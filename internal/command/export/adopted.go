package export

import (
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/hclpath"
)

// adopt claims the objects that the states and the root's import blocks hold, and marks the states' labels as taken.
func (r *root) adopt(states [][]tfstate.Instance, progress io.Writer) (inventory.Claims, error) {
	claims := inventory.Claims{}
	applied := appliedSet{instances: map[string]bool{}, resources: map[string]bool{}}
	own := r.ownState(states)
	for i, state := range states {
		for _, instance := range state {
			if instance.Module == "" {
				r.labelsOf(instance.Type, instance.Data).taken[instance.Name] = true
			}
			if instance.Data {
				continue
			}
			if i == own || len(states) == 1 {
				applied.instances[instance.Address] = true
				applied.resources[instance.Type+"."+instance.Name] = true
			}
			var at hcl.Traversal
			if i == own {
				at = r.addressOf(instance)
			}
			claims.AddState(instance, at)
		}
	}
	if err := r.claimImports(claims, applied, progress); err != nil {
		return nil, err
	}
	return claims, nil
}

// appliedSet is what the root's own state holds.
type appliedSet struct {
	instances map[string]bool // by address
	resources map[string]bool // as TYPE.NAME
}

// declares reports whether the root has the resource block of an instance.
func (r *root) declares(instance tfstate.Instance) bool {
	return instance.Module == "" && !instance.Data && r.resources[instance.Type+"."+instance.Name]
}

// addressOf returns the address by which the root can refer to an instance of its own state; nil if it has none.
func (r *root) addressOf(instance tfstate.Instance) hcl.Traversal {
	if instance.Deposed || !r.declares(instance) {
		return nil
	}
	at, problems := hclsyntax.ParseTraversalAbs([]byte(instance.Address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	return at
}

// claimImports claims the objects that the root's import blocks have yet to bring in.
func (r *root) claimImports(claims inventory.Claims, applied appliedSet, progress io.Writer) error {
	for _, block := range r.imports {
		if applied.instances[hclpath.String(block.to)] {
			continue // Terraform ignores an import into an address that is in state
		}
		resource := block.typeName + "." + block.label
		switch {
		case block.id == "" && applied.resources[resource]:
			say(progress, "%s: export cannot work out the IDs of this import block, and takes it as applied.\n", block.at)
		case block.id == "":
			return fmt.Errorf("nothing was written, because the import block at %s has a computed ID and is not applied yet, "+
				"so its object could be imported twice. Apply it, and export with the new state", block.at)
		case block.inModule || !r.resources[resource]:
			claims.AddImport(block.typeName, block.id, nil)
		default:
			claims.AddImport(block.typeName, block.id, block.to)
		}
	}
	return nil
}

// ownState returns the index of the state that has most of the root's resources, or -1 if none stands out.
// Another root's state can have the same address for another object.
func (r *root) ownState(states [][]tfstate.Instance) int {
	own, most := -1, 0
	for i, state := range states {
		shared := map[string]bool{}
		for _, instance := range state {
			if r.declares(instance) {
				shared[instance.Type+"."+instance.Name] = true
			}
		}
		if len(shared) > most {
			own, most = i, len(shared)
		} else if len(shared) == most {
			own = -1
		}
	}
	return own
}
