// Package hclpath builds the path to a value inside a resource block. Each step returns a copy, so paths can branch.
package hclpath

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Root starts a path at a name.
func Root(name string) hcl.Traversal { return hcl.Traversal{hcl.TraverseRoot{Name: name}} }

// Member adds .name to a path.
func Member(path hcl.Traversal, name string) hcl.Traversal {
	return slices.Concat(path, hcl.Traversal{hcl.TraverseAttr{Name: name}})
}

// Key adds ["key"] to a path.
func Key(path hcl.Traversal, key string) hcl.Traversal {
	return slices.Concat(path, hcl.Traversal{hcl.TraverseIndex{Key: cty.StringVal(key)}})
}

// Index adds [i] to a path.
func Index(path hcl.Traversal, i int) hcl.Traversal {
	return slices.Concat(path, hcl.Traversal{hcl.TraverseIndex{Key: cty.NumberIntVal(int64(i))}})
}

// String writes a path as a configuration would.
func String(path hcl.Traversal) string { return string(hclwrite.TokensForTraversal(path).Bytes()) }
