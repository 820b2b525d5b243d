package inventory

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/text/unicode/norm"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Claims holds the objects that a state has or an import block is about to bring in.
type Claims map[bucket][]claim

// bucket is an index key that every spelling of a value shares. Family.Matches decides which of them mean the same.
type bucket struct {
	family *family.Family
	folded string
}

type claim struct {
	wanted family.Record // the value that finds the object; empty for a singleton
	at     hcl.Traversal // the address by which the root can refer to it; nil for none
}

func bucketOf(f *family.Family, text string) bucket {
	withoutSpace := strings.Join(strings.Fields(norm.NFC.String(text)), "")
	return bucket{family: f, folded: strings.ToLower(withoutSpace)}
}

// FamilyOf returns the family of a resource type; nil for another provider's.
func FamilyOf(typeName string) *family.Family {
	for _, f := range families.All {
		if f.TypeName() == typeName {
			return f
		}
	}
	return nil
}

// AddState claims a resource's object by its ID, since a slug can pass to another object. at may be nil.
func (c Claims) AddState(instance tfstate.Instance, at hcl.Traversal) {
	f := FamilyOf(instance.Type)
	if f == nil || f.Key == "" || instance.ID == "" {
		c.AddImport(instance.Type, instance.Key, at)
		return
	}
	c.add(f, family.Record{family.ID: types.StringValue(strings.ToLower(instance.ID))}, at)
}

// AddImport claims what an import ID would find. at may be nil.
func (c Claims) AddImport(typeName, id string, at hcl.Traversal) {
	if f := FamilyOf(typeName); f != nil {
		for _, wanted := range remote.Meanings(f, id) {
			c.add(f, wanted, at)
		}
	}
}

func (c Claims) add(f *family.Family, wanted family.Record, at hcl.Traversal) {
	key := bucketOf(f, "")
	for name := range wanted {
		key = bucketOf(f, wanted.Text(name))
	}
	c[key] = append(c[key], claim{wanted, at})
}

// Has reports whether an object is claimed.
func (c Claims) Has(f *family.Family, row family.Record) bool {
	_, claimed := c.Find(f, row)
	return claimed
}

// Find reports whether an object is claimed, with the address by which the root can refer to it, or nil.
func (c Claims) Find(f *family.Family, row family.Record) (at hcl.Traversal, claimed bool) {
	for _, name := range append([]string{family.ID, f.Key}, f.FindBy...) {
		for _, candidate := range c[bucketOf(f, row.Text(name))] {
			if !f.Matches(row, candidate.wanted) {
				continue
			}
			if candidate.at != nil {
				return candidate.at, true
			}
			claimed = true // a later claim may still have an address
		}
	}
	return nil, claimed
}
