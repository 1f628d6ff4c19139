package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/text"
)

// Adopt sets a dotted key to another tool's value, which is YAML. It refuses to change
// what the user's own config says; own is nil where the user has none yet.
func Adopt(data, own []byte, dotted, value string) ([]byte, error) {
	last := strings.LastIndex(dotted, ".")
	if last < 0 || !isKey(listedAs(dotted)) && dotted[:last] != "checks" {
		return nil, errors.New("this git pf has no such setting")
	}
	section, key := dotted[:last], dotted[last+1:]
	given := open(ConfigPath, []byte("value: "+value+"\n"))
	wanted := given.top().get("value").asText()
	if given.err != nil || wanted == "" {
		return nil, fmt.Errorf("it is not a single value: add it to %s by hand", ConfigPath)
	}
	if section == "checks" {
		return adoptCheck(data, Check{Name: key, Command: wanted})
	}
	if current := open(ConfigPath, own).setting(section, key); current.given() {
		if current.asText() == wanted {
			return data, nil
		}
		return nil, fmt.Errorf("%s has its own value, which stays", ConfigPath)
	}
	return UpdateConfig(data, Settings{More: []Setting{{section, key, wanted}}})
}

// adoptCheck adds a check, unless the config has one of that name or says that it wants none.
func adoptCheck(old []byte, check Check) ([]byte, error) {
	config, _, err := ParseConfig(old)
	switch {
	case err != nil || slices.ContainsFunc(config.Checks, func(c Check) bool { return c.Command == check.Command }):
		return old, err
	case !NamesChecks(old):
		if data, fits := WithChecks(old, []Check{check}); fits {
			return data, nil
		}
	case len(config.Checks) == 0 || slices.ContainsFunc(config.Checks, func(c Check) bool { return c.Name == check.Name }):
		return nil, fmt.Errorf("%s has its own checks, which stay", ConfigPath)
	default:
		doc := open(ConfigPath, old)
		listed, _ := doc.root.find("checks")
		lines := strings.Split(doc.source, "\n")
		if first := slices.IndexFunc(lines[listed.line:], func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "-") }); first >= 0 {
			margin := indentOf(lines[listed.line+first])
			lines = slices.Insert(lines, listed.line, margin+"- name: "+yamlText(check.Name), margin+"  command: "+yamlText(check.Command))
			data := []byte(text.Mark(old) + strings.Join(lines, text.LineEnd(old)))
			if after, _, err := ParseConfig(data); err == nil && len(after.Checks) == len(config.Checks)+1 {
				return data, nil
			}
		}
	}
	return nil, fmt.Errorf("it cannot be added to a file laid out like %s: add it in an editor", ConfigPath)
}
