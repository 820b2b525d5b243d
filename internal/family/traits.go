package family

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Traits choose the overlays that a family gets. Those with a YAML key come from generator_config.yml, which
// the architecture guide explains; the generator derives the others from the contract.
type Traits struct {
	Versioned  bool     `yaml:"-"` // writes take If-Match
	Idempotent bool     `yaml:"-"` // creates take Idempotency-Key
	BearerOnly bool     `yaml:"-"` // an API key is not accepted
	Paged      bool     `yaml:"-"` // lists have a cursor
	ListCap    int64    `yaml:"-"` // the most rows in one answer; 0 for no limit
	Filters    []string `yaml:"-"` // attributes that the list can be filtered by

	// ReadOnly families have data sources and no resource. Their list comes in one answer.
	ReadOnly bool `yaml:"read_only"`
	// NeverEmpty says that every server has such objects, so that an empty list is not ServiceRadar's answer.
	NeverEmpty bool `yaml:"never_empty"`
	// MayBeMissing families are on routes that some releases of ServiceRadar lack.
	MayBeMissing bool `yaml:"may_be_missing"`
	// StateVersion is the resource's schema version. State of any earlier one is upgraded.
	StateVersion int64 `yaml:"state_version"`
	// AlsoChanges names the other families whose objects the server may change when one of these is written.
	AlsoChanges []string `yaml:"also_changes"`
	// Confidential names the arguments and members, at any depth, whose text a user may have marked sensitive.
	Confidential []string `yaml:"confidential"`
	// EmptyWhenUnauthenticated routes take a bad token as nobody, and answer as if nothing existed.
	EmptyWhenUnauthenticated bool `yaml:"empty_when_unauthenticated"`
	// Unique lists the sets of attributes that no two objects share.
	Unique [][]string `yaml:"unique"`
	// LooselyUnique says that the server enforces Unique only at times, so a repeated create can duplicate.
	LooselyUnique bool `yaml:"loosely_unique"`
	// Taken is what the server says on a clash, where that is not the usual phrase.
	Taken string `yaml:"taken"`
	// FindBy starts with the attribute that stands in for a UUID; the others narrow it. The default is Unique[0].
	FindBy []string `yaml:"find_by"`
	// Absent lists the answers, besides 404, that an unknown ID gets.
	Absent []ErrorResponse `yaml:"absent"`
	// Switch is the boolean that the enable and disable operations set. It must be off before a delete.
	Switch string `yaml:"switch"`
	// SwitchOnWhen derives the Switch, where answers report it otherwise and only those two operations set it.
	SwitchOnWhen *Condition `yaml:"switch_on_when"`
	// FirstSecrets are the write-only fields that a create takes and nothing can change.
	FirstSecrets []FirstSecret `yaml:"-"`

	PartialRows    *PartialRows    `yaml:"partial_rows"`
	InUse          *InUse          `yaml:"in_use"`
	Material       *Material       `yaml:"material"`
	OwnedElsewhere *OwnedElsewhere `yaml:"owned_elsewhere"`
	Exclusive      [][]string      `yaml:"exclusive"` // at most one attribute of each set
	Advice         []Advice        `yaml:"advice"`
	DestroyWarning string          `yaml:"destroy_warning"`
}

// ErrorResponse recognises a refusal by its status and by a code or phrase in it.
type ErrorResponse struct {
	Status int    `yaml:"status"`
	Says   string `yaml:"says"`
}

// PartialRows says that the rows of a list lack attributes that a read of the object has.
type PartialRows struct {
	Lacks []string `yaml:"lacks"`
	// UnlessEmpty, when it names any attributes, says that a row is whole if all of them are empty.
	UnlessEmpty []string `yaml:"unless_empty"`
}

// FirstSecret is a write-only text field. Its argument is FIELD_wo.
type FirstSecret struct {
	Field, Description string
	Limits             Limits
}

// InUse is the server's refusal to delete an object that something depends on.
type InUse struct {
	Code string `yaml:"code"`
	// Passes says that a short-lived grant can be the cause, so that waiting may help.
	Passes bool `yaml:"passes"`
	// InternalError says that some dependants make the server answer 500 in place of Code.
	InternalError bool `yaml:"internal_error"`
}

// Material is a family's write-only map.
type Material struct {
	// Name gives the attributes NAME_wo and NAME_version.
	Name string `yaml:"name"`
	// Marker is the attribute that moves whenever the material is replaced.
	Marker string `yaml:"marker"`
	// Changes lists the other attributes that a rotation can move.
	Changes []string `yaml:"changes"`
	// ReferencePrefix, when set, says that the material is optional and travels inside the JSON attribute Name,
	// where it comes back as references with this prefix. Marker then collects those references.
	ReferencePrefix string `yaml:"reference_prefix"`
}

// WriteOnly is the attribute that holds the material.
func (m *Material) WriteOnly() string { return m.Name + "_wo" }

// Version is the operator's counter.
func (m *Material) Version() string { return m.Name + "_version" }

// Embedded reports whether the material travels inside an ordinary attribute.
func (m *Material) Embedded() bool { return m.ReferencePrefix != "" }

// OwnedElsewhere recognises objects that something other than Terraform owns.
type OwnedElsewhere struct {
	When   []Condition `yaml:"when"` // any one is enough
	Reason string      `yaml:"reason"`
	Refuse bool        `yaml:"refuse_import"` // otherwise an import warns
}

// Owns reports whether r is such an object. A nil OwnedElsewhere owns none.
func (o *OwnedElsewhere) Owns(r Record) bool {
	return o != nil && slices.ContainsFunc(o.When, func(c Condition) bool { return c.Holds(r) })
}

// Condition tests one attribute. With neither OneOf nor Prefix it holds for true, and for any text.
type Condition struct {
	Attribute string   `yaml:"attribute"`
	OneOf     []string `yaml:"one_of"`
	Prefix    string   `yaml:"prefix"`
	// Member tests that member of a JSON attribute instead, provided that the member named by Beside is there too.
	Member string `yaml:"member"`
	Beside string `yaml:"beside"`
}

// Holds reports whether r meets the condition.
func (c Condition) Holds(r Record) bool {
	if flag, ok := r[c.Attribute].(types.Bool); ok {
		return flag.ValueBool()
	}
	text := r.Text(c.Attribute)
	if c.Member != "" {
		members := Members(text)
		if c.Beside != "" && members[c.Beside] == nil {
			return false
		}
		var member string
		if err := json.Unmarshal(members[c.Member], &member); err != nil {
			return false
		}
		text = member
	}
	if len(c.OneOf) > 0 {
		return slices.Contains(c.OneOf, text)
	}
	return text != "" && strings.HasPrefix(text, c.Prefix)
}

// Advice adds a remedy to a refusal that holds a code or phrase, and can name the attribute at fault.
type Advice struct {
	Says      string `yaml:"says"`
	Attribute string `yaml:"attribute"`
	Remedy    string `yaml:"remedy"`
}

// BearerOnlyCaveat is the sentence of Caveats, for pages that are about no family.
const BearerOnlyCaveat = " Needs a token or an OAuth client."

// Caveats is what the description of every page about the family ends with, after a space.
func (t Traits) Caveats() string {
	if t.BearerOnly {
		return BearerOnlyCaveat
	}
	return ""
}
