package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"
	"gitpf/internal/tool"
)

func TestCalls(t *testing.T) {
	const hooked = `{"cwd":%s,"hook_event_name":"PreToolUse","tool_use_id":"1","tool_name":%q,"tool_input":%s}`
	envelopes := map[string]string{
		"claude": hooked, "codex": hooked,
		"gemini":   strings.Replace(hooked, "PreToolUse", "BeforeTool", 1),
		"cursor":   strings.Replace(hooked, "Pre", "pre", 1),
		"opencode": `{"cwd":%s,"callID":"1","tool":%q,"args":%s}`,
		"pi":       `{"cwd":%s,"type":"tool_call","toolCallId":"1","toolName":%q,"input":%s}`,
	}
	root := t.TempDir()
	home, err := os.UserHomeDir()
	testkit.NoError(t, err)
	writes := func(edit tool.Edit) tool.Call { return tool.Call{Tool: tool.Write, Edits: []tool.Edit{edit}} }
	swaps := func(r ...tool.Replacement) tool.Call { return writes(tool.Edit{Path: "f", Replacements: r}) }
	one, every := tool.Replacement{Old: "a", New: "b"}, tool.Replacement{Old: "a", New: "b", All: true}
	inSub := tool.Call{Tool: tool.Bash, Command: "ls", Dir: "sub"}
	removal, removed := `"*** Begin Patch\n*** Delete File: f\n*** End Patch"`, writes(tool.Edit{Path: "f", Removes: true})
	for _, c := range []struct {
		host, tool, input string
		want              tool.Call
	}{
		{"claude", "Bash", `{"command":"ls","Command":"pwd","dir_path":"sub"}`, tool.Call{Tool: tool.Bash, Command: "ls"}},
		{"claude", "Bash", `{"command":["ls"]}`, tool.Call{Tool: tool.Bash, Unread: true}},
		{"claude", "Bash", `"ls"`, tool.Call{Tool: tool.Bash, Unread: true}},
		{"claude", "PowerShell", `{"command":"ls"}`, tool.Call{Tool: "PowerShell", Command: "ls"}},
		{"claude", "Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`, tool.Call{Tool: tool.Bash, Command: "ls", Unsandboxed: true}},
		{"claude", "Monitor", `{"command":"ls"}`, tool.Call{Tool: tool.Bash, Command: "ls"}},
		{"claude", "Monitor", `{"ws":{"url":"wss://example.com"}}`, tool.Call{Tool: "Monitor"}},
		{"claude", "mcp__a__run", `{"command":["sh","-c","rm f",""]}`, tool.Call{Tool: "mcp__a__run", Command: "sh -c 'rm f' ''"}},
		{"codex", "exec_command", `{"cmd":"ls","workdir":"sub"}`, tool.Call{Tool: "exec_command", Command: "ls", Dir: "sub"}},
		{"codex", "write_stdin", `{"session_id":1,"chars":"ls\n"}`, tool.Call{Tool: "write_stdin", Command: "ls\n"}},
		{"claude", "Write", `{"file_path":"f","content":""}`, writes(tool.Edit{Path: "f", Content: new("")})},
		{"claude", "Write", `{"file_path":"f","content":1}`, tool.Call{Tool: tool.Write, Edits: []tool.Edit{{Path: "f"}}, Unread: true}},
		{"claude", "Edit", `{"file_path":"f","old_string":"a","new_string":"b","replace_all":true,"content":"x"}`, swaps(every)},
		{"claude", "MultiEdit", `{"file_path":"f","edits":[{"old_string":"a","new_string":"b"},{"old_string":"c","new_string":""}]}`, swaps(one, tool.Replacement{Old: "c"})},
		{"claude", "NotebookEdit", `{"notebook_path":"f"}`, writes(tool.Edit{Path: "f"})},
		{"claude", "Read", `{"file_path":"f"}`, tool.Call{Tool: tool.Read, Paths: []string{"f"}}},
		{"claude", "WebFetch", `{"url":"https://example.com","prompt":"https://example.org"}`, tool.Call{Tool: tool.WebFetch, URLs: []string{"https://example.com"}}},
		{"claude", "mcp__a__b", `[1]`, tool.Call{Tool: "mcp__a__b"}},
		{"codex", "apply_patch", `{"command":` + removal + `}`, removed},
		{"codex", "Bash", `{"command":"apply_patch <<E\n*** Delete File: f"}`, tool.Call{Tool: tool.Bash, Command: "apply_patch <<E\n*** Delete File: f", Edits: removed.Edits}},
		{"gemini", "run_shell_command", `{"command":"ls","dir_path":"sub"}`, inSub},
		{"gemini", "replace", `{"file_path":"f","old_string":"a","new_string":"b","allow_multiple":true}`, swaps(every)},
		{"gemini", "web_fetch", `{"prompt":"see https://example.com/a\ufeffhttp://example.org"}`, tool.Call{Tool: tool.WebFetch, URLs: []string{"https://example.com/a", "http://example.org"}}},
		{"gemini", "web_fetch", `{"prompt":"the news"}`, tool.Call{Tool: tool.WebFetch, Unread: true}},
		{"cursor", "Shell", `{"command":"ls","working_directory":` + string(printed(filepath.Join(root, "sub"))) + `}`, inSub},
		{"cursor", "Write", `{"file_path":"f","old_string":"a","new_string":"b"}`, swaps(one)},
		{"cursor", "Delete", `{"path":"f"}`, removed},
		{"opencode", "bash", `{"command":"ls","workdir":"sub"}`, inSub},
		{"opencode", "edit", `{"filePath":"f","oldString":"a","newString":"b","replaceAll":true}`, swaps(every)},
		{"opencode", "apply_patch", `{"patchText":` + removal + `}`, removed},
		{"pi", "edit", `{"path":"@f","file_path":"other","oldText":"a","newText":"b"}`, swaps(one)},
		{"pi", "edit", `{"path":"f","edits":[{"oldText":"a","newText":"b"}]}`, swaps(one)},
		{"pi", "read", `{"path":"~/f"}`, tool.Call{Tool: tool.Read, Paths: []string{filepath.Join(home, "f")}}},
		{"pi", "read", `{"path":"file:///a%20b"}`, tool.Call{Tool: tool.Read, Paths: []string{"/a b"}}},
	} {
		c.want.ID, c.want.Dir = "1", filepath.Join(root, c.want.Dir)
		input := fmt.Sprintf(envelopes[c.host], printed(root), c.tool, c.input)
		same(t, c.host+" "+c.tool+" "+c.input, decoded(t, c.host, input).Call, c.want)
	}
}

func TestPatch(t *testing.T) {
	const patch = `<<'EOF'
*** Begin Patch
*** Add File: new file
+one
+*** Delete File: content

  *** Delete File: gone
*** Update File: changed
@@ func f() {
 a

-b
+c

@@
 *** Delete File: context
+d
*** End of File
*** Update File: from
*** Move to: to
@@
-a
*** Update File: longer
+end
*** End Patch
EOF
`
	want := []tool.Edit{
		{Path: "new file", Content: new("one\n*** Delete File: content\n")},
		{Path: "gone", Removes: true},
		{Path: "changed", Replacements: []tool.Replacement{
			{Old: "a\n\nb\n", New: "a\n\nc\n"}, {Old: "*** Delete File: context\n", New: "*** Delete File: context\nd\n"},
		}},
		{Path: "from", Removes: true},
		{Path: "to"},
		{Path: "longer", Content: new("end\n"), Appends: true},
	}
	for _, text := range []string{patch, strings.ReplaceAll(patch, "\n", "\r\n")} {
		edits, whole := readPatch(text)
		same(t, "edits", edits, want)
		same(t, "whole", whole, true)
	}
	for _, text := range []string{"*** Delete File: f", "*** Update File: f\n?\n*** End Patch", "*** Update File: f\n*** End Patch"} {
		edits, whole := readPatch(text)
		same(t, text, edits[0].Path, "f")
		same(t, text+" is whole", whole, false)
	}
}
