package family_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestSame(t *testing.T) {
	text := types.StringValue
	texts := func(values ...string) []attr.Value {
		elements := make([]attr.Value, len(values))
		for i, value := range values {
			elements[i] = text(value)
		}
		return elements
	}
	rule, repository := families.NetworkCredentialRule.Attribute, families.AnsibleRepository.Attribute
	for _, c := range []struct {
		attribute *family.Attribute
		x, y      attr.Value
		want      bool
	}{
		{rule("name"), text(" a\r\nb\n"), text("a\nb"), true},
		{rule("name"), text("caf\u00e9"), text("cafe\u0301"), true},
		{rule("name"), text("Lab"), text("lab"), false},
		{rule("name"), types.StringUnknown(), types.StringUnknown(), false},
		{rule("description"), text(" "), nil, true},
		{rule("tls_policy"), text(""), text("VERIFY"), true},
		{rule("tls_policy"), text("a_newer_policy"), text("verify"), false},
		{rule("metadata"), text(`{"a": 1.0, "b": [1e2]}`), text(`{"b":[100],"a":1}`), true},
		{rule("metadata"), text(`{"a": 9007199254740993}`), text(`{"a": 9007199254740992}`), false},
		{rule("metadata"), text(`{"a": "1"}`), text(`{"a": 1}`), false},
		{rule("metadata"), text(`{"a": null}`), text(`{}`), false},
		{repository("git_url"), text("HTTPS://git.example.com:443/a:443"), text("https://git.example.com/a:443"), true},
		{repository("git_url"), text("https://git.example.com:8443/a"), text("https://git.example.com/a"), false},
		{repository("git_url"), text("https://git.example.com/A"), text("https://git.example.com/a"), false},
		{families.RoleProfile.Attribute("permissions"), types.SetValueMust(types.StringType, texts("b", "A ", "a")), types.SetValueMust(types.StringType, texts("a", "b")), true},
		{families.AlertRule.Attribute("group_by"), types.ListValueMust(types.StringType, texts("b", "a")), types.ListValueMust(types.StringType, texts("a", "b")), false},
	} {
		if got := c.attribute.Same(c.x, c.y); got != c.want || got != c.attribute.Same(c.y, c.x) {
			t.Errorf("%s: Same(%v, %v) is %v", c.attribute.Name, c.x, c.y, got)
		}
	}
}

func TestHasFraction(t *testing.T) {
	for document, want := range map[string]bool{`{"a":1}`: false, `{"e.g":"1.5"}`: false, `{"a":[{"b":1.0}]}`: true, `{"a":1e3}`: true} {
		if got := family.HasFraction(document); got != want {
			t.Errorf("%s: got %v", document, got)
		}
	}
}

func TestFormats(t *testing.T) {
	for format, c := range map[string]struct{ good, bad string }{
		"date": {"2030-01-31", "31/01/2030"}, "date-time": {"2030-01-31T09:00:00Z", "2030-01-31"}, "duration": {"5m", "-5m"},
		"email": {"ops@example.com", "ops"}, "json-object": {" {}\n", "null"}, "uri": {"https://example.com/a", "example"},
	} {
		if limits := (family.Limits{Format: format}); limits.TextProblem(c.good) != "" || limits.TextProblem(c.bad) == "" {
			t.Errorf("%s does not tell %q from %q", format, c.good, c.bad)
		}
	}
}
