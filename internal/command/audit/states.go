package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// states is what the given state files say of the audited objects.
type states struct {
	areGiven bool
	accepted map[objectKey][]string // the accepted codes, with an entry for each object that a state holds
	notes    []string
}

type objectKey struct {
	family *family.Family
	id     string
}

func keyOf(f *family.Family, id string) objectKey {
	return objectKey{family: f, id: strings.ToLower(id)}
}

// readStates refuses the states of another root or server, under which nothing would decide and every audit would pass.
func readStates(instances []tfstate.Instance, server *server) (*states, error) {
	s := &states{areGiven: len(instances) > 0, accepted: map[objectKey][]string{}}
	holdsResource := false
	for _, instance := range instances {
		f := inventory.FamilyOf(instance.Type)
		if f == nil || instance.Data {
			continue
		}
		holdsResource = true
		if slices.Contains(audited, f) {
			key := keyOf(f, instance.ID)
			s.accepted[key] = append(s.accepted[key], instance.Accepted...)
		}
	}
	if s.areGiven && !holdsResource {
		return nil, errors.New("no given state holds a ServiceRadar resource, so it is another root's or workspace's")
	}

	shown := s.countShown(server)
	missing := len(s.accepted) - shown
	if missing > 0 && shown == 0 {
		return nil, errors.New("the server shows none of the state's checks, rules and routes. " +
			"Check that the state and SERVICERADAR_ENDPOINT are of the same environment, and that the account may view them")
	}
	if missing > 0 {
		s.notes = append(s.notes,
			fmt.Sprintf("The server does not show %d of the state's checks, rules and routes, so they were not audited.", missing))
	}
	return s, nil
}

func (s *states) countShown(server *server) int {
	shown := 0
	for f, rows := range server.rows {
		for _, row := range rows {
			if s.hold(f, row) {
				shown++
			}
		}
	}
	return shown
}

func (s *states) hold(f *family.Family, row family.Record) bool {
	_, isHeld := s.accepted[keyOf(f, row.Text(family.ID))]
	return isHeld
}

// leaveOut reports an object that none of the states holds, if any is given.
func (s *states) leaveOut(f *family.Family, row family.Record) bool {
	return s.areGiven && !s.hold(f, row)
}

func (s *states) acceptedBy(f *family.Family, row family.Record) []string {
	return s.accepted[keyOf(f, row.Text(family.ID))]
}
