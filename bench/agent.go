//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

const transcriptFile = ".git/transcript.jsonl"

// beginSession gives a repository an agent's transcript, and grants that allow its test command.
func (r repo) beginSession(megabytes, grantEvents int) {
	turn := `{"type":"assistant","message":{"role":"assistant","usage":{"input_tokens":40000}}}` + "\n" +
		`{"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"` + strings.Repeat("output ", 1000) + `"}]}}` + "\n"
	r.write(transcriptFile, strings.Repeat(turn, 1+megabytes<<20/len(turn)))
	r.pf("grant", "add", "--tool", "Bash", "--scope", "go test *", "--type", "always", "--reason", "tests").run()
	r.lengthenLedger("refs/pf/grants/", grantEvents)
	r.pf("grant", "add", "--tool", "Bash", "--scope", "go vet *", "--type", "always", "--reason", "checks").run()
}

func (r repo) hookEvent(event, tool, input string) string {
	return fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s", "cwd": %q, "transcript_path": %q, "tool_name": %q, "tool_input": %s}`,
		event, r.path, filepath.Join(r.path, transcriptFile), tool, input)
}

const testCall = `{"command": "go test ./... 2>&1"}`

func (r repo) agentHook(event, tool, input string) call {
	return r.pf("agent", "hook", "--host", "claude").given(r.hookEvent(event, tool, input))
}

func (r repo) beforeCommand() call {
	return r.agentHook("PreToolUse", "Bash", testCall).saying(`"allow"`)
}

// withNoStory makes the call in a turn that has begun on the target branch, where the hook watches the work tree.
func (r repo) withNoStory(c call) call {
	return c.after(sync.OnceFunc(func() {
		r.git("switch", "-q", "main").run()
		r.agentHook("SessionStart", "", "{}").saying("No story is active").run()
	}))
}

func (r repo) beforeWrite(name string) call {
	return r.agentHook("PreToolUse", "Write", fmt.Sprintf(`{"file_path": %q, "content": "package upload"}`, filepath.Join(r.path, name)))
}
