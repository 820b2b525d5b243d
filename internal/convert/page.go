package convert

import (
	"errors"

	"github.com/oapi-codegen/nullable"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Page converts a list's answer. JSON that merely lacks the rows must not pass for an empty list.
func Page[T any](rows []T, next nullable.Nullable[string], record func(T) family.Record) (family.Page, error) {
	if rows == nil {
		return family.Page{}, errors.New("it holds no list")
	}
	page := family.Page{Rows: make([]family.Record, len(rows)), Next: Text(Pointer(next)).ValueString()}
	for i, row := range rows {
		page.Rows[i] = record(row)
	}
	return page, nil
}
