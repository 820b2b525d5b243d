package checklint

import (
	"fmt"
	"regexp"
	"strings"
)

const maxJSONPathDepth = 16

var (
	// selectors are the keys that can tell an extract_field what to read, in the order in which the server looks.
	selectors    = []handle{extract.Expression, extract.Path, extract.Header, extract.Pattern, extract.Field}
	jsonPathStep = regexp.MustCompile(`\.[^.\[]+|\[[^\]]*\]`)
)

func (c *check) nodeArguments() {
	if c.kindsKnown() && len(c.nodes) > 0 && len(c.nodesOf(kinds.AlertOutput)) == 0 {
		c.refuse(c.get(kinds), "Check has no output", `Add a node such as { id = "out", alert_output = {} }, and an edge to it from the node that gives the verdict.`)
	}
	for _, n := range c.nodes {
		for _, each := range n.requests() {
			c.requestURL(each.get(request.Url))
		}
		switch {
		case n.is(kinds.DnsLookup):
			c.needsOneOf(n, kinds.DnsLookup.Hostname, kinds.DnsLookup.Host)
		case n.is(threshold):
			c.needsOneOf(n, threshold.Warn, threshold.Crit, threshold.FailClosedField)
		case n.is(extract):
			c.needsOneOf(n, selectors...)
			if n.config.get(extract.SourceType).text() == "jsonpath" {
				c.jsonPath(n.selector())
			}
		case n.is(table):
			c.catchAll(n)
		}
	}
}

func (c *check) needsOneOf(n *node, keys ...handle) {
	var listed []string
	for _, key := range keys {
		if !n.config.get(key).null() {
			return
		}
		listed = append(listed, key.Name())
	}
	c.refuse(n.config, "Incomplete "+n.kind, "Set at least one of "+strings.Join(listed, ", ")+".")
}

func (n *node) selector() value {
	for _, key := range selectors {
		if selector := n.config.get(key); !selector.null() {
			return selector
		}
	}
	return value{}
}

func (c *check) requestURL(url value) {
	text := url.text()
	if url.known() && !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") && text != "{{target.url}}" {
		c.refuse(url, "Invalid URL", "A URL must start with http:// or https://, in lower case, or be exactly {{target.url}}.")
	}
}

func (c *check) jsonPath(selector value) {
	switch text := selector.text(); {
	case !selector.known():
	case !strings.HasPrefix(text, "$"):
		c.refuse(selector, "Invalid JSONPath", "A JSONPath must start with $, as in $.status.")
	case strings.Contains(text, "..") || strings.Contains(text, "("):
		c.refuse(selector, "Invalid JSONPath", "ServiceRadar supports neither .. nor filters. Use only .key, [n] and ['key'].")
	case len(jsonPathStep.FindAllStringIndex(text, maxJSONPathDepth+1)) > maxJSONPathDepth:
		c.refuse(selector, "Invalid JSONPath", fmt.Sprintf("A JSONPath may have at most %d steps.", maxJSONPathDepth))
	}
}

func (n *node) inputKeys() names { return namesIn(n.config.get(table.Inputs), table.Inputs.Key) }

func (c *check) catchAll(n *node) {
	rules := n.config.get(table.Rules).items()
	if len(rules) == 0 {
		return
	}
	match, declared := rules[len(rules)-1].get(table.Rules.Match), n.inputKeys()
	for key, wanted := range match.entries() {
		if wanted.known() && wanted.text() != "*" {
			c.refuse(match, "Decision table has no catch-all", `The last rule must match everything. Add { match = {}, status = "unknown", verdict = "unknown" } after it.`)
			return
		}
		if len(declared.known) > 0 && declared.lacks(key) {
			c.refuse(wanted, fmt.Sprintf("Catch-all names undeclared input %q", key), "The last rule may name only the table's inputs. Write match = {}.")
		}
	}
}
