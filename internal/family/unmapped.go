package family

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// unheld is an entry of a decoded record that is in no schema, and so in no state. It has a path on each line.
var unheld = Attribute{Name: "(unheld)", Type: types.StringType, Mode: Computed}

// UnmappedPaths returns the paths, such as nodes[0].http_request.retries, at which the server's object has something that its
// arguments cannot hold: an unknown key or variant, or a value of another type.
func (r Record) UnmappedPaths() []string {
	return slices.Sorted(strings.FieldsFuncSeq(r.Text(unheld.Name), func(c rune) bool { return c == '\n' }))
}

func (r Record) noteUnheld(argument string, paths []string) {
	if len(paths) > 0 {
		r[unheld.Name] = types.StringValue(r.Text(unheld.Name) + argument + strings.Join(paths, "\n"+argument) + "\n")
	}
}
