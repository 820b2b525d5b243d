package emulator

import (
	"net/http"
	"slices"
)

var fieldsCheckedOnlyOnCreate = []string{"threshold", "window_seconds", "bucket_seconds"}

func alertRuleFamily() *family {
	f := jsonAPIFamily()
	f.validate = func(_ *call, before, after *row) *reply {
		bucket := after.fields.integer("bucket_seconds")
		if before == nil && bucket != 0 && after.fields.integer("window_seconds")%bucket != 0 {
			return jsonAPI.refuseValue("bucket_seconds", "must evenly divide window_seconds")
		}
		return nil
	}
	return f
}

// skipsCheck lets a PATCH store numbers in an alert rule that a create would refuse.
func (c *call) skipsCheck(f *flaw, field string) bool {
	return c.route.collection == AlertRules && c.route.Method == http.MethodPatch &&
		f.kind == outOfBounds && slices.Contains(fieldsCheckedOnlyOnCreate, field)
}
