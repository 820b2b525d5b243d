package catalog

import (
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// A destroy parks a route, since the API deletes none. It then has this name, and a match that takes no alert.
const (
	ParkedPrefix = "parked by Terraform: "
	ParkedMatch  = `{"not":{}}`
)

// Configure tells a store what the contract cannot.
func Configure(s *remote.Store) *remote.Store {
	s.Splits = Splits()
	s.Gone = map[*family.Family]func(family.Record) bool{families.NotificationRoute: func(row family.Record) bool {
		route := views.NotificationRouteOf(row)
		return strings.HasPrefix(route.Name().Value(), ParkedPrefix) && family.SameJSON(route.MatchExpression().Value(), ParkedMatch)
	}}
	return s
}
