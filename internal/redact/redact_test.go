package redact

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const id = "5-2"

var (
	workflow = story.Workflow{Name: "small", Phases: []story.Phase{
		{Name: "green", Next: "review"}, {Name: "review", Next: "finish", Rework: "green"}, {Name: "finish"},
	}}
	someID  = gitstate.OID(strings.Repeat("1", 40))
	content = &story.Content{Commit: someID, Tree: someID, Base: someID, BaseTree: someID}
)

// team is some clones of one story, and a server that holds pushes to the rule.
type team struct {
	*rapid.T
	Rewriter
	clones  []gitstate.OID
	server  gitstate.OID
	written []gitstate.OID
	gone    []string
}

func newTeam(t *rapid.T) *team {
	store := gitstate.NewMemoryStore("Test", "test@example.com")
	m := &team{T: t, Rewriter: Rewriter{
		Rule:    Rule{Store: store, Story: id},
		Replace: func(entry gitstate.Entry, _ gitstate.Signing) (gitstate.OID, error) { return store.Write(entry) },
	}}
	records := 0
	m.NewEvent = func(_ story.State, kind story.Kind, text string) story.Event {
		records++
		return story.Event{Kind: kind, Text: text, Session: fmt.Sprint(records)}
	}
	m.server = m.add(story.State{ID: id}, story.Event{Kind: story.Started, To: "green", Content: content,
		Start: &story.Start{Title: "title-000-end", Branch: "work", Target: "main", Workflow: workflow}})
	m.clones = slices.Repeat([]gitstate.OID{m.server}, 3)
	return m
}

func (m *team) load(tip gitstate.OID) story.State {
	state, err := story.LoadAt(m.Store, id, tip)
	testkit.NoError(m, err)
	return state
}

func (m *team) add(before story.State, event story.Event) gitstate.OID {
	after, err := story.Write(m.Store, before, event)
	testkit.NoError(m, err)
	m.written = append(m.written, after.Tip)
	return after.Tip
}

// work adds an event whose texts are new, or quote one that the clone can see.
func (m *team) work(clone int) {
	state := m.load(m.clones[clone])
	text := fmt.Sprintf("text-%03d-end", len(m.written)) + rapid.SampledFrom([]string{"", "\n\n\"<é>\"", "\nPf-First-Id: " + string(someID)}).Draw(m.T, "tail")
	event := story.Event{Phase: state.Phase, Text: text}
	switch rapid.IntRange(0, 5).Draw(m.T, "kind") {
	case 0:
		event.Kind, event.Verdict, event.To, event.Content = story.Judged, story.Rejected, "green", content
		event.Findings = []story.Finding{{Priority: "P1", Text: text}}
	case 1:
		event.Kind, event.Verdict, event.To, event.Content = story.Judged, story.Approved, "finish", content
	case 2:
		event.Kind, event.Waivers = story.Waived, []story.Waiver{{Kind: story.WaivedFindings, Reason: text}}
	case 3:
		event.Kind = story.Edited
		event = state.Edit(event, story.Card{Title: "New " + text}, []story.Field{story.TitleField})
	case 4:
		quoted := rapid.SampledFrom(state.Events).Draw(m.T, "quoted").Text
		event.Kind, event.Tasks = story.Tasked, []story.Task{{Item: story.Item{Key: fmt.Sprint(len(m.written)), Text: "Mend " + quoted}}}
	default:
		event.Kind, event.To, event.Content, event.Evidence = story.Moved, "review", content, &story.Evidence{Gate: "manual"}
	}
	m.clones[clone] = m.add(state, event)
}

func (m *team) redact(clone int) {
	tip := m.clones[clone]
	events := slices.DeleteFunc(m.load(tip).Events, func(e story.Event) bool { return e.Kind == story.Redacted })
	target := rapid.SampledFrom(events).Draw(m.T, "target").ID
	c, err := read(m.Store, tip)
	testkit.NoError(m, err)
	removed := c.wordsOf(target)
	state, record, err := m.blank(tip, target, removed, "Leaked")
	testkit.NoError(m, err)
	if record.Kind == "" {
		return
	}
	m.clones[clone] = m.add(state, record)
	testkit.NoError(m, m.Check(tip, m.clones[clone]))
	for _, text := range removed {
		// A quotation's source is another event's, and stays.
		if strings.HasPrefix(text, "text-") || strings.HasPrefix(text, "title-") {
			start, _, _ := strings.Cut(text, "-end")
			m.gone = append(m.gone, start)
		}
	}
}

func (m *team) reaches(tip, other gitstate.OID) bool {
	c, err := read(m.Store, tip)
	testkit.NoError(m, err)
	return c.stored[other] != nil
}

func (m *team) sync(clone int) {
	ours := m.clones[clone]
	tip, err := m.Merge(ours, m.server)
	switch {
	case tip != "" || err != nil:
	case m.reaches(ours, m.server):
		tip = ours
	case m.reaches(m.server, ours):
		tip = m.server
	default:
		tip, err = m.Store.Write(gitstate.JoinEntry(ours, m.server))
	}
	testkit.NoError(m, err)
	redacts, err := m.Admit(m.server, tip)
	testkit.NoError(m, err)
	if !redacts && !m.reaches(tip, m.server) {
		m.Fatal("the server would refuse an honest sync")
	}
	m.clones[clone], m.server = tip, tip
}

func TestClonesAgreeKeepEveryEventAndLoseTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newTeam(t)
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			step := rapid.SampledFrom([]func(int){m.work, m.work, m.sync, m.redact}).Draw(t, "step")
			step(rapid.IntRange(0, 2).Draw(t, "clone"))
		}
		for _, clone := range []int{0, 1, 2, 0, 1} {
			m.sync(clone)
		}
		if len(slices.Compact(slices.Clone(m.clones))) != 1 {
			t.Fatalf("the clones end at %v", m.clones)
		}
		testkit.NoError(t, m.Audit(m.server))
		state := m.load(m.server)
		for _, event := range m.written {
			if !slices.ContainsFunc(state.Events, func(e story.Event) bool { return e.ID == event }) {
				t.Fatalf("event %s is lost", event)
			}
		}
		entries, err := gitstate.History(m.Store, m.server)
		testkit.NoError(t, err)
		for _, entry := range entries {
			if holdsAny(string(entry.Payload)+entry.Message, m.gone) {
				t.Fatalf("one of %q is still in\n%s%s", m.gone, entry.Message, entry.Payload)
			}
		}
	})
}

// forge writes a chain again with one entry changed, or without it if change gives false.
func (m *team) forge(tip, victim gitstate.OID, change func(*gitstate.Entry) bool) gitstate.OID {
	entries, err := gitstate.History(m.Store, tip)
	testkit.NoError(m, err)
	var parents []gitstate.OID
	for _, entry := range entries {
		if slices.Equal(entry.Parents, parents) && entry.ID != victim {
			parents = []gitstate.OID{entry.ID}
			continue
		}
		first, message := story.Identify(entry)
		entry.Parents, entry.Message = parents, message+"\n"+story.FirstIDKey+": "+string(first)+"\n"
		if entry.ID != victim || change(&entry) {
			written, err := m.Store.Write(entry)
			testkit.NoError(m, err)
			parents = []gitstate.OID{written}
		}
	}
	return parents[0]
}

func TestARedactionThatChangesAnythingElseIsRefused(t *testing.T) {
	swaps := [][2]string{
		{`"rejected"`, `"approved"`}, {`"waivers"`, `"ignored"`}, {`"P1"`, `"P3"`}, {`"waived-finding"`, `"[redacted]"`},
		{`"text-`, `"other-`}, {`"[redacted]"`, `"Fine"`}, {`"format": 3`, `"format": 1`}, {`"work"`, `"[redacted]"`}, {"{\n", "{\"self_reviewed\": true,\n"},
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newTeam(t)
		for range rapid.IntRange(2, 8).Draw(t, "events") {
			m.work(0)
		}
		before := m.clones[0]
		m.redact(0)
		events := m.load(m.clones[0]).Events
		victim := rapid.SampledFrom(events[:len(events)-1]).Draw(t, "victim")
		how := rapid.IntRange(0, 4).Draw(t, "how")
		forged := m.forge(m.clones[0], victim.Stored(), func(entry *gitstate.Entry) bool {
			if how == 1 {
				entry.Message = "Other " + entry.Message
			} else if how > 1 {
				fitting := slices.DeleteFunc(slices.Clone(swaps), func(s [2]string) bool { return !bytes.Contains(entry.Payload, []byte(s[0])) })
				swap := rapid.SampledFrom(fitting).Draw(t, "swap")
				entry.Payload = bytes.Replace(entry.Payload, []byte(swap[0]), []byte(swap[1]), 1)
			}
			return how > 0
		})
		if _, err := m.Admit(before, forged); !refusal.HasCode(err, CodeRefused) {
			t.Fatalf("the server says %v", err)
		}
		// To a clone, a chain without its last event is one that is behind.
		if how == 0 && victim.ID == before {
			return
		}
		if _, err := m.Merge(before, forged); !refusal.HasCode(err, CodeRefused) {
			t.Fatalf("sync says %v", err)
		}
		if err := m.Audit(forged); !refusal.HasCode(err, CodeRefused) {
			t.Fatalf("the audit says %v", err)
		}
	})
}

func TestABlankNeedsItsRecordAndAnEventItsAuthor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newTeam(t)
		m.work(0)
		before := m.clones[0]
		m.redact(0)
		if err := m.Check(before, m.load(m.clones[0]).Last().Parents[0]); err == nil || !strings.Contains(err.Error(), "no record") {
			t.Fatalf("without the record: %v", err)
		}
		a, _ := read(m.Store, before)
		b, _ := read(m.Store, m.clones[0])
		b.first(before).Author = "Reviewer <reviewer@example.com>"
		if err := m.check(a, b, before); err == nil || !strings.Contains(err.Error(), "another author") {
			t.Fatalf("with another author: %v", err)
		}
	})
}
