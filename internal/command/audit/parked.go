package audit

import (
	"context"
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func (o *object) isDestroyedRoute() bool {
	return o.family == families.NotificationRoute && strings.HasPrefix(o.subject.Key, catalog.ParkedPrefix)
}

// reviewParked reports the destroyed routes that take alerts again, and those that one save in the UI would revive.
func (s *server) reviewParked(ctx context.Context, store *remote.Store) error {
	f := families.NotificationRoute
	for _, o := range s.objects {
		if o.isDestroyedRoute() {
			o.own = append(o.own, findings.OfRevivedRoute(o.id, catalog.ParkedMatch))
		}
	}

	rows, err := store.ListWithGone(ctx, f)
	if err != nil && !client.AsError(err).NotFound() {
		return fmt.Errorf("nothing was audited, because the parked routes could not be read: %w", err)
	}
	for _, row := range rows {
		route := views.NotificationRouteOf(row)
		if !catalog.IsParked(row) || !family.SameJSON(route.MatchExpression().Value(), catalog.FragileParkedMatch) {
			continue
		}
		id := route.ID().Value()
		s.objects = append(s.objects, &object{
			family: f, id: id, name: f.Title(row), subject: codec.Subject(f, row), isEnabled: route.Enabled().Value(),
			own: []findings.Finding{findings.OfUnsafeParking(id, catalog.ParkedMatch)},
		})
	}
	return nil
}
