package export

import (
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
)

// adopt gathers what the states and the root's import blocks hold, and marks the states' labels as taken.
func (r *root) adopt(states [][]tfstate.Instance, progress io.Writer) (inventory.Claims, error) {
	held, own := inventory.Claims{}, r.ownState(states)
	applied := map[string]bool{} // the root's instances by address, and its resources as TYPE.NAME[]
	for i, state := range states {
		for _, instance := range state {
			if instance.Module == "" {
				r.labelsOf(instance.Type, instance.Data).taken[instance.Name] = true
			}
			if instance.Data {
				continue
			}
			var at hcl.Traversal
			resource := instance.Type + "." + instance.Name
			if i == own || len(states) == 1 {
				applied[instance.Address], applied[resource+"[]"] = true, true
			}
			if i == own && instance.Module == "" && !instance.Deposed && r.resources[resource] {
				if parsed, problems := hclsyntax.ParseTraversalAbs([]byte(instance.Address), "", hcl.InitialPos); !problems.HasErrors() {
					at = parsed
				}
			}
			held.AddState(instance, at)
		}
	}
	for _, block := range r.imports {
		resource := block.typeName + "." + block.label
		switch {
		case applied[string(hclwrite.TokensForTraversal(block.to).Bytes())]: // Terraform ignores such a block
		case block.id == "" && applied[resource+"[]"]:
			_, _ = fmt.Fprintf(progress, "%s: export cannot work out the IDs of this import block, and takes it as applied.\n", block.at)
		case block.id == "":
			return nil, fmt.Errorf("nothing was written, because the import block at %s has a computed ID and is not applied yet, so its object could be imported twice. Apply it, and export with the new state", block.at)
		case block.inModule || !r.resources[resource]:
			held.AddImport(block.typeName, block.id, nil)
		default:
			held.AddImport(block.typeName, block.id, block.to)
		}
	}
	return held, nil
}

// ownState returns the index of the state that has most of the root's resources, or -1 if none stands out.
// Another root's state can have the same address for another object.
func (r *root) ownState(states [][]tfstate.Instance) int {
	own, most := -1, 0
	for i, state := range states {
		shared := map[string]bool{}
		for _, instance := range state {
			if resource := instance.Type + "." + instance.Name; instance.Module == "" && !instance.Data && r.resources[resource] {
				shared[resource] = true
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
