//go:build realhosts

package realhosts

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gitpf/internal/testkit"
)

// The usual window is 200,000 tokens, of which this use would trip the breaker.
func TestClaudesOwnWindowCounts(t *testing.T) {
	h := claude()
	// Compaction would come before the second call at 82%.
	usual := h.env
	h.env = func(url string) []string { return append(usual(url), "DISABLE_AUTO_COMPACT=1") }
	first, second, third := h.shell("echo one"), h.shell("echo $((40 + 2))"), h.shell("sleep 1")
	first.tokens, second.tokens, third.tokens = 165_000, 165_000, 820_000
	p := newProject(t, h, first, second, third, third, move{say: "I stop here."})
	heard, _ := p.converse()
	wantText(t, "the answer at 16%", heard[2], "42")
	wantNoText(t, "the answers at 16%", heard[1]+heard[2], "context use")
	// The transcript is written a moment late, so only the call after the sleep is sure to be denied.
	wantText(t, "the answer at 82%", heard[4], "of 1000000 tokens", "breaker")
}

func TestDoctorKnowsWhetherCodexRunsTheHook(t *testing.T) {
	h := codex()
	h.trust = nil
	p := newProject(t, h, move{say: "Hello."})
	p.converse()
	wantText(t, "the doctor's word before trust", p.run("git", "pf", "doctor"), "has not run the agent hook", "/hooks")
	p.trustInCodex()
	p.converse()
	wantText(t, "the doctor's word after it", p.run("git", "pf", "doctor"), "has run the agent hook")
}

// Through its app server Codex's questions go to the client, so the test can be the person, who says no.
func TestOnlyAGrantThatSaysSoLiftsCodexsSandbox(t *testing.T) {
	h := codex()
	leave := func(name string) move {
		return move{tool: h.shellTool, json: `{"sandbox_permissions":"require_escalated","justification":"needed","cmd":"mkdir ../` + name + `"}`}
	}
	p := newProject(t, h, leave("plain"), leave("lifted"), move{say: "I stop here."})
	p.run("git", "pf", "grant", "add", "--tool=Bash", "--scope=mkdir *", "--type=always", "--reason=folders")
	p.run("git", "pf", "grant", "add", "--tool=Bash", "--scope=mkdir ../lifted", "--type=always", "--reason=outside", "--lift-sandbox")

	input, output := p.start("app-server")
	fmt.Fprintln(input, `{"id":"init","method":"initialize","params":{"clientInfo":{"name":"realhosts","version":"1"}}}`)
	fmt.Fprintln(input, `{"id":"thread","method":"thread/start","params":{"approvalPolicy":"on-request","sandbox":"workspace-write"}}`)
	questions := 0
	for messages, ended := json.NewDecoder(output), false; !ended; {
		var message struct {
			ID, Error json.RawMessage
			Method    string
			Result    struct{ Thread struct{ ID string } }
		}
		testkit.NoError(t, messages.Decode(&message))
		switch thread := message.Result.Thread.ID; {
		case message.Error != nil:
			t.Fatalf("%s: %s", message.ID, message.Error)
		case thread != "":
			fmt.Fprintf(input, `{"id":"turn","method":"turn/start","params":{"threadId":%q,"input":[{"type":"text","text":%q}]}}`+"\n", thread, prompt)
		case message.Method == "item/commandExecution/requestApproval":
			questions++
			fmt.Fprintf(input, `{"id":%s,"result":{"decision":"decline"}}`+"\n", message.ID)
		}
		ended = message.Method == "turn/completed"
	}
	p.heard()
	testkit.Equal(t, "questions to the person", questions, 1)
	for name, want := range map[string]bool{"plain": false, "lifted": true} {
		_, err := os.Stat(filepath.Join(p.dir, "..", name))
		testkit.Equal(t, name+" was made", err == nil, want)
	}
}
