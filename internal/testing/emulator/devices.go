package emulator

import (
	"cmp"
	"fmt"
	"strconv"
)

// PutDevice adds a device to the inventory, or replaces the one with its "uid". Queries return it as given.
func (s *Server) PutDevice(device Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.db.devices[device.Text("uid")] = device.jsonCopy()
}

// SeedDevices adds three devices with a site's tag: one in full, one with no hostname, and one with no address.
func (s *Server) SeedDevices(site string) {
	for i, fields := range []Object{{"hostname": site + "-router", "ip": "192.0.2.1"}, {"ip": "192.0.2.2"}, {"hostname": site + "-spare"}} {
		s.PutDevice(fields.with(Object{"uid": fmt.Sprintf("sr:%s-%d", site, i+1), "is_available": fields["ip"] != nil, "tags": Object{"site": site}}))
	}
}

// availableFirst is why a device that changes state between pages makes a row repeat or go missing.
func availableFirst(a, b Object) int {
	return cmp.Or(
		cmp.Compare(strconv.FormatBool(b.flag("is_available")), strconv.FormatBool(a.flag("is_available"))),
		cmp.Compare(a.Text("uid"), b.Text("uid")))
}

// devicesIn returns the devices of a scope, which may leave the entity out.
func (s *Server) devicesIn(scope string) []Object {
	parsed, err := parseQuery("in:devices "+scope, s.clock.now())
	if err != nil {
		return nil
	}
	return s.rowsOf(parsed)
}
