package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// How long the server keeps what is settled.
const (
	ResolvedAlertsKept = 3 * 24 * time.Hour
	DeliveriesKept     = 30 * 24 * time.Hour
)

// ResolvedAlerts lists the resolved alerts that the server still has.
func ResolvedAlerts(ctx context.Context, s *remote.Store) ([]OpenAlert, error) {
	return listAlerts(ctx, s, api.ListAlertsParams{FilterStatus: new(resolvedStatus)})
}

// AlertsTitled lists the alerts that have a title, in any status.
func AlertsTitled(ctx context.Context, s *remote.Store, title string) ([]OpenAlert, error) {
	return listAlerts(ctx, s, api.ListAlertsParams{FilterTitle: &title})
}

const resolvedStatus = "resolved"

// IsResolved reports an alert that is over.
func (a OpenAlert) IsResolved() bool { return a.Status == resolvedStatus }

// IsResolvedByHand reports an alert that its rule did not resolve.
func (a OpenAlert) IsResolvedByHand() bool { return a.IsResolved() && a.ResolvedBy != "system" }

func listAlerts(ctx context.Context, s *remote.Store, params api.ListAlertsParams) ([]OpenAlert, error) {
	request := client.Request{
		Permission: families.ListAlertsPermission,
		List:       true,
		Send:       func(ctx context.Context, c *api.Client) (*http.Response, error) { return c.ListAlerts(ctx, &params) },
	}
	type collection struct {
		Data []json.RawMessage `json:"data"`
	}
	list, err := client.Fetch(ctx, s.Client, request, func(list collection) bool { return list.Data != nil })
	if err != nil {
		return nil, err
	}
	alerts := make([]OpenAlert, len(list.Data))
	for i, item := range list.Data {
		if alerts[i], err = decodeAlert(item); err != nil {
			return nil, fmt.Errorf("an alert cannot be read: %w", err)
		}
	}
	return alerts, nil
}

// decodeAlert also reads the history, which the family of open alerts omits.
func decodeAlert(item json.RawMessage) (OpenAlert, error) {
	var history struct {
		Attributes struct {
			ResolvedAt string `json:"resolved_at"`
			ResolvedBy string `json:"resolved_by"`
		}
	}
	row, err := families.Alert.Decode(item)
	if err := cmp.Or(err, json.Unmarshal(item, &history)); err != nil {
		return OpenAlert{}, err
	}
	alert := openAlertOf(row)
	alert.ResolvedAt = family.Time(history.Attributes.ResolvedAt)
	alert.ResolvedBy = history.Attributes.ResolvedBy
	return alert, nil
}
