package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/shell"
	"gitpf/internal/story"
	"gitpf/internal/tool"
)

// newProject lies under a folder named vendor, which must not matter.
func newProject(t testing.TB) Setting {
	top := shell.Resolve(t.TempDir(), ".")
	root := filepath.Join(top, "vendor", "app")
	t.Setenv("HOME", filepath.Join(top, "home"))
	t.Setenv("USERPROFILE", filepath.Join(top, "home"))
	for _, name := range []string{".git/config", ".pf/config.yaml", ".pf/plans/a.md", ".claude/settings.json", "node_modules/a/i.js", "src/a.go", "credentials/a.go", "../../home/.ssh/config"} {
		save(t, root, name, "{}\n")
	}
	return Setting{
		Root: root, GitDir: filepath.Join(root, ".git"), CommonDir: filepath.Join(root, ".git"),
		Lock:      func() (story.Lock, error) { return story.Lock{}, nil },
		IsBlocked: func(string) bool { return false },
	}
}

func save(t testing.TB, root, name, content string) {
	t.Helper()
	name = filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func run(s Setting, command string) *Objection {
	return Check(s, tool.Call{Tool: tool.Bash, Dir: s.Root, Command: command})
}

func edit(s Setting, edits ...tool.Edit) *Objection {
	return Check(s, tool.Call{Tool: tool.Write, Dir: s.Root, Edits: edits})
}

func write(s Setting, name, content string) *Objection {
	return edit(s, tool.Edit{Path: name, Content: &content})
}

// expect wants no opinion for "", and otherwise a part of "deny: REASON" or "ask: REASON".
func expect(t *testing.T, what string, got *Objection, want string) {
	t.Helper()
	said := ""
	if got != nil {
		said = map[bool]string{false: "deny: ", true: "ask: "}[got.AskPerson] + got.Reason
	}
	if !strings.Contains(said, want) || want == "" && said != "" || want != "" && got.AskPerson != strings.HasPrefix(want, "ask:") {
		t.Errorf("%s\n got %q\nwant %q", what, said, want)
	}
}

func expectCommands(t *testing.T, s Setting, table map[string][]string) {
	t.Helper()
	for want, commands := range table {
		for _, command := range commands {
			expect(t, command, run(s, command), want)
		}
	}
}

func TestOtherToolsAndEmptyCalls(t *testing.T) {
	s := newProject(t)
	for _, call := range []tool.Call{
		{Tool: tool.Read, Dir: s.Root, Paths: []string{".env"}}, {Tool: tool.Write, Unread: true}, {Tool: tool.Bash, Command: `echo "`},
		{Tool: tool.Write, Dir: s.Root, Edits: []tool.Edit{{}, {Path: "a\x00b"}, {Path: strings.Repeat("a/", 100_000)}}},
	} {
		expect(t, string(call.Tool), Check(s, call), "")
	}
}

func BenchmarkCheck(b *testing.B) {
	s := newProject(b)
	b.Run("command", func(b *testing.B) {
		for b.Loop() {
			run(s, `go test ./... > out.txt && git commit -am "a fix"`)
		}
	})
	b.Run("edit", func(b *testing.B) {
		for b.Loop() {
			write(s, "src/a.go", "package a\n")
		}
	})
}
