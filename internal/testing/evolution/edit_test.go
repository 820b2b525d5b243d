package evolution

import (
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// edit changes a YAML document as a maintainer would, so what it does below an anchor shows wherever that is merged in.
// A path is keys joined by spaces, and a value is YAML.
type edit func(t *testing.T, root *yaml.Node)

const schemas = "components schemas "

// set gives a key a value, and adds the key if it is new.
func set(path, value string) edit {
	return func(t *testing.T, root *yaml.Node) {
		keys := strings.Fields(path)
		parent, key := find(t, root, keys[:len(keys)-1]), keys[len(keys)-1]
		if i := indexOfKey(parent, key); i >= 0 {
			parent.Content[i+1] = parse(t, value)
			return
		}
		parent.Content = append(parent.Content, parse(t, key), parse(t, value))
	}
}

// add appends a value to a list.
func add(path, value string) edit {
	return func(t *testing.T, root *yaml.Node) {
		list := find(t, root, strings.Fields(path))
		list.Content = append(list.Content, parse(t, value))
	}
}

// rename changes a word wherever it is a key or a value below a path.
func rename(path, from, to string) edit {
	return func(t *testing.T, root *yaml.Node) {
		walk(find(t, root, strings.Fields(path)), func(node *yaml.Node) {
			if node.Kind == yaml.ScalarNode && node.Value == from {
				node.Value = to
			}
		})
	}
}

func edited(t *testing.T, document string, edits ...edit) []byte {
	t.Helper()
	root := parse(t, document)
	for _, apply := range edits {
		apply(t, root)
	}
	text, err := yaml.Marshal(root)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parse(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return document.Content[0]
}

func find(t *testing.T, node *yaml.Node, keys []string) *yaml.Node {
	t.Helper()
	for _, key := range keys {
		i := indexOfKey(node, key)
		if i < 0 {
			t.Fatalf("the path %q ends before %s", keys, key)
		}
		node = node.Content[i+1]
	}
	return node
}

// indexOfKey is -1 for a key that a mapping lacks. The key's value follows it.
func indexOfKey(mapping *yaml.Node, key string) int {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return slices.Index(mapping.Content, pair[0])
		}
	}
	return -1
}

func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}
