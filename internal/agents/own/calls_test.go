package own_test

import (
	"path/filepath"
	"testing"

	"gitpf/internal/agents/own"
	"gitpf/internal/testkit"
	"gitpf/internal/tool"
)

func TestOnlyKnownReadersLeaveTheWorkTreeAlone(t *testing.T) {
	root := t.TempDir()
	for command, want := range map[string]bool{
		"sed -n 1,20p a.go | nl":         false,
		"cd src && rg -n x 2>/dev/null":  false,
		"git log -3; git status --short": false,
		"find . -name '*.go'":            false,
		"find . -name '*.go' -delete":    true,
		"sed -i s/a/b/ a.go":             true,
		"rg -l a | xargs sed -i s/a/b/":  true,
		"cat b > a.go":                   true,
		`echo a > "$file"`:               true,
		"cat $(./generate)":              true,
		"git diff --output=a.go":         true,
		"git apply a.patch":              true,
		"make":                           true,
	} {
		testkit.Equal(t, command, own.MayWrite(root, tool.Call{Tool: tool.Bash, Dir: root, Command: command}), want)
	}
	for path, want := range map[string]bool{"a.go": true, filepath.Join(t.TempDir(), "plan.md"): false} {
		testkit.Equal(t, path, own.MayWrite(root, tool.Call{Tool: tool.Write, Dir: root, Edits: []tool.Edit{{Path: path}}}), want)
	}
	testkit.Equal(t, "an unknown tool", own.MayWrite(root, tool.Call{Tool: "mcp__files__save", Dir: root}), true)
}
