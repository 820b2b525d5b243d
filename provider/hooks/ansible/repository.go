package ansible

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Repository is the overlay of a playbook repository.
type Repository struct{ lifecycle.Base }

// Review warns of a git_ref that looks like a commit. It cannot refuse one, since a branch may have such a name.
func (Repository) Review(_ context.Context, c *lifecycle.Change) {
	ref := views.AnsibleRepositoryOf(c.Planned).GitRef()
	if c.Touches(ref) && looksLikeCommit(ref.Value()) {
		c.Diags.AddAttributeWarning(ref.At(), fmt.Sprintf("%s %q looks like a commit", ref.Name(), ref.Value()),
			"ServiceRadar syncs only a branch or a tag. It accepts a commit, and then every sync fails. "+
				"To pin a commit, tag it and give the tag. If this is the name of a branch or a tag, nothing is wrong.")
	}
}

var hexadecimal = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

func looksLikeCommit(ref string) bool {
	// A short run of digits is more often a date or a build number.
	isShortNumber := len(ref) < 40 && strings.Trim(ref, "0123456789") == ""
	return hexadecimal.MatchString(ref) && !isShortNumber
}
