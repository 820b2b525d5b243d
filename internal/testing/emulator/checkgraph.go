package emulator

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

type nodeKind struct {
	// handles are the node's outputs. The first is the default, and says what the node yields.
	handles []string
	// takes is what the node's input accepts.
	takes []string
}

func (k nodeKind) defaultHandle() string {
	return cmp.Or(k.handles...)
}

var (
	signalHandle  = []string{"signal"}
	verdictHandle = []string{"verdict"}
	nodeKinds     = map[string]nodeKind{
		"http_request":     {handles: signalHandle},
		"http_journey":     {handles: signalHandle},
		"tcp_connect":      {handles: signalHandle},
		"tls_handshake":    {handles: signalHandle},
		"dns_lookup":       {handles: signalHandle},
		"srql_query":       {handles: signalHandle},
		"platform_posture": {handles: signalHandle},
		"vantage_point":    {handles: signalHandle},
		"device_metadata":  {handles: signalHandle},
		"extract_field": {
			handles: []string{"value", "signal", "out"}, takes: []string{"signal", "value"},
		},
		"threshold_assert": {
			handles: verdictHandle, takes: []string{"signal", "value"},
		},
		"decision_table": {handles: verdictHandle, takes: []string{"signal", "value", "verdict"}},
		"alert_output":   {takes: verdictHandle},
	}

	leadingSQL = regexp.MustCompile(`(?i)^\s*(select|insert|update|delete|drop|alter|create|truncate|with|grant)\s`)
	// The server does not look at whether the backslash is itself escaped.
	backreference = regexp.MustCompile(`\\[1-9]`)
	// Go's regular expressions stand in for PCRE. They too lack backreferences and lookaround, but also these.
	pcreOnly = strings.NewReplacer("++", "+", "*+", "*", "?+", "?", "(?>", "(?:", `\h`, `\s`, `\R`, `\n`, `\Z`, `\z`, `\K`, "")
)

func kindsByNode(check Object) map[string]string {
	kinds := map[string]string{}
	for _, node := range check.children("nodes") {
		kinds[node.Text("id")] = node.Text("kind")
	}
	return kinds
}

func (a *audit) nodes() {
	if !a.expect(a.check["nodes"] != nil, "required", "nodes is required") {
		return
	}
	nodes, seen, hasOutput := a.list(a.check, "nodes", 64), map[string]bool{}, false
	for _, item := range nodes {
		node := a.object("a node", item, "id kind label config")
		a.uniqueName(node, "id", seen, "duplicate_node_id")
		_, isKnown := nodeKinds[node.Text("kind")]
		if !a.text(node, "kind") || !a.expect(isKnown, "invalid_node_kind", node.Text("kind")+" is not a kind of node") {
			continue
		}
		var config Object
		if value, isGiven := node["config"]; isGiven {
			config = a.object("config", value, keysOf(a.configSchema(node.Text("kind"))))
		}
		a.config(node.Text("kind"), config)
		hasOutput = hasOutput || node.Text("kind") == "alert_output"
	}
	_ = a.expect(len(nodes) > 0, "empty_nodes", "nodes must not be empty") &&
		a.expect(hasOutput, "missing_alert_output", "a node of kind alert_output is required")
}

// configSchema is the contract's schema for the config of a kind of node.
func (a *audit) configSchema(kind string) *openapi3.Schema {
	return openapi.Merged(openapi.Variant(a.nodeSchema, kind).Value).Properties["config"].Value
}

func keysOf(schema *openapi3.Schema) string {
	return strings.Join(slices.Collect(maps.Keys(schema.Properties)), " ")
}

func (a *audit) config(kind string, config Object) {
	switch kind {
	case "http_request":
		a.request(config)
	case "http_journey":
		a.slotUse(config)
		steps := a.list(config, "steps", 16)
		a.expect(len(steps) > 0, "required", "steps is required")
		for _, step := range steps {
			a.request(a.object("a step", step, keysOf(a.configSchema(kind).Properties["steps"].Value.Items.Value)))
		}
	case "tcp_connect":
		a.text(config, "host")
		if a.expect(!isBlank(config["port"]), "required", "port is required") && config.Text("port") == "" {
			a.integer(config, "port", 1, 65535)
		}
	case "tls_handshake":
		a.text(config, "host")
	case "dns_lookup":
		a.expect(!isBlank(config["hostname"]) || !isBlank(config["host"]), "required", "hostname is required")
	case "srql_query":
		query := config.Text("query")
		_ = a.text(config, "query") && a.expect(!strings.Contains(query, ";") && !leadingSQL.MatchString(query), "invalid_srql", "query must be SRQL")
		a.integer(config, "limit", 1, 1000)
		a.integer(config, "timeout_ms", 100, 10000)
		a.choice(config, "result_mode", "invalid_result_mode", "rows", "count", "first_row")
	case "platform_posture":
		_ = a.text(config, "evaluator") && a.choice(config, "evaluator", "invalid_evaluator", "storage.entitlement_utilization",
			"storage.hold_pin_pressure", "storage.archive_credential_and_usage_health", "camera.continuous_recording_silence")
	case "vantage_point":
		a.text(config, "agent_id")
	case "device_metadata":
		a.text(config, "path")
	case "extract_field":
		a.extraction(config)
	case "threshold_assert":
		a.thresholds(config)
	case "decision_table":
		a.decisions(config)
	case "alert_output":
		if config["verdict_map"] != nil {
			a.object("verdict_map", config["verdict_map"], strings.Join(checkStatuses, " "))
		}
	}
}

func (a *audit) request(config Object) {
	url := strings.TrimSpace(config.Text("url"))
	isURL := strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://") || url == "{{target.url}}"
	_ = a.text(config, "url") && a.expect(isURL, "invalid_url", "url must start with http:// or https://")
	a.slotUse(config)
}

func (a *audit) slotUse(config Object) {
	slot := config["credential_slot"]
	a.expect(slot == nil || declaresSlot(a.check, slot), "undeclared_credential_slot", "the slot is not declared in credential_slots")
}

func (a *audit) extraction(config Object) {
	a.choice(config, "source_type", "invalid_source_type", "field", "jsonpath", "regex", "header", "srql_field")
	selector := cmp.Or(config.Text("expression"), config.Text("path"), config.Text("header"), config.Text("pattern"), config.Text("field"))
	if !a.expect(!isBlank(selector), "required", "one of expression, path, header, pattern and field is required") {
		return
	}
	switch config.Text("source_type") {
	case "jsonpath":
		pieces := strings.FieldsFunc(selector, func(c rune) bool { return c == '.' || c == '[' })
		isPlain := strings.HasPrefix(selector, "$") && !strings.Contains(selector, "..") && !strings.Contains(selector, "(")
		a.expect(isPlain && len(pieces) <= 16, "invalid_jsonpath", "the JSONPath is not allowed")
	case "regex":
		_, err := regexp.Compile(pcreOnly.Replace(selector))
		a.expect(err == nil && len(selector) <= 512 && !backreference.MatchString(selector), "invalid_regex", "the regular expression is not allowed")
	}
}

func (a *audit) thresholds(config Object) {
	a.expect(config["warn"] != nil || config["crit"] != nil || !isBlank(config["fail_closed_field"]),
		"missing_threshold", "one of warn, crit and fail_closed_field is required")
	for _, level := range []string{"warn", "crit"} {
		if config[level] != nil {
			condition := a.object(level, config[level], "op value")
			_ = a.text(condition, "op") && a.choice(condition, "op", "invalid_operator", "==", "!=", ">", ">=", "<", "<=", "in", "contains", "matches")
			a.expect(condition["value"] != nil, "required", "value is required")
		}
	}
}

func (a *audit) decisions(config Object) {
	inputs := map[string]bool{}
	for _, item := range a.list(config, "inputs", math.MaxInt) {
		input := a.object("a decision input", item, "key source_node_id field label max_age_seconds")
		a.identifier(input, "key")
		inputs[input.Text("key")] = true
		if input["max_age_seconds"] != nil {
			a.integer(input, "max_age_seconds", 1, 604800)
		}
	}
	rules := a.list(config, "rules", math.MaxInt)
	a.expect(len(rules) > 0, "required", "rules is required")
	var last Object
	for _, item := range rules {
		rule := a.object("a rule", item, "match verdict status id label summary description")
		last = rule.child("match")
		a.expect(last != nil, "required", "match is required")
		a.text(rule, "verdict")
		_ = a.text(rule, "status") && a.choice(rule, "status", "invalid_status", checkStatuses...)
	}
	for key, wanted := range last {
		if !a.expect(wanted == "*" && (len(inputs) == 0 || inputs[key]), "missing_catch_all", "the last rule must match anything") {
			break
		}
	}
}

func (a *audit) edges() {
	kinds, seen, next := kindsByNode(a.check), map[string]bool{}, map[string][]string{}
	for _, item := range a.list(a.check, "edges", 128) {
		edge := a.object("an edge", item, "id source target source_handle target_handle")
		a.uniqueName(edge, "id", seen, "duplicate_edge_id")
		isNode := func(end string) bool {
			return a.text(edge, end) && a.expect(kinds[edge.Text(end)] != "", "unknown_node", edge.Text(end)+" is not a node")
		}
		if isNode("source") && isNode("target") {
			next[edge.Text("source")] = append(next[edge.Text("source")], edge.Text("target"))
			a.handles(edge, kinds[edge.Text("source")], kinds[edge.Text("target")])
		}
	}
	a.expect(!hasCycle(next), "cyclic_graph", "the edges form a cycle")
}

func (a *audit) handles(edge Object, sourceKind, targetKind string) {
	source, target := nodeKinds[sourceKind], nodeKinds[targetKind]
	from, to := cmp.Or(edge.Text("source_handle"), source.defaultHandle()), cmp.Or(edge.Text("target_handle"), "in")
	isInput := to == "in" || targetKind == "decision_table" && a.hasColumn(edge.Text("target"), strings.TrimPrefix(to, "in:"))
	_ = a.expect(slices.Contains(source.handles, from), "incompatible_handle", edge.Text("source")+" has no such output") &&
		a.expect(isInput && len(target.takes) > 0, "incompatible_handle", edge.Text("target")+" has no such input") &&
		a.expect(slices.Contains(target.takes, source.defaultHandle()), "incompatible_handle_types", sourceKind+" cannot feed "+targetKind)
}

func (a *audit) hasColumn(table, key string) bool {
	return slices.ContainsFunc(a.check.children("nodes"), func(node Object) bool {
		return node.Text("id") == table &&
			slices.ContainsFunc(node.child("config").children("inputs"), func(input Object) bool { return input.Text("key") == key })
	})
}

func hasCycle(next map[string][]string) bool {
	entered, left := map[string]bool{}, map[string]bool{}
	var returnsTo func(node string) bool
	returnsTo = func(node string) bool {
		if entered[node] {
			return !left[node]
		}
		entered[node] = true
		found := slices.ContainsFunc(next[node], returnsTo)
		left[node] = true
		return found
	}
	for node := range next {
		if returnsTo(node) {
			return true
		}
	}
	return false
}
