package monitoring

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const (
	coreProvider = "serviceradar.core"
	// StateChange is the log_name of the events that checks write.
	StateChange = "declarative_check.health.state_change"
)

var (
	severityNames = map[int]string{0: "Unknown", 1: "Informational", 2: "Low", 3: "Medium", 4: "High", 5: "Critical", 6: "Fatal"}
	messageKey    = regexp.MustCompile(`\{[^{}]+\}`)
)

// Event is what alert rules see of an event that the server writes. Its attributes are flat.
type Event struct {
	LogName, Provider, Message string
	SeverityID                 int
	Attributes                 map[string]Value
}

// StatusChange is a change of one target's status or verdict. From and FromVerdict are empty the first time.
type StatusChange struct {
	CheckID, Slug, Name, TargetKey string
	From, To                       Status
	FromVerdict, Verdict, Summary  string
}

// Event returns the event that the server writes for the change. The words of its message are not the server's.
func (c StatusChange) Event() Event {
	attributes := map[string]Value{}
	kind, id, _ := strings.Cut(c.TargetKey, ":")
	for key, text := range map[string]string{
		"event_family": "declarative_check_state_change", "check_id": c.CheckID, "check_slug": c.Slug, "check_name": c.Name,
		"target_key": c.TargetKey, "device_uid": map[string]string{"device": id}[kind], "service_target_id": map[string]string{"service": id}[kind],
		"from_status": string(c.From), "to_status": string(c.To), "from_verdict": c.FromVerdict, "to_verdict": c.Verdict, "summary": c.Summary,
	} {
		if text != "" {
			attributes[key] = text
		}
	}
	return Event{
		LogName: StateChange, Provider: coreProvider, Attributes: attributes,
		Message: fmt.Sprintf("%s is %s on %s", c.Name, c.To, c.TargetKey), SeverityID: cmp.Or(map[Status]int{Down: 4, Degraded: 3}[c.To], 1),
	}
}

// field looks a key of group_by up among the attributes, and then among the built-in names.
func (e Event) field(key string) (text string, found bool) {
	device := e.Attributes["device_uid"]
	value := cmp.Or(e.Attributes[key], map[string]Value{
		"service_name": e.Provider, "log_provider": e.Provider, "log_name": e.LogName, "body": e.Message,
		"severity_text": severityNames[e.SeverityID], "severity_number": e.SeverityID,
		"device": device, "device.uid": device, "device_id": device, "serviceradar.device_id": device, "serviceradar.device_uid": device,
	}[key])
	return fmt.Sprint(value), value != nil && value != false
}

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
