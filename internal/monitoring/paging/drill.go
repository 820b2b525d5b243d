package paging

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// drillPrefix starts the slug of each drill's check, which is also the name of its rule.
const drillPrefix = "fire-drill-"

var drillName = regexp.MustCompile(`^` + drillPrefix + `[0-9a-f]{8}-[a-z2-7]{8}$`)

// IsDrill reports the slug of a drill's check, or the name of its rule.
func IsDrill(name string) bool { return drillName.MatchString(name) }

// IsDrillOf reports that of a drill for one check.
func IsDrillOf(name, slug string) bool {
	return IsDrill(name) && strings.HasPrefix(name, drillPrefixOf(slug))
}

// NewDrillName returns a name that no drill has had, since the server remembers what it has sent under each.
func NewDrillName(slug string) string { return drillPrefixOf(slug) + strings.ToLower(rand.Text()[:8]) }

// drillPrefixOf has a digest of the slug, which may be too long to repeat.
func drillPrefixOf(slug string) string {
	digest := sha256.Sum256([]byte(slug))
	return fmt.Sprintf("%s%x-", drillPrefix, digest[:4])
}
