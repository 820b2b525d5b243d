package catalog

import (
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// A destroy parks a route, since nothing deletes one. It then has this name, and a match that takes no alert.
const (
	ParkedPrefix = "parked by Terraform: "
	// ParkedMatch asks for a status that no alert has, in a form that the UI's editor saves unchanged.
	ParkedMatch = `{"all":[{"field":"alert.status","equals":"parked"}]}`
	// FragileParkedMatch is what release 0.3.0 parked with. The editor saves it as {}, which takes every alert.
	FragileParkedMatch = `{"not":{}}`
)

// Configure tells a store what the contract cannot.
func Configure(s *remote.Store) *remote.Store {
	s.Splits = Splits()
	s.Gone = map[*family.Family]func(family.Record) bool{families.NotificationRoute: IsParked}
	return s
}

// HasParkedName reports a route that a destroy has renamed.
func HasParkedName(route family.Record) bool {
	return strings.HasPrefix(views.NotificationRouteOf(route).Name().Value(), ParkedPrefix)
}

// IsParked reports a route that was destroyed, and can still match nothing.
func IsParked(route family.Record) bool {
	return HasParkedName(route) && !codec.RouteMatch(route).CanMatch()
}
