package family

import (
	"strings"
)

// Keys lists what the server reads in a free-form JSON object. It stores any other key, and any value, without complaint.
type Keys struct {
	Of    string // the argument, as "family.attribute"; "" for an object inside one
	Title string
	// Otherwise says what an unlisted key does; "" when it is skipped.
	Otherwise string
	List      []Key
}

// Key is one key of a free-form object. A Name that ends in * stands for all that start as it does.
type Key struct {
	Name, Description string
	// Types are JSON Schema's names, and "array of strings". Without any, every value will do.
	Types []string
	// NumericText says that a string which holds a number counts as that number.
	NumericText bool
	// Enum holds the values to offer, and Also the others that work. Letter case is ignored.
	Enum, Also []string
	Min, Max   *float64
	// Otherwise says what a wrong value does; "" when the key is then skipped.
	Otherwise string
	// Members describes the value when that is an object with keys of its own.
	Members *Keys
}

// ArrayOfStrings is the entry of Key.Types for an array that means "any of these".
const ArrayOfStrings = "array of strings"

// Find returns nil for a key that is not listed.
func (k *Keys) Find(name string) *Key {
	for i, key := range k.List {
		if prefix, open := strings.CutSuffix(key.Name, "*"); key.Name == name || open && strings.HasPrefix(name, prefix) {
			return &k.List[i]
		}
	}
	return nil
}

// Names lists the keys in alphabetical order.
func (k *Keys) Names() []string {
	names := make([]string, len(k.List))
	for i, key := range k.List {
		names[i] = key.Name
	}
	return names
}
