package generator

import (
	"bytes"
	"fmt"
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

type config struct {
	Families map[string]familyConfig `yaml:"families"`
	Views    map[string]string       `yaml:"views"`
}

type familyConfig struct {
	Plural        string                 `yaml:"plural"`
	Noun          string                 `yaml:"noun"`
	Key           string                 `yaml:"key"`           // only where the path parameter's name does not tell
	ListLimit     int64                  `yaml:"list_limit"`    // what to ask for where the server has no cap
	ResourceType  string                 `yaml:"resource_type"` // only where the contract gives it no enum
	PutMerges     bool                   `yaml:"put_merges"`
	OmitEnvelope  []string               `yaml:"omit_envelope"`
	OmitFilters   []string               `yaml:"omit_filters"`
	Operations    operationsConfig       `yaml:"operations"`
	Fields        map[string]fieldConfig `yaml:"fields"`
	LocalSchemas  map[string]any         `yaml:"local"`
	family.Traits `yaml:",inline"`
}

type operationsConfig struct {
	List    string `yaml:"list"`
	Create  string `yaml:"create"`
	Read    string `yaml:"read"`
	Update  string `yaml:"update"`
	Delete  string `yaml:"delete"`
	Rotate  string `yaml:"rotate"`
	Enable  string `yaml:"enable"`
	Disable string `yaml:"disable"`
}

type fieldConfig struct {
	Name               string            `yaml:"name"`
	Set                bool              `yaml:"set"`
	Format             string            `yaml:"format"`
	LowerCase          bool              `yaml:"lower_case"`
	IgnoreCase         bool              `yaml:"ignore_case"`
	OwnRoute           bool              `yaml:"own_route"` // a hook writes it
	LeftAlone          bool              `yaml:"left_alone"`
	ReadOnly           bool              `yaml:"read_only"`
	ClearedByEmptyText bool              `yaml:"cleared_by_empty_text"`
	References         string            `yaml:"references"`
	ReportedAs         string            `yaml:"reported_as"`
	ShownWhen          *family.Condition `yaml:"shown_when"`
	ServerFilled       bool              `yaml:"server_filled"`
	Verbatim           bool              `yaml:"verbatim"`
	Omit               bool              `yaml:"omit"`
	Optional           bool              `yaml:"optional"`
	KeepInState        bool              `yaml:"keep_in_state"`
	Default            yaml.Node         `yaml:"default"` // as the API takes it
}

func (c fieldConfig) empty() bool { return reflect.ValueOf(c).IsZero() }

func parseConfig(text []byte) (*config, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var parsed config
	if err := decoder.Decode(&parsed); err != nil {
		return nil, fmt.Errorf("generator_config.yml: %w", err)
	}
	return &parsed, nil
}
