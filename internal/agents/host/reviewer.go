package host

import (
	"fmt"
	"os"
	"path/filepath"
)

// ReviewerName is the subagent that reviews a story, and judges its gate files.
const ReviewerName = "pf-reviewer"

const (
	reviewerPurpose = "Gives git pf's independent verdict on a story in review, or judges a gate file. Use it for both, since you may not judge your own work. It changes nothing."
	reviewerPrompt  = `You are git pf's independent reviewer. You wrote none of this change, and you change nothing.
What the author tells you is a claim: read the code, and judge for yourself.

- To review a story, run "git pf prime reviewer" and do as it says, up to your verdict: "git pf review approve" or "git pf review reject".
- To judge a gate, read its file in .pf/gates/ and check each point. Then run "git pf gate pass -m TEXT" or "git pf gate fail -m TEXT".

Run the verdict yourself, with its words in plain quotes: no variable, and no $(...).
Then report it, with your findings. Print no handoff marker: the author goes on.`
)

// subagent is the file by which a host knows the reviewer.
type subagent struct {
	file commands
	// dependable means that each of the host's sessions can start it by name.
	dependable bool
}

func claudeReviewer() subagent {
	return subagent{dependable: true, file: commands{
		path: ".claude/agents/" + ReviewerName + ".md", comment: "<!-- %s -->\n",
		template: "---\nname: %s\ndescription: %s\ntools: Read, Grep, Glob, Bash\n---\n\n%s\n\n",
	}}
}

// codexReviewer sets no read-only sandbox, in which no verdict could be recorded.
func codexReviewer() subagent {
	return subagent{file: commands{
		path: ".codex/agents/" + ReviewerName + ".toml", comment: "# %s\n",
		template: "name = %q\ndescription = %q\ndeveloper_instructions = '''\n%s\n'''\n",
	}}
}

func (s subagent) text() string {
	return s.file.sealed(fmt.Sprintf(s.file.template, ReviewerName, reviewerPurpose, reviewerPrompt))
}

// SetReviewer writes or removes the reviewer subagent, on a host that has one. A file that the user edited stays.
func (h Host) SetReviewer(root string, wanted bool) (Change, error) {
	file, text := h.reviewer.file, ""
	if file.path == "" {
		return Change{}, nil
	} else if wanted {
		text = h.reviewer.text()
	}
	return file.set(root, map[string]string{file.path: text}, Change{})
}

// Reviewer names the subagent that a session which starts now is sure to have, or gives "".
func (h Host) Reviewer(start Event, root string) string {
	// Cursor runs Claude Code's hooks too, and names no subagent to them.
	if !h.reviewer.dependable || cursorEvents().moment(start.Name) != "" {
		return ""
	} else if fromPlugin() {
		return pluginReviewer
	} else if _, err := os.Stat(filepath.Join(root, h.reviewer.file.path)); err != nil {
		return ""
	}
	return ReviewerName
}
