package remote

import (
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// TagAt is the tag of an object that was last written at a timestamp.
func TagAt(timestamp string) string { return `"` + timestamp + `"` }

var encodingSuffix = regexp.MustCompile(`(?i)[-;+:]-?(gzip|br|deflate|zstd)"$`)

// finishDecoding completes a decoded object and gives it its ETag. The header is empty for a row of a list.
func (s *Store) finishDecoding(f *family.Family, object family.Record, header string) {
	f.CompleteDecoded(object)
	if !f.Versioned {
		return
	}
	// Proxies that compress weaken a tag or add to it, and the server refuses the result in If-Match.
	updatedAt := object.Text(family.UpdatedAt)
	tag := TagAt(updatedAt)
	if header != "" && (updatedAt == "" || !strings.Contains(header, updatedAt)) {
		s.opaqueTags.Store(true)
		tag = encodingSuffix.ReplaceAllString(strings.TrimPrefix(header, "W/"), `"`)
	}
	object[family.ETag] = types.StringValue(tag)
}
