package redact

import (
	"slices"
	"strings"
	"unicode"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// Remains are the places that a redaction does not reach.
type Remains struct {
	// Commits quote the text in their messages, and Notes are the commits whose notes do.
	Commits []gitstate.OID `json:"commits"`
	Notes   []gitstate.OID `json:"notes"`
	// Events share a word with it that may be the secret.
	Events []gitstate.OID `json:"events"`
	// Refs hold the ledger as it was: where remotes were last seen with it, and what doctor cut from it.
	Refs []string    `json:"refs"`
	Pull *story.Pull `json:"pull_request,omitempty"`
	// Imported means that the files which the story came from are kept, as they were.
	Imported bool `json:"imported,omitempty"`
}

func remainsOf(p *project.Project, state story.State, redaction story.Redaction, removed []string) (Remains, error) {
	r := Remains{Commits: []gitstate.OID{}, Notes: []gitstate.OID{}, Events: []gitstate.OID{}, Refs: []string{}, Pull: state.Pull, Imported: state.Import != nil}
	words := oddWords(removed)
	shows := func(message string) bool { return holdsAny(message, words) || excerpts(message, removed, redaction) }

	var trailers []string
	for _, name := range append([]string{state.ID}, state.Formerly...) {
		trailers = append(trailers, commits.Trailer{Key: story.StoryKey, Value: name}.String())
	}
	mentions, err := p.Repo.Mentioning(trailers)
	if err != nil {
		return r, err
	}
	for _, commit := range mentions {
		if state.IsNamedBy(commit) && shows(commit.Message) {
			r.Commits = append(r.Commits, commit.ID)
		}
	}
	notes, err := p.Repo.Notes()
	if err != nil {
		return r, err
	}
	for _, event := range state.Events {
		if on := event.NotedOn(); notes[on] != "" && !slices.Contains(r.Notes, on) {
			if note, err := p.Repo.Blob(string(notes[on]), gitstate.MaxPayload); err != nil || shows(string(note)) {
				r.Notes = append(r.Notes, on)
			}
		}
		entry, err := p.Store.Read(event.Stored())
		if err != nil {
			return r, err
		}
		if holdsAny(string(entry.Payload), words) || quotes(string(entry.Payload), removed) {
			r.Events = append(r.Events, event.ID)
		}
	}
	copies, err := p.Repo.CopiesOf(story.Ref(state.ID))
	for _, ref := range copies {
		r.Refs = append(r.Refs, ref.Name)
	}
	return r, err
}

// excerpts reports whether a message quotes the start of a removed text. A very short one counts only beside its event's id.
func excerpts(message string, removed []string, redaction story.Redaction) bool {
	const enough = 32
	namesEvent := slices.ContainsFunc(append([]gitstate.OID{redaction.Event}, redaction.Copies...), func(id gitstate.OID) bool {
		return strings.Contains(message, string(id))
	})
	message = commits.Unclosing(unwrapped(message)) // An earlier release quoted it as it was.
	return slices.ContainsFunc(removed, func(text string) bool {
		start := unwrapped(commits.Quote(text))
		start = start[:min(len(start), enough)]
		return start != "" && (namesEvent || len(start) >= shortestQuote) && strings.Contains(message, start)
	})
}

func unwrapped(quoted string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(quoted), func(word string) bool { return word == ">" }), " ")
}

// oddWords lists the words that may be a secret: the long ones with both letters and digits.
func oddWords(texts []string) (words []string) {
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }) {
			if len(word) >= shortestQuote && strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit) {
				words = append(words, word)
			}
		}
	}
	return words
}

func holdsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
