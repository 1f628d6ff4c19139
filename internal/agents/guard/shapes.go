package guard

import (
	"encoding/json"
	"path"
	"strings"

	"gitpf/internal/agents/role"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// shape is a kind of file that can be validated before it is written.
type shape struct {
	matches func(at place) bool
	// validate names the file, the line and the fault.
	validate func(name, content string) error
}

func shapes() []shape {
	return []shape{
		{func(at place) bool { return fold(at.relative) == policy.ConfigPath }, validateConfig},
		{func(at place) bool { return holds(policy.WorkflowsDir, at.relative) }, validateWorkflow},
		{func(at place) bool { return path.Ext(fold(at.relative)) == ".json" && isHostSetting(at) }, validateHostSettings},
		{isSprintFile, validateSprint},
		{isPlanFile, validatePlan},
		{func(at place) bool { return role.IsOwnFile(at.relative) }, role.Validate},
	}
}

// breaksShape validates what a call leaves in a file, where that is known. It is not
// known of a file written twice, since a command line does not say which writes happen.
func breaksShape(changes []change) *Objection {
	writes := map[string]int{}
	for _, c := range changes {
		writes[c.resolved.absolute]++
	}
	for _, shape := range shapes() {
		for _, c := range changes {
			at := c.written
			if !shape.matches(at) {
				at = c.resolved
			}
			if c.Removes || writes[c.resolved.absolute] > 1 || !shape.matches(at) {
				continue
			}
			content, known := c.After(read(c.resolved.absolute))
			if !known {
				continue
			}
			if err := shape.validate(at.relative, content); err != nil {
				fix := "mend that"
				if refused := refusal.From(err); refused != nil && refused.Fix != "" {
					fix = refused.Fix
				}
				return deny("This would leave an invalid file: %v. Fix: %s.", err, fix)
			}
		}
	}
	return nil
}

func validateConfig(_, content string) error {
	_, _, err := policy.ParseConfig([]byte(content))
	return err
}

func validateWorkflow(name, content string) error {
	_, err := policy.LoadWorkflows([]policy.File{{Path: name, Data: []byte(content)}})
	return err
}

func validateHostSettings(name, content string) error {
	content = text.Decode([]byte(content))
	// Gemini CLI allows comments.
	if strings.Contains(fold(name), ".gemini/") {
		content = text.PlainJSON(content)
	}
	var settings struct{}
	err := json.Unmarshal([]byte(content), &settings)
	if err == nil {
		return nil
	}
	line, fault := text.JSONFault(content, err, "the settings are not an object")
	return refusal.New("BAD_SETTINGS", "%s:%d: %s", name, line, fault).WithFix("make it one valid JSON object")
}
