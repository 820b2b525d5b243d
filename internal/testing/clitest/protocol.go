package clitest

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// ProtocolValue converts arguments to what a CLI would send for a resource, in which a dynamic attribute carries its type.
func ProtocolValue(t testing.TB, resource tftypes.Type, arguments emulator.Object) tftypes.Value {
	t.Helper()
	if arguments == nil {
		return tftypes.NewValue(resource, nil)
	}
	written, members := family.Members(family.Document(arguments)), map[string]tftypes.Value{}
	for name, kind := range resource.(tftypes.Object).AttributeTypes {
		var err error
		switch {
		case written[name] == nil:
			members[name] = tftypes.NewValue(kind, nil)
		case kind.Is(tftypes.DynamicPseudoType):
			members[name], err = records.FromJSON(string(written[name]))
		default:
			members[name], err = tftypes.ValueFromJSONWithOpts(written[name], kind, tftypes.ValueFromJSONOpts{})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return tftypes.NewValue(resource, members)
}
