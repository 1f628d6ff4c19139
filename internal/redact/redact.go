// Package redact takes texts out of a story's ledger for good. One rule tells a true
// redaction from any other rewrite, for this clone, for sync, for the server and for the audit.
package redact

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Result is what a redaction took out, and where the text may still be. It never holds the text.
type Result struct {
	Story string `json:"story"`
	// Record is the event that records it.
	Record gitstate.OID `json:"record"`
	story.Redaction
	Remains
}

// Redact blanks the free texts of an event, which is named by the start of its id, and every copy of them.
func Redact(p *project.Project, id, event, reason string) (result Result, err error) {
	// An agent could hide a finding with it.
	if err := p.RequirePerson("git pf redact"); err != nil {
		return result, err
	} else if p.RunByAgent() {
		return result, refusal.New("FOR_A_PERSON", "git pf redact is for a person, and this is an agent's session").
			WithFix("tell the person which event holds the secret, so that they run it in their own terminal")
	}
	if err := project.CheckText(reason, "reason", "git pf redact ID EVENT --reason TEXT"); err != nil {
		return result, err
	}
	err = p.Locked(func() error {
		state, err := p.Story(id)
		if err != nil {
			return err
		}
		target, err := find(state, event)
		if err != nil {
			return err
		}
		before, err := read(p.Store, state.Tip)
		if err != nil {
			return err
		}
		removed := before.wordsOf(target)
		if len(removed) == 0 {
			return refusal.New("NOTHING_TO_REDACT", "event %s has no free text left", target.Short()).WithFix("git pf sync, to publish an earlier redaction")
		}
		if quotes(reason, removed) || holdsAny(reason, oddWords(removed)) {
			return refusal.BadUsage("the reason repeats what is to be taken out").WithFix("say what it was, and not the text")
		}
		// These go first: after a kill, the command can be run again as long as the event has its text.
		for _, former := range state.Formerly {
			if old, _ := p.Repo.Lookup(story.Ref(former)); old != "" && former != state.ID && Related(p.Store, old, state.Tip) {
				if _, err := redactLedger(p, former, old, target, removed, reason); err != nil {
					return err
				}
			}
		}
		done, err := redactLedger(p, state.ID, state.Tip, target, removed, reason)
		if err != nil {
			return err
		}
		result = Result{Story: state.ID, Record: done.Event.ID, Redaction: *done.Event.Redaction}
		result.Remains, err = remainsOf(p, done.State, result.Redaction, removed)
		return err
	})
	return result, err
}

// redactLedger writes all commits first, and then moves the ref once. The caller holds the lock.
func redactLedger(p *project.Project, id string, tip, event gitstate.OID, removed []string, reason string) (project.Result, error) {
	rewriter := RewriterFor(p, id)
	state, record, err := rewriter.blank(tip, event, removed, reason)
	if err != nil || record.Kind == "" {
		return project.Result{}, err
	}
	done, err := p.Append(state, record, func(w *journal.Write, _ project.Result) error {
		w.From, w.Closes = tip, false
		return rewriter.Check(tip, w.To)
	})
	if err != nil {
		return done, err
	}
	return done, p.Repo.ForgetReplaced(story.Ref(id))
}

func find(state story.State, written string) (gitstate.OID, error) {
	const shortest = 4
	found := slices.DeleteFunc(slices.Clone(state.Events), func(e story.Event) bool {
		return len(written) < shortest || !strings.HasPrefix(string(e.ID), written) && !strings.HasPrefix(string(e.Stored()), written)
	})
	if len(found) != 1 {
		// What was written is not repeated: it may be the secret, given in place of its event.
		return "", refusal.New("NO_EVENT", "EVENT must be the start of one event's id, and fits %d of story %s", len(found), state.ID).WithFix("git pf log %s shows the ids", state.ID)
	}
	return found[0].ID, nil
}
