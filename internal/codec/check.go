package codec

import (
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// Check is the check that a configuration, a plan or state asks for: ParseCheck, with the timeouts that the provider derives.
func Check(values family.Record) *graph.Check {
	c := ParseCheck(values)
	// Whoever accepts this finding by name has chosen the agent's own timeouts.
	if !slices.Contains(AcceptedFindings(values), findings.NoVerdictOnHang.Name) {
		c.FitTimeouts()
	}
	return c
}

// ParseCheck reads a check as it is written, or as a server holds it. A shorthand stands for the graph unless there are nodes.
func ParseCheck(values family.Record) *graph.Check {
	check := views.DeclarativeCheckOf(values)
	root := &monitoring.Path{}
	c := &graph.Check{
		ID:        readText(root, check.ID()),
		Slug:      readText(root, check.Slug()),
		Name:      readText(root, check.Name()),
		State:     readText(root, check.State()),
		Nodes:     readList(root, check.Nodes(), readNode),
		Edges:     readEdges(check),
		Inputs:    readList(root, check.Inputs(), readInput),
		Overrides: readOpenValues(root, check.ParameterOverrides()),
		Slots:     readList(root, check.CredentialSlots(), readSlot),
		Bindings:  readList(root, check.CredentialBindings(), readBinding),
		Target:    readTarget(root, check.TargetBinding()),
		Alerting:  readAlerting(root, check),
		RunMs:     1000 * float64(check.Schedule().TimeoutSeconds().OrDefault().ValueInt64()),
		Texts:     storedTexts(check),
	}
	c.LongestGapSeconds = longestGap(check)
	takeOverridesAsText(c, check)

	graphIsKnown := check.Nodes().IsFullyKnown() && check.Edges().IsFullyKnown()
	if shorthand, found := ShorthandIn(check); found && !check.Nodes().IsKnown() {
		c.SetShorthand(readShorthand(check, shorthand))
		graphIsKnown = isKnownForVerdicts(shorthand)
	}
	c.IsComplete = graphIsKnown && boundSlotsAreKnown(c) && settingsAreKnown(check)
	c.Link()
	return c
}

// VerdictArguments are those that a check's verdict hangs on.
func VerdictArguments() []family.Viewer {
	c := views.DeclarativeCheckOf(nil)
	return append(GraphForms(c), c.Edges(), c.Inputs(), c.ParameterOverrides(), c.TargetBinding(), c.Schedule(),
		c.CredentialSlots(), c.CredentialBindings(), c.AcceptedFindings())
}

// longestGap allows for a run that starts late and takes all of its time.
func longestGap(check views.DeclarativeCheck) int64 {
	schedule := check.Schedule()
	if !schedule.IsNull() && !schedule.IsFullyKnown() {
		return 0
	}
	delay := schedule.JitterSeconds().OrDefault().ValueInt64() + schedule.TimeoutSeconds().OrDefault().ValueInt64()
	return schedule.IntervalSeconds().OrDefault().ValueInt64() + delay
}

func boundSlotsAreKnown(c *graph.Check) bool {
	isUnknown := func(b graph.CredentialBinding) bool { return b.Slot.IsUnknown() }
	return !c.Bindings.IsUnknown() && !slices.ContainsFunc(c.Bindings.Items, isUnknown)
}

func settingsAreKnown(check views.DeclarativeCheck) bool {
	inputsAreKnown := check.Inputs().IsFullyKnown() && check.ParameterOverrides().IsFullyKnown()
	return inputsAreKnown && check.TargetBinding().IsFullyKnown() && check.Schedule().IsFullyKnown()
}

func readEdges(check views.DeclarativeCheck) monitoring.List[*graph.Edge] {
	return readList(&monitoring.Path{}, check.Edges(), func(place monitoring.Place, edge views.CheckEdge) *graph.Edge {
		e := &graph.Edge{Place: place}
		e.ID = readText(&e.At, edge.ID())
		e.Source = readText(&e.At, edge.Source())
		e.Target = readText(&e.At, edge.Target())
		e.SourceHandle = readText(&e.At, edge.SourceHandle())
		e.TargetHandle = readText(&e.At, edge.TargetHandle())
		return e
	})
}

func readInput(place monitoring.Place, v views.CheckInput) graph.Input {
	input := graph.Input{
		Place:   place,
		Key:     readText(&place.At, v.Key()),
		Type:    readText(&place.At, v.Type()),
		Default: readOpen(&place.At, v.Default()),
		Min:     readOpen(&place.At, v.Min()),
		Max:     readOpen(&place.At, v.Max()),
	}
	input.Default = asInputValue(input, input.Default, v.Default())
	return input
}

// asInputValue keeps a value such as "5" text where its input is a string.
func asInputValue(input graph.Input, parsed monitoring.Open, written family.Text) monitoring.Open {
	_, isText := parsed.Value.(string)
	if input.Type.Value == family.JSONString && parsed.IsKnown() && !isText {
		parsed.Value = written.Value()
	}
	return parsed
}

func takeOverridesAsText(c *graph.Check, check views.DeclarativeCheck) {
	written := maps.Collect(check.ParameterOverrides().All())
	for i, override := range c.Overrides.Entries {
		input, _ := c.Input(override.Key)
		c.Overrides.Entries[i].Value = asInputValue(input, override.Value, written[override.Key])
	}
}

func readSlot(place monitoring.Place, v views.CheckSlot) graph.Slot {
	return graph.Slot{Name: readText(&place.At, v.Slot()), Kind: readText(&place.At, v.Kind())}
}

func readBinding(place monitoring.Place, v views.CheckBinding) graph.CredentialBinding {
	return graph.CredentialBinding{
		Place:    place,
		Slot:     readText(&place.At, v.Slot()),
		SecretID: readText(&place.At, v.CredentialSecretID()),
		RuleID:   readText(&place.At, v.CredentialRuleID()),
	}
}

func readTarget(root *monitoring.Path, v views.DeclarativeCheckTargetBinding) graph.TargetBinding {
	place := readPlace(root, v)
	binding := graph.TargetBinding{
		Place:         place,
		Mode:          v.Mode().Value(),
		URL:           readOpen(&place.At, v.URL()),
		Host:          readOpen(&place.At, v.Host()),
		Port:          readOpen(&place.At, v.Port()),
		Metadata:      readOpen(&place.At, v.Metadata()),
		ScopeQuery:    readText(&place.At, v.ScopeQuery()),
		SelectorQuery: readText(&place.At, v.SelectorQuery()),
		TargetIDs:     readList(&place.At, v.TargetIDs(), textAt),
	}
	if v.Mode().IsNull() {
		binding.Mode = graph.Singleton
	}
	return binding
}

func readAlerting(root *monitoring.Path, check views.DeclarativeCheck) graph.Alerting {
	policy := check.AlertPolicy()
	place := readPlace(root, policy)
	alerting := graph.Alerting{
		Policy:   place,
		Emits:    readBool(&place.At, policy.EmitOCSFTransition()),
		OpenOn:   readList(&place.At, policy.OpenOnStatuses(), textAt),
		Manage:   readBool(root, check.ManageAlertRules()),
		Labels:   readMap(root, check.AlertLabels(), textAt),
		Severity: readText(root, check.AlertSeverity()),
		Runbook:  readText(root, check.RunbookURL()),
	}
	alerting.SetNumbers(
		readInt(&place.At, policy.Priority()),
		readInt(&place.At, policy.Threshold()),
		readInt(&place.At, policy.WindowSeconds()),
		readInt(&place.At, policy.CooldownSeconds()),
		readInt(&place.At, policy.RenotifySeconds()),
	)
	return alerting
}
