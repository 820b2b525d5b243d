package hooks

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// ExportSkipReason says why export leaves an object out; "" if it does not.
type ExportSkipReason interface {
	ExportSkipReason(row family.Record) string
}

// ExportLookup gives export an object that a row refers to and that no resource manages, with the family whose data
// source finds it. The source is nil when there is none.
type ExportLookup interface {
	ExportLookup(ctx context.Context, store *remote.Store, row family.Record) (source *family.Family, object family.Record, err error)
}

// OmitForExport takes out of an exported object what a configuration need not say.
type OmitForExport interface {
	OmitForExport(object family.Record) family.Record
}

// ExportPlaceholders gives export values to write in place of those that the hook would refuse.
type ExportPlaceholders interface {
	ExportPlaceholders(object family.Record) family.Record
}

// ExportComment returns the comment that export writes for an object; "" for none.
type ExportComment interface {
	ExportComment(ctx context.Context, store *remote.Store, object family.Record) string
}

// AsExported returns a row of the server as a configuration would declare it.
func AsExported(ctx context.Context, hook Hook, store *remote.Store, row family.Record) (family.Record, error) {
	normalizer, _ := hook.(lifecycle.Normalizer)
	row = lifecycle.FetchNormalizer(ctx, normalizer, store, row).NormalizeRemote(row, nil)
	object, err := RunAfterRead(ctx, hook, store, row, row, nil)
	if err != nil {
		return object, err
	}
	if h, ok := hook.(OmitForExport); ok {
		object = h.OmitForExport(object)
	}
	return object, nil
}
