package modeltest

import (
	"fmt"
	"maps"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// terraform makes the calls of the plugin protocol that the CLI makes, in the test's own process.
type terraform struct {
	t        *testing.T
	plugin   tfprotov6.ProviderServer
	schemas  map[string]*tfprotov6.Schema
	settings emulator.Object
}

// instance is a resource's entry in state, or in a plan.
type instance struct {
	values  map[string]tftypes.Value // nil when there is none
	private []byte
	// replaces marks a plan that destroys the object first.
	replaces bool
}

func (i instance) exists() bool { return i.values != nil }

// text is an attribute of a primitive type, spelled as fmt.Sprint spells the server's field.
func (i instance) text(name string) string {
	var (
		text   string
		flag   bool
		number big.Float
	)
	switch value, found := i.values[name]; {
	case !found || value.IsNull():
		return ""
	case value.As(&text) == nil:
		return text
	case value.As(&flag) == nil:
		return fmt.Sprint(flag)
	case value.As(&number) == nil:
		return number.Text('f', -1)
	}
	return ""
}

func newTerraform(t *testing.T, server *emulator.Server) *terraform {
	tf := &terraform{
		t: t, plugin: provider.Server(&provider.Provider{Version: "test", FirstPause: 50 * time.Microsecond}),
		settings: emulator.Object{
			"endpoint": server.URL, "ca_certificate": server.CACertificate, "disable_before_destroy": true,
			"client_id": server.ClientID, "client_secret": server.ClientSecret,
			"request_timeout": "5m", "max_retries": 6, "shared_reads": true,
		},
	}
	response, err := tf.plugin.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	tf.must(err)
	tf.schemas = response.ResourceSchemas
	return tf
}

func (tf *terraform) must(err error) {
	tf.t.Helper()
	if err != nil {
		tf.t.Fatal(err)
	}
}

// configure starts a plan or an apply. The provider keeps nothing from the one before.
func (tf *terraform) configure() {
	response, err := tf.plugin.ConfigureProvider(tf.t.Context(), &tfprotov6.ConfigureProviderRequest{Config: dynamic(tf.settings)})
	tf.must(err)
	if failure := errorsIn(response.Diagnostics); failure != "" {
		tf.t.Fatal(failure)
	}
}

func (tf *terraform) refresh(f *family.Family, state instance) (_ instance, failure string) {
	response, err := tf.plugin.ReadResource(tf.t.Context(), &tfprotov6.ReadResourceRequest{
		TypeName: f.TypeName(), CurrentState: tf.encode(f, state.values), Private: state.private,
	})
	tf.must(err)
	if failure = errorsIn(response.Diagnostics); failure != "" {
		return state, failure
	}
	return instance{values: tf.decode(f, response.NewState), private: response.Private}, ""
}

func (tf *terraform) importByID(f *family.Family, id string) (_ instance, failure string) {
	response, err := tf.plugin.ImportResourceState(tf.t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: f.TypeName(), ID: id})
	tf.must(err)
	if failure = errorsIn(response.Diagnostics); failure != "" {
		return instance{}, failure
	}
	imported := response.ImportedResources[0]
	return tf.refresh(f, instance{values: tf.decode(f, imported.State), private: imported.Private})
}

// plan plans a destroy when config is nil.
func (tf *terraform) plan(f *family.Family, state instance, config emulator.Object) (_ instance, failure string) {
	proposed := tf.decode(f, tf.configuration(f, config))
	for _, a := range tf.schemas[f.TypeName()].Block.Attributes {
		switch {
		case config == nil:
		case a.WriteOnly:
			proposed[a.Name] = tftypes.NewValue(a.ValueType(), nil)
		case a.Computed && proposed[a.Name].IsNull() && state.exists():
			proposed[a.Name] = state.values[a.Name]
		}
	}
	response, err := tf.plugin.PlanResourceChange(tf.t.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: f.TypeName(), Config: tf.configuration(f, config), ProposedNewState: tf.encode(f, proposed),
		PriorState: tf.encode(f, state.values), PriorPrivate: state.private,
	})
	tf.must(err)
	if failure = errorsIn(response.Diagnostics); failure != "" {
		return instance{}, failure
	}
	// Only a check whose destroy stopped half-way is replaced.
	replaces := len(response.RequiresReplace) == 1 && response.RequiresReplace[0].Equal(tftypes.NewAttributePath().WithAttributeName("alert_rule_drift"))
	if len(response.RequiresReplace) > 0 && !replaces {
		tf.t.Fatalf("a %s would be replaced because of %v", f.Noun, response.RequiresReplace)
	}
	return instance{tf.decode(f, response.PlannedState), response.PlannedPrivate, replaces}, ""
}

// apply plans once more first, as the CLI does, and holds the result to that plan.
func (tf *terraform) apply(f *family.Family, state instance, config emulator.Object) (_ instance, failure string) {
	planned, failure := tf.plan(f, state, config)
	if failure != "" {
		return state, failure
	}
	response, err := tf.plugin.ApplyResourceChange(tf.t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: f.TypeName(), Config: tf.configuration(f, config), PriorState: tf.encode(f, state.values),
		PlannedState: tf.encode(f, planned.values), PlannedPrivate: planned.private,
	})
	tf.must(err)
	result := instance{values: tf.decode(f, response.NewState), private: response.Private}
	if failure = errorsIn(response.Diagnostics); failure != "" {
		if !result.exists() {
			result = state
		}
		return result, failure
	}
	for name, value := range planned.values {
		if got := result.values[name]; !got.IsFullyKnown() || value.IsFullyKnown() && !value.Equal(got) {
			tf.t.Fatalf("inconsistent result for a %s: %s was planned as %v, and is %v", f.Noun, name, value, got)
		}
	}
	return result, ""
}

func changes(state, planned instance) bool {
	return !maps.EqualFunc(state.values, planned.values, tftypes.Value.Equal)
}

func dynamic(config emulator.Object) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{JSON: []byte(family.Document(config))}
}

func (tf *terraform) configuration(f *family.Family, config emulator.Object) *tfprotov6.DynamicValue {
	objectType := tf.schemas[f.TypeName()].ValueType()
	encoded, err := tfprotov6.NewDynamicValue(objectType, clitest.ProtocolValue(tf.t, objectType, config))
	tf.must(err)
	return &encoded
}

func (tf *terraform) encode(f *family.Family, values map[string]tftypes.Value) *tfprotov6.DynamicValue {
	if values == nil {
		return dynamic(nil)
	}
	objectType := tf.schemas[f.TypeName()].ValueType()
	encoded, err := tfprotov6.NewDynamicValue(objectType, tftypes.NewValue(objectType, values))
	tf.must(err)
	return &encoded
}

func (tf *terraform) decode(f *family.Family, encoded *tfprotov6.DynamicValue) (values map[string]tftypes.Value) {
	if encoded == nil {
		return nil
	}
	object, err := encoded.Unmarshal(tf.schemas[f.TypeName()].ValueType())
	tf.must(err)
	if object.IsNull() {
		return nil
	}
	tf.must(object.As(&values))
	return values
}

func errorsIn(diagnostics []*tfprotov6.Diagnostic) string {
	var text strings.Builder
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			fmt.Fprintf(&text, "%s: %s\n", d.Summary, d.Detail)
		}
	}
	return text.String()
}
