package policy

import (
	"encoding/json"
	"strings"
)

// Schema is a JSON Schema, or a part of one, in draft 7: the one that editors know best.
type Schema struct {
	Draft       string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []json.RawMessage  `json:"enum,omitempty"`
	Default     json.RawMessage    `json:"default,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Above       *int               `json:"exclusiveMinimum,omitempty"`
	Maximum     *int               `json:"maximum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	AnyKey      map[string]*Schema `json:"patternProperties,omitempty"`
	OtherKeys   *bool              `json:"additionalProperties,omitempty"`
}

// ConfigSchema describes .pf/config.yaml.
func ConfigSchema() *Schema {
	schema := sectionSchema("")
	schema.Draft, schema.Title, schema.Description = "http://json-schema.org/draft-07/schema#", ConfigPath, "A project's policy for git pf."
	return schema
}

// orNull is for every value, since a key that has none is as good as absent.
func orNull(types ...string) []string { return append(types, "null") }

func sectionSchema(prefix string) *Schema {
	section := &Schema{Type: orNull("object"), Properties: map[string]*Schema{}, OtherKeys: new(false)}
	for _, key := range configKeys {
		switch name, within := strings.CutPrefix(key.name, prefix); {
		case !within || strings.Contains(name, "."):
		case name == "NAME":
			section.AnyKey = map[string]*Schema{".": key.schema()}
		default:
			section.Properties[name] = key.schema()
		}
	}
	return section
}

func (k configKey) schema() *Schema {
	schema := k.valueSchema()
	schema.Description = k.about
	if k.words != "" {
		for word := range strings.FieldsSeq(k.words) {
			schema.Enum = append(schema.Enum, jsonText(word))
		}
		schema.Type, schema.Enum = nil, append(schema.Enum, json.RawMessage("null"))
	}
	if schema.Default = json.RawMessage(k.usual); k.usual != "" && !json.Valid(schema.Default) {
		schema.Default = jsonText(k.usual)
	}
	return schema
}

func jsonText(plain string) json.RawMessage { return json.RawMessage(`"` + plain + `"`) }

func (k configKey) valueSchema() *Schema {
	// Text stays as written, so what YAML takes for a number or a boolean is text too.
	text := Schema{Type: orNull("string", "number", "boolean")}
	switch k.shape {
	case aSection:
		return sectionSchema(k.name + ".")
	case someSections:
		item := sectionSchema(k.name + ".")
		item.Required = []string{"name", "command"}
		return oneOrMore(*item)
	case someRules:
		item := sectionSchema(k.name + ".")
		item.Type, item.Required, item.Pattern = orNull("string", "object"), []string{"tool", "scope"}, `^\s*[^\s(]+\s*(\([\s\S]*\S[\s\S]*\)\s*)?$`
		return oneOrMore(*item)
	case someTexts:
		return oneOrMore(text)
	case aSwitch:
		return &Schema{Type: orNull("boolean", "string"), Pattern: `^(true|false|yes|no|on|off)$`}
	case aCount:
		return &Schema{Type: orNull("integer", "string"), Minimum: new(0), Pattern: `^[0-9]+$`}
	case aTime:
		return &Schema{Type: orNull("string", "number"), Above: new(0), Pattern: `^([0-9.]+|([0-9.]+ *(ns|us|ms|s|m|h) *)+)$`}
	case aTokenCount:
		return &Schema{Type: orNull("integer", "string"), Minimum: new(0), Pattern: `^[0-9][0-9_,]*$`}
	case aPercentage:
		return &Schema{Type: orNull("integer", "string", "boolean"), Minimum: new(0), Maximum: new(100), Pattern: `^((100|[0-9]{1,2}) *%?|off|false|none)$`}
	case aModelID:
		text.Pattern, text.Minimum = string(modelID), new(0)
	}
	return &text
}

// oneOrMore is a list, or a lone item: each keyword applies only to values of its own type.
func oneOrMore(item Schema) *Schema {
	list := item
	list.Type, list.Items = append([]string{"array"}, item.Type...), &item
	return &list
}

// Key describes a key of the config for the reference.
type Key struct {
	Name, Takes, Default, About string
	// Words are the values allowed, if only some are.
	Words []string
}

// Keys lists the config's keys, each section before its own.
func Keys() (keys []Key) {
	takes := [...]string{
		aSection: "keys", someSections: "list", someRules: "list", aText: "text", someTexts: "list of texts", aSwitch: "true or false",
		aCount: "number", aTime: "time", aTokenCount: "tokens", aPercentage: "percentage", aModelID: "name",
	}
	for _, key := range configKeys {
		keys = append(keys, Key{key.name, takes[key.shape], key.usual, key.about, strings.Fields(key.words)})
	}
	return keys
}
