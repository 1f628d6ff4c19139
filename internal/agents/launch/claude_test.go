package launch

import (
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

func TestRulesAllowNoMoreThanTheProjectsCommands(t *testing.T) {
	for line, want := range map[string]string{
		"go test ./...":           "Bash(go test *)",
		"pytest .":                "Bash(pytest . *)",
		"timeout 60 npm test":     "Bash(npm test *)",
		"rm -r build && make":     "Bash(rm -r build) Bash(make)",
		"$RUNNER test":            "",
		"jest 'a),Bash(rm'":       "",
		"mocha 'test/**/*.js'":    "",
		"pytest -k 'not network'": "",
	} {
		testkit.Equal(t, line, strings.Join(commandRules([]string{line}), " "), want)
	}
}

func TestRulesThatCoverACommit(t *testing.T) {
	for rule, want := range map[string]bool{
		"Bash": true, "Bash(*)": true, "Bash(git:*)": true, "Bash(git *)": true, "Bash(git pf commit *)": true,
		"Bash(git push *)": false, "Bash(git commit:*)": false, "Bash(git)": false, "Read(*)": false,
	} {
		testkit.Equal(t, rule, coversCommit(rule), want)
	}
}
