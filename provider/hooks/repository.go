package hooks

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var hexadecimal = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

type repositoryHook struct{ lifecycle.Base }

// Review warns of a git_ref that looks like a commit. It cannot refuse one, since a branch may have such a name.
func (repositoryHook) Review(_ context.Context, c *lifecycle.Change) {
	gitRef := families.AnsibleRepositoryFields.GitRef
	if c.Destroys() || c.Updates() && !c.Sets(gitRef.Name()) {
		return
	}
	ref := gitRef.Canonical(c.Planned).ValueString()
	// A short run of digits is more often a date or a build number.
	if hexadecimal.MatchString(ref) && (len(ref) >= 40 || strings.Trim(ref, "0123456789") != "") {
		c.Diags.AddAttributeWarning(gitRef.Path(), fmt.Sprintf("%s %q looks like a commit", gitRef.Name(), ref),
			"ServiceRadar syncs only a branch or a tag. It accepts a commit, and then every sync fails. To pin a commit, tag it and give the tag. "+
				"If this is the name of a branch or a tag, nothing is wrong.")
	}
}
