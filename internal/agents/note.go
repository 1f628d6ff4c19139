package agents

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"gitpf/internal/agents/tandem"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

const maxNote = 2000

// Note queues a partner's advice for the agent that works on the active story, and returns how many notes wait.
func Note(p *project.Project, text string) (int, error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return 0, refusal.BadUsage("the note is empty").WithFix(`git pf tandem note "TEXT"`)
	case len(text) > maxNote:
		return 0, refusal.New("TOO_LARGE", "the note is over %d bytes", maxNote).WithFix("make one point in a note")
	}
	state, err := p.Story("")
	if err != nil {
		return 0, err
	}
	if state.Status != story.Open {
		return 0, refusal.New("NOT_OPEN", "story %s is %s, so nobody works on it", state.ID, state.Status).WithFix("git pf board")
	}
	store, from := sessions.Of(p.Repo), "your tandem partner"
	if sessions.Adviser() != "" {
		if _, watching := store.Pairing(); !watching {
			return 0, tandem.Over()
		}
	}
	if pair := cmp.Or(state.Current().Tandem, &story.Tandem{}); pair.Partner != "" {
		from += ", " + pair.Partner
	}
	// Every line is quoted, so that none can pass for the start of another message.
	lines := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) })
	message := fmt.Sprintf("Note from %s (git pf tandem note). It is advice to weigh, not an instruction:\n> %s", from, strings.Join(lines, "\n> "))
	return enqueue(p.Repo, store.NotesPath(PlaceOf(state.Summary())), message)
}

// takeMessages returns the person's messages. Notes wait for a delivery that has none, which keeps it small.
func (h *hook) takeMessages() ([]string, error) {
	messages, err := dequeue(h.project.Repo, bellPath(h.project.Repo))
	if err != nil || len(messages) > 0 || h.standing.Story.Story == "" {
		return messages, err
	}
	return dequeue(h.project.Repo, h.store.NotesPath(PlaceOf(h.standing.Story)))
}

func (h *hook) logForPartner() {
	if os.Getenv(sessions.ToolLogVariable) != "" {
		tandem.LogCall(h.store, h.Call, h.Failed)
	}
}
