package policy

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"gitpf/branching"
	"gitpf/internal/refusal"
)

// validator returns what a real validator says of a YAML file, given the schema that users get.
func validator(t *testing.T) func(config string) error {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := json.Marshal(ConfigSchema())
	must(err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(err)
	compiler := jsonschema.NewCompiler()
	must(compiler.AddResource("config.schema.json", document))
	schema, err := compiler.Compile("config.schema.json")
	must(err)
	return func(config string) error {
		data, err := yaml.YAMLToJSON([]byte(config))
		must(err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		must(err)
		return schema.Validate(value)
	}
}

func parserAccepts(config string) bool {
	_, warnings, err := ParseConfig([]byte(config))
	return err == nil && len(warnings) == 0
}

// configWith writes a config that sets one key, beside those that the key cannot do without.
func configWith(key, value string) string {
	needed := map[string][]string{"test.suites": {"name", "command"}, "checks": {"name", "command"}, "grants.deny": {"tool", "scope"}}
	parts := strings.Split(key, ".")
	for i, part := range slices.Backward(parts) {
		value = part + ": " + value
		for _, other := range needed[strings.Join(parts[:i], ".")] {
			if other != part {
				value += ", " + other + ": x"
			}
		}
		value = "{" + value + "}"
	}
	return value
}

func TestSchemaAndParserAgreeOnEveryKey(t *testing.T) {
	validate := validator(t)
	probes := []string{"word", "5", "0", "-1", "101", "1.5", "false", "off", "90s", "70%", `"200,000"`, "[a, b]", "[[a]]", "{}", "{no_such_key: 1}"}
	// The parser judges these by rules that a schema cannot state, and may refuse more.
	stricter := regexp.MustCompile(`^(requires|forge\.url|branching\.(target|.*_template)|commits\.prefix|routing\.complexity_thresholds\..*|grants\.deny\.tool)$`)
	// It never reads a reason, and takes even a number for a tool's name.
	laxer := regexp.MustCompile(`^{grants: {deny: ({reason: [\[{]|[-\d]|false)`)
	for _, key := range configKeys {
		for _, value := range slices.Concat(probes, strings.Fields(key.words)) {
			config := configWith(key.name, value)
			parsed, fault := parserAccepts(config), validate(config)
			if parsed && fault != nil && !laxer.MatchString(config) || !parsed && fault == nil && !stricter.MatchString(key.name) {
				t.Errorf("%s: the parser accepts it: %v; the schema says: %v", config, parsed, fault)
			}
		}
	}
}

func TestSchemaListsTheParsersWords(t *testing.T) {
	for _, key := range configKeys {
		doc := configWith(key.name, "no_such_word")
		_, warnings, err := ParseConfig([]byte(doc))
		said := strings.Join(warnings, "")
		if refused := refusal.From(err); refused != nil {
			said = refused.Fix
		}
		_, words, _ := strings.Cut(said, "write one of ")
		if got := strings.ReplaceAll(words, ",", ""); got != key.words {
			t.Errorf("%s takes %q, and the schema lists %q", key.name, got, key.words)
		}
	}
}

func TestSchemaHasTheParsersDefaults(t *testing.T) {
	read := func(config string) Config {
		parsed, _, err := ParseConfig([]byte(config))
		if err != nil {
			t.Fatal(err)
		}
		b := &parsed.Branching
		b.StoryTemplate, b.PhaseTemplate, b.MilestoneTemplate = b.Template(branching.Story), b.Template(branching.Phase), b.Template(branching.Milestone)
		return parsed
	}
	for _, key := range configKeys {
		if key.usual != "" && !reflect.DeepEqual(read(configWith(key.name, `"`+key.usual+`"`)), read(configWith(key.name, "null"))) {
			t.Errorf("the default of %s is not %s", key.name, key.usual)
		}
	}
}

func TestSchemaAcceptsWhatInitWritesAndTheDocsShow(t *testing.T) {
	validate := validator(t)
	configs := []string{
		string(NewConfig(Settings{})),
		string(NewConfig(Settings{TestCommand: "true", TestReport: "junit.xml", Strategy: "none", Target: "main", CommitScope: "free", CommitPrefix: "chore(repo)"})),
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	pages = append(pages, "../../docs/reference/settings.md")
	blocks, firstKey := regexp.MustCompile("(?s)```yaml\n(.*?)```"), regexp.MustCompile(`(?m)^(\w+):`)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range blocks.FindAllStringSubmatch(string(text), -1) {
			// A workflow's file and a CI job start with keys that the config has too.
			config, _, _ := strings.Cut(block[1], "# a phase in")
			if first := firstKey.FindStringSubmatch(config); first != nil && isKey(first[1]) && !strings.Contains(config, " phases:") && !strings.Contains(config, " script:") {
				configs = append(configs, config)
			}
		}
	}
	if len(configs) < 10 {
		t.Fatalf("only %d configs were found", len(configs))
	}
	for _, config := range configs {
		if err := validate(config); err != nil || !parserAccepts(config) {
			t.Errorf("%s\nthe parser accepts it: %v; the schema says: %v", config, parserAccepts(config), err)
		}
	}
}

func TestSchemaRefusesWhatTheParserDoes(t *testing.T) {
	validate := validator(t)
	for _, config := range []string{
		"tests: {command: make}", "test.command: make", "[test]", "test: {suites: [{name: web}]}", "test: {timeout: soon}",
		"grants: {deny: ['Bash(git push']}", "grants: {deny: [{tool: Bash}]}", "models: {overrides: {dev: two words}}",
	} {
		if validate(config) == nil || parserAccepts(config) {
			t.Errorf("%s: the parser accepts it: %v; the schema says: %v", config, parserAccepts(config), validate(config))
		}
	}
}
