package catalog

import (
	"context"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// OpenAlert is an alert that is pending, acknowledged or escalated.
type OpenAlert struct {
	ID, Title, Status, Severity string
	TriggeredAt                 time.Time
	Metadata                    monitoring.Object
	// These two are set only by ResolvedAlerts and AlertsTitled, which also list those that are over.
	ResolvedAt time.Time
	ResolvedBy string
	// Alert is the alert as a route sees it.
	Alert paging.Alert
}

// OpenAlerts lists the open alerts, with one request. An account without a base role that may view them gets none.
func OpenAlerts(ctx context.Context, s *remote.Store) ([]OpenAlert, error) {
	rows, err := s.ListReadOnly(ctx, families.Alert, nil)
	return viewsOf(rows, openAlertOf), err
}

// OpenAlertsOnce is OpenAlerts, once for the run.
func OpenAlertsOnce(ctx context.Context, s *remote.Store) ([]OpenAlert, error) {
	return remote.Shared(ctx, s, remote.Key{Name: "the open alerts"}, func(ctx context.Context) ([]OpenAlert, error) {
		return OpenAlerts(ctx, s)
	})
}

func openAlertOf(row family.Record) OpenAlert {
	v := views.AlertOf(row)
	alert := codec.Alert(row)
	return OpenAlert{
		ID:          v.ID().Value(),
		Title:       v.Title().Value(),
		Status:      v.Status().Value(),
		Severity:    v.Severity().Value(),
		TriggeredAt: family.Time(v.TriggeredAt().Value()),
		Metadata:    monitoring.ObjectAt(alert.Fields, v.Metadata().Name()),
		Alert:       alert,
	}
}
