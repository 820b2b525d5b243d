package evolution

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func (b batch) checkArguments(t *testing.T) {
	t.Parallel()
	for _, c := range b.changes {
		if c.argument == nil {
			continue
		}
		t.Run(c.name+", new server", func(t *testing.T) {
			t.Parallel()
			c.argument.checkWorks(t, b.onNewServer(t))
		})
		t.Run(c.name+", old server", func(t *testing.T) {
			t.Parallel()
			c.argument.checkIsTooNew(t, b.onOldServer(t))
		})
	}
}

// checkWorks writes the argument, and then takes it out, which must reset it.
func (a argument) checkWorks(t *testing.T, s scene) {
	s.Configure(fmt.Sprintf(a.config, a.line))
	s.Apply().Succeeds()
	a.checkHolds(t, s, a.written)

	s.Configure(fmt.Sprintf(a.config, ""))
	s.Apply().Succeeds()
	a.checkHolds(t, s, a.leftOut)
	s.Settled()
}

// checkIsTooNew writes the argument for a server that lacks it: on an object that exists, and then on a new one.
func (a argument) checkIsTooNew(t *testing.T, s scene) {
	tooOld := "The server is too old for " + strings.Fields(a.line)[0]
	s.Configure(fmt.Sprintf(a.config, ""))
	s.Apply().Succeeds()
	id := s.named(t, a.collection, "it").Text("id")

	s.Configure(fmt.Sprintf(a.config, a.line))
	s.Apply().Fails(tooOld)
	if s.named(t, a.collection, "it").Text("id") != id {
		t.Error("the object was replaced for an argument that the server lacks")
	}

	// The error's advice must work.
	s.Configure(fmt.Sprintf(a.config, ""))
	s.Settled()

	s.Run("destroy", "-auto-approve").Succeeds()
	s.Configure(fmt.Sprintf(a.config, a.line))
	s.Apply().Fails(tooOld)
}

func (a argument) checkHolds(t *testing.T, s scene, fields string) {
	t.Helper()
	if object := family.Document(s.named(t, a.collection, "it")); !contains(object, fields) {
		t.Errorf("the server holds %s, want %s in it", object, fields)
	}
}

// contains reports whether a JSON value has all of another's members, at any depth. A list may go on after the part's.
func contains(whole, part string) bool {
	var wholeList, partList []json.RawMessage
	if json.Unmarshal([]byte(whole), &wholeList) == nil && json.Unmarshal([]byte(part), &partList) == nil && len(partList) > 0 {
		for i, element := range partList {
			if i >= len(wholeList) || !contains(string(wholeList[i]), string(element)) {
				return false
			}
		}
		return true
	}
	if !strings.HasPrefix(part, "{") {
		return family.SameJSON(cmp.Or(whole, "null"), part)
	}
	for name, member := range family.Members(part) {
		if !contains(string(family.Members(whole)[name]), string(member)) {
			return false
		}
	}
	return true
}
