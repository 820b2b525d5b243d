package hooks

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// shorthand is an argument that stands for a whole graph.
type shorthand struct {
	name, description string
	arguments         map[string]schema.Attribute
	// graph is pure. It is given the arguments once every number among them is known.
	graph func(arguments family.Record) graph
}

const (
	secretArgument = "credential_secret_id"
	kindArgument   = "credential_kind"
	degradedNote   = " Degraded raises no alert unless `alert_policy.open_on_statuses` holds `degraded`, or a rule matches that `to_status`."
)

func textArgument(required bool, limits family.Limits, description string) schema.Attribute {
	limits.NotBlank = required
	return schema.StringAttribute{Required: required, Optional: !required, Validators: []validator.String{limits}, MarkdownDescription: description}
}

func numberArgument(least float64, description string) schema.Int64Attribute {
	return schema.Int64Attribute{Optional: true, Validators: []validator.Int64{family.Limits{Minimum: &least}}, MarkdownDescription: description}
}

func portArgument(required bool, description string) schema.Attribute {
	limits := family.Limits{Minimum: new(1.0), Maximum: new(65535.0)}
	return schema.Int64Attribute{Required: required, Optional: !required, Validators: []validator.Int64{limits}, MarkdownDescription: description}
}

var hostArgument = textArgument(true, family.Limits{}, "A host name or an address, or the placeholder for each device's.")

var shorthands = []shorthand{
	{"http", "Requests a URL. It is down on an unexpected status or no answer.", map[string]schema.Attribute{
		"url":     textArgument(true, family.Limits{}, "An `http://` or `https://` URL. A redirect to another scheme, host or port is down."),
		"method":  textArgument(false, family.Limits{}, "The method; `GET` when left out."),
		"headers": schema.MapAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.Map{family.Limits{}}, MarkdownDescription: "Request headers, which may hold no credential."},
		"body":    schema.StringAttribute{Optional: true, MarkdownDescription: "The request body, sent as it is."},
		"expected_statuses": schema.ListAttribute{
			Optional: true, ElementType: types.Int64Type, Validators: []validator.List{family.Limits{Minimum: new(100.0), Maximum: new(599.0)}},
			MarkdownDescription: "The good statuses; any 2xx when left out.",
		},
		"follow_redirects": schema.BoolAttribute{Optional: true, MarkdownDescription: "Whether redirects are followed. Left out, they are unless one is expected."},
		"warn_latency_ms":  numberArgument(1, "A slower answer is degraded."+degradedNote),
		"crit_latency_ms":  numberArgument(1, "A slower answer is down."),
		secretArgument:     textArgument(false, family.Limits{Format: family.FormatUUID}, "The secret to sign in with. Taking it away replaces the check."),
		kindArgument: textArgument(false, family.Limits{Enum: []string{"bearer", "bearer_token", "basic_auth", "http_basic_auth", "username_password", "http_query"}},
			"How the secret is sent: `bearer` (when left out), `basic_auth`, or `http_query` for the query parameter `api_key`."),
	}, httpGraph},
	{"tls", "Watches a certificate's dates and name. Its chain is not checked.", map[string]schema.Attribute{
		"host":      hostArgument,
		"port":      portArgument(false, "The port; the target's, or else 443, when left out."),
		"sni":       textArgument(false, family.Limits{}, "The name to ask for and expect; `host` when left out."),
		"warn_days": numberArgument(0, fmt.Sprintf("Fewer days of validity are degraded. Defaults to `%d`.", defaultWarnDays)+degradedNote),
		"crit_days": numberArgument(0, fmt.Sprintf("Fewer days of validity are down. Defaults to `%d`.", defaultCritDays)),
	}, tlsGraph},
	{"tcp", "Connects to a port.", map[string]schema.Attribute{
		"host":            hostArgument,
		"port":            portArgument(true, "The port."),
		"warn_latency_ms": numberArgument(1, "A slower connection is degraded."+degradedNote),
	}, tcpGraph},
	{"dns", "Asks a nameserver, over TCP. It is down on an error or an empty answer.", map[string]schema.Attribute{
		"hostname":    textArgument(true, family.Limits{}, "The name to ask for."),
		"nameserver":  textArgument(false, family.Limits{}, "`host` or `host:port`; the target's host when left out. The system's resolver is never used."),
		"record_type": textArgument(false, family.Limits{Enum: []string{"A", "AAAA", "CNAME", "MX", "NS", "PTR", "TXT"}}, "`A` (when left out), `AAAA`, `CNAME`, `MX`, `NS`, `PTR` or `TXT`."),
	}, dnsGraph},
}

// shorthandIn names the first shorthand that a configuration sets; "" for none.
func shorthandIn(config family.Record) string {
	for _, s := range shorthands {
		if !family.Null(config[s.name]) {
			return s.name
		}
	}
	return ""
}

// checkShorthands plans the real graph, so that a plan shows it and an edit in the UI is drift.
type checkShorthands struct{ lifecycle.Base }

// Schema implements lifecycle.Overlay.
func (checkShorthands) Schema(resource *schema.Schema) {
	for _, s := range shorthands {
		arguments := maps.Clone(s.arguments)
		arguments["agent_id"] = textArgument(false, family.Limits{}, "The agent that probes. Leave it out only over devices, each of which has its own.")
		arguments["timeout_ms"] = numberArgument(1, "Milliseconds to wait; the schedule's timeout when left out.")
		resource.Attributes[s.name] = schema.SingleNestedAttribute{
			Optional: true, Attributes: arguments, MarkdownDescription: "A shorthand for `nodes` and `edges`. " + s.description,
		}
	}
}

// Validate demands `nodes` or exactly one shorthand. A value that is not known yet may turn out to be null.
func (checkShorthands) Validate(c *lifecycle.Change) {
	forms := []string{check.Nodes.Name()}
	for _, s := range shorthands {
		forms = append(forms, s.name)
	}
	if !slices.ContainsFunc(forms, func(name string) bool { return !family.Null(c.Config[name]) }) {
		c.Diags.AddError("The check has no graph", "Give exactly one of "+strings.Join(forms, ", ")+".")
	}
	name := shorthandIn(c.Config)
	if !family.Known(c.Config[name]) {
		return
	}
	arguments := family.RecordOf(c.Config[name])
	taken := append(slices.DeleteFunc(forms, func(form string) bool { return form == name }), check.Edges.Name())
	if hasCredential(arguments) {
		taken = append(taken, check.CredentialSlots.Name(), check.CredentialBindings.Name())
	} else if strings.TrimSpace(arguments.Text(kindArgument)) != "" {
		c.Diags.AddAttributeError(path.Root(name).AtName(kindArgument), "No secret to send", "Set "+secretArgument+" too, or leave "+kindArgument+" out.")
	}
	for _, other := range taken {
		if family.Known(c.Config[other]) {
			c.Diags.AddAttributeError(path.Root(other), "Conflicting arguments", fmt.Sprintf("The shorthand %s plans the whole graph, so leave %s out, or write the graph by hand.", name, other))
		}
	}
}

func hasCredential(arguments family.Record) bool {
	return family.Unknown(arguments[secretArgument]) || strings.TrimSpace(arguments.Text(secretArgument)) != ""
}

// Plan implements lifecycle.Overlay.
func (checkShorthands) Plan(_ context.Context, c *lifecycle.Change) {
	i := slices.IndexFunc(shorthands, func(s shorthand) bool { return s.name == shorthandIn(c.Config) })
	if i < 0 {
		return
	}
	arguments := family.RecordOf(c.Config[shorthands[i].name])
	planned := family.Record{check.Nodes.Name(): check.Nodes.Attribute().Unknown(), check.Edges.Name(): check.Edges.Attribute().Unknown()}
	if arguments == nil || family.Unknown(arguments[secretArgument]) {
		for _, a := range []*family.Attribute{check.CredentialSlots.Attribute(), check.CredentialBindings.Attribute()} {
			planned[a.Name] = a.Unknown()
		}
	} else if hasCredential(arguments) {
		planned = records.Merged(planned, credentialOf(arguments))
	}
	// Which limits there are decides the graph's shape.
	if arguments != nil && !slices.ContainsFunc(slices.Collect(maps.Values(arguments)), types.Int64Unknown().Equal) {
		planned = records.Merged(planned, shorthands[i].graph(arguments).values())
	}
	for name, value := range planned {
		if family.Null(c.Config[name]) {
			c.Planned[name] = c.Family.Attribute(name).Canonical(value)
		}
	}
}
