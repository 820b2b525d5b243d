package paging

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

const (
	// StateChange is the log_name of the events that checks write.
	StateChange  = "declarative_check.health.state_change"
	coreProvider = "serviceradar.core"
)

// The attributes of a check's event that have a meaning here.
const (
	ToStatusAttribute = "to_status"

	checkIDAttribute     = "check_id"
	slugAttribute        = "check_slug"
	nameAttribute        = "check_name"
	targetAttribute      = "target_key"
	deviceAttribute      = "device_uid"
	serviceAttribute     = "service_target_id"
	fromStatusAttribute  = "from_status"
	fromVerdictAttribute = "from_verdict"
	toVerdictAttribute   = "to_verdict"
	summaryAttribute     = "summary"
)

// A target's key starts with its kind, unless it is a singleton.
const (
	devicePrefix  = "device:"
	servicePrefix = "service:"
)

// ServiceTargetKey is the key under which a check reports one of the service targets that it lists.
func ServiceTargetKey(id string) string { return servicePrefix + id }

// Event is what alert rules see of an event that the server writes. Its attributes are flat, and all are text.
type Event struct {
	LogName, Provider, Message string
	SeverityID                 int
	Attributes                 monitoring.Object
}

// StatusChange is a change of one target's status or verdict. From and FromVerdict are empty the first time.
type StatusChange struct {
	CheckID, Slug, Name, TargetKey string
	From, To                       monitoring.Status
	FromVerdict, Verdict, Summary  string
}

func (c StatusChange) after(status monitoring.Status, verdict string) StatusChange {
	c.From = status
	c.FromVerdict = verdict
	return c
}

// circumstance tells one of a check's changes from the others to its status.
func (c StatusChange) circumstance(check Check) string {
	switch {
	case c.TargetKey != check.TargetKeys[0]:
		return "for the target " + c.TargetKey
	case c.From == "":
		return fmt.Sprintf("when its first verdict is %s", c.Verdict)
	}
	return fmt.Sprintf("when its verdict goes from %s to %s", c.FromVerdict, c.Verdict)
}

// Event returns the event that the server writes for the change.
func (c StatusChange) Event() Event {
	attributes := monitoring.Object{"event_family": "health.state_change"}
	set := func(key, text string) {
		if text != "" {
			attributes[key] = text
		}
	}
	set(checkIDAttribute, c.CheckID)
	set(slugAttribute, c.Slug)
	set(nameAttribute, c.Name)
	set(targetAttribute, c.TargetKey)
	set(fromStatusAttribute, string(c.From))
	set(ToStatusAttribute, string(c.To))
	set(fromVerdictAttribute, c.FromVerdict)
	set(toVerdictAttribute, c.Verdict)
	set(summaryAttribute, c.Summary)
	if id, isDevice := strings.CutPrefix(c.TargetKey, devicePrefix); isDevice {
		set(deviceAttribute, id)
	}
	if id, isService := strings.CutPrefix(c.TargetKey, servicePrefix); isService {
		set(serviceAttribute, id)
	}
	return Event{
		LogName:    StateChange,
		Provider:   coreProvider,
		Message:    "Declarative check " + c.Name + " (" + c.TargetKey + ") changed from " + cmp.Or(c.FromVerdict, "none") + " to " + c.Verdict,
		SeverityID: severityOfStatus(c.To),
		Attributes: attributes,
	}
}

// field looks a key of group_by up among the attributes, and then among the built-in names.
func (e Event) field(key string) (text string, found bool) {
	if text, found := e.Attributes[key].(string); found {
		return text, true
	}
	switch key {
	case "service_name", "log_provider":
		return e.Provider, true
	case "log_name":
		return e.LogName, true
	case "body":
		return e.Message, true
	case "severity_text":
		return severityNames[e.SeverityID], true
	case "severity_number":
		return fmt.Sprint(e.SeverityID), true
	case "device", "device.uid", "device_id", "serviceradar.device_id", "serviceradar.device_uid":
		return e.field(deviceAttribute)
	}
	return "", false
}

var messageKey = regexp.MustCompile(`\{[^{}]+\}`)

// fill completes a rule's message: each {key} gets its value, and a message with none gets the event's own.
func (e Event) fill(message string) string {
	if !messageKey.MatchString(message) {
		return strings.TrimPrefix(message+": "+e.Message, ": ")
	}
	return messageKey.ReplaceAllStringFunc(message, func(written string) string {
		if text, found := e.field(strings.Trim(written, "{}")); found {
			return text
		}
		return written
	})
}
