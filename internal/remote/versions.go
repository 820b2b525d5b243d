package remote

import (
	"cmp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/mod/semver"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// CompareVersions orders two packages of a plugin by semantic version, and by age where that does not decide.
func CompareVersions(x, y api.PluginPackage) int {
	return cmp.Or(
		semver.Compare("v"+strings.TrimPrefix(x.Version, "v"), "v"+strings.TrimPrefix(y.Version, "v")),
		cmp.Compare(types.StringPointerValue(x.InsertedAt).ValueString(), types.StringPointerValue(y.InsertedAt).ValueString()))
}
