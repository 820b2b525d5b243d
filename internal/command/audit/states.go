package audit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// states is what the given state files say of the audited objects.
type states struct {
	areGiven bool
	held     map[objectKey]tfstate.Instance
	// missing are the enabled checks and rules of the states that the server lacks.
	missing []tfstate.Instance
	notes   []string
}

type objectKey struct {
	family *family.Family
	id     string
}

func keyOf(f *family.Family, id string) objectKey {
	return objectKey{family: f, id: strings.ToLower(id)}
}

const sameEnvironment = "and SERVICERADAR_ENDPOINT are of the same environment, and that the account may view them"

// readStates refuses the states of another root or server, under which nothing would decide and every audit would pass.
func readStates(instances []tfstate.Instance, server *server) (*states, error) {
	s := &states{areGiven: len(instances) > 0, held: map[objectKey]tfstate.Instance{}}
	holdsResource := false
	for _, instance := range instances {
		f := inventory.FamilyOf(instance.Type)
		if f == nil || instance.Data {
			continue
		}
		holdsResource = true
		if slices.Contains(codec.EstateFamilies, f) {
			key := keyOf(f, instance.ID)
			instance.Accepted = append(instance.Accepted, s.held[key].Accepted...)
			s.held[key] = instance
		}
	}
	if s.areGiven && !holdsResource {
		return nil, errors.New("no given state holds a ServiceRadar resource, so it is another root's or workspace's")
	}

	unseen := maps.Clone(s.held)
	for _, o := range server.objects {
		delete(unseen, keyOf(o.family, o.id))
	}
	if len(unseen) == 0 {
		return s, nil
	}
	if len(unseen) == len(s.held) {
		return nil, errors.New("the server shows none of the state's checks, rules and routes. Check that the state " + sameEnvironment)
	}
	s.notes = append(s.notes, fmt.Sprintf("The server does not show %d of the state's checks, rules and routes.", len(unseen)))
	for key, instance := range unseen {
		if raisesAlerts(key.family, instance) {
			s.missing = append(s.missing, instance)
		}
	}
	slices.SortFunc(s.missing, func(x, y tfstate.Instance) int { return cmp.Compare(x.Address, y.Address) })
	return s, nil
}

// raisesAlerts is false for a route, whose loss shows in the alerts that it took.
func raisesAlerts(f *family.Family, instance tfstate.Instance) bool {
	return f != families.NotificationRoute && instance.Enabled && !instance.Deposed
}

func (s *states) wantEnabled(o *object) bool {
	return raisesAlerts(o.family, s.held[keyOf(o.family, o.id)])
}

// leaveOut reports an object that none of the states holds, if any is given.
func (s *states) leaveOut(o *object) bool {
	_, isHeld := s.held[keyOf(o.family, o.id)]
	return s.areGiven && !isHeld
}

func (s *states) acceptedBy(o *object) []string { return s.held[keyOf(o.family, o.id)].Accepted }

func (s *states) addressOf(o *object) string { return s.held[keyOf(o.family, o.id)].Address }
