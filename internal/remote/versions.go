package remote

import (
	"cmp"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/convert"
)

// CompareVersions orders two packages of a plugin by semantic version, and by age where that does not decide.
func CompareVersions(x, y api.PluginPackage) int {
	return cmp.Or(
		semver.Compare("v"+strings.TrimPrefix(x.Version, "v"), "v"+strings.TrimPrefix(y.Version, "v")),
		cmp.Compare(convert.Text(x.InsertedAt).ValueString(), convert.Text(y.InsertedAt).ValueString()))
}
