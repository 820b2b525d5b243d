package emulator

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
)

const ifMatchHeader = "If-Match"

var strongTag = regexp.MustCompile(`^"([^"]+)"$`)

func (c *call) tag(stored *row) string {
	version := stored.fields.Text("updated_at")
	if c.behavior.OpaqueTags {
		digest := sha256.Sum256([]byte(stored.id() + version))
		version = fmt.Sprintf("%x", digest[:12])
	}
	return `"` + version + `"`
}

// precondition returns the request's If-Match, which only versioned families heed.
func (c *call) precondition() (string, bool) {
	values := c.request.Header.Values(ifMatchHeader)
	if len(values) == 0 || !c.table.versioned {
		return "", false
	}
	return values[0], true
}

func (c *call) checkPreconditionForm() *reply {
	tag, given := c.precondition()
	if !given {
		return nil
	}
	match := strongTag.FindStringSubmatch(tag)
	if match == nil || !c.behavior.OpaqueTags && parseTimestamp(match[1]).IsZero() {
		return invalidPrecondition()
	}
	return nil
}

func (c *call) checkVersion(stored *row) *reply {
	if tag, given := c.precondition(); given && tag != c.tag(stored) {
		return conflict("conflict")
	}
	return nil
}

func invalidPrecondition() *reply {
	return coded(http.StatusBadRequest, "invalid_precondition")
}
