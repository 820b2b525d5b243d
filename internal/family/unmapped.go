package family

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// unmappedPaths is the entry of a decoded record that backs Record.UnmappedPaths, with a path on each line. It is in
// no schema, and so never reaches state.
var unmappedPaths = Attribute{Name: "(unmapped)", Type: types.StringType, Mode: Computed}

// UnmappedPaths returns the paths, such as nodes[0].http_request.retries, at which the server's object has something
// that its arguments cannot hold: an unknown key or variant, or a value of another type.
func (r Record) UnmappedPaths() []string {
	isLineEnd := func(c rune) bool { return c == '\n' }
	return slices.Sorted(strings.FieldsFuncSeq(r.Text(unmappedPaths.Name), isLineEnd))
}

// addUnmappedPaths records paths that are relative to an argument.
func (r Record) addUnmappedPaths(argument string, paths []string) {
	if len(paths) == 0 {
		return
	}
	var lines strings.Builder
	lines.WriteString(r.Text(unmappedPaths.Name))
	for _, path := range paths {
		lines.WriteString(argument + path + "\n")
	}
	r[unmappedPaths.Name] = types.StringValue(lines.String())
}
