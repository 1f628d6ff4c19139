package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/agents/own"
	"gitpf/internal/sessions"
	"gitpf/internal/tool"
)

// A session with no story is watched: at its stops it is held to git pf check, on what it changed since it began.

// beginWatch keeps the beginning of a session that is resumed or compacted, unless others have worked here meanwhile.
func (h *hook) beginWatch() (notice string) {
	h.store.PruneWatches()
	watch := h.store.Watch(h.Session)
	if h.standing.Story.Story != "" || watch.Began.Tree != "" && !watch.Idle() {
		return ""
	}
	now, err := own.Look(h.project.Repo)
	if err == nil && now.Tree != watch.Settled.Tree {
		watch.Began, watch.Settled = now.Mark, now.Mark
	}
	return h.saveWatch(watch, err)
}

// saveWatch returns what to tell the person of a failure, which is once.
func (h *hook) saveWatch(watch sessions.Watch, failure error) (notice string) {
	told := watch.Trouble
	if watch.Trouble = ""; failure != nil {
		watch.Trouble = failure.Error()
	}
	if err := h.store.SaveWatch(h.Session, watch); err != nil && failure == nil {
		watch.Trouble = err.Error()
	}
	if watch.Trouble == "" || watch.Trouble == told {
		return ""
	}
	return "git pf cannot tell what the agent changes, so its work is not checked: " + watch.Trouble + ". Run git pf check yourself."
}

// watchCall notes that the agent acts. It runs git only for a session whose start was not seen in this work tree.
func (h *hook) watchCall() sessions.Watch {
	if h.standing.Story.Story != "" {
		// The story's gates take over.
		h.store.EndWatch(h.Session)
		return sessions.Watch{}
	}
	saved := h.store.Watch(h.Session)
	watch := saved
	reads := slices.Contains([]tool.Name{tool.Read, tool.WebFetch, "Grep", "Glob", "WebSearch"}, h.Call.Tool)
	watch.SeesTools, watch.Acted = true, watch.Acted || !reads
	if watch == saved || h.store.SaveWatch(h.Session, watch) != nil || watch.Began.Tree != "" || reads {
		return watch
	}
	if now, err := own.Look(h.project.Repo); err == nil {
		watch.Began, watch.Settled = now.Mark, now.Mark
		_ = h.store.SaveWatch(h.Session, watch) // The stop tells the person of a failure, as of Look's.
	}
	return watch
}

// judged is what a stop comes to. With a reason the agent is sent back, if it may be.
type judged struct {
	reason, notice string
}

// judgeWork goes by the change, whatever the agent says of it. With lastChance, it tells the person instead of the agent.
func (h *hook) judgeWork(lastChance bool) judged {
	h.store.CollectOutcome()
	watch := h.store.Watch(h.Session)
	if operation := h.project.Repo.Operation(); operation != "" && watch.Began.Tree != "" {
		return judged{notice: h.saveWatch(watch, fmt.Errorf("a git %s is in progress", operation))}
	}
	now, err := own.Look(h.project.Repo)
	if err != nil {
		return judged{notice: h.saveWatch(watch, err)}
	}
	var verdict judged
	if watch.Began.Tree != "" {
		verdict, err = h.judgeChange(watch, now)
	} else if watch.Acted && watch.Trouble == "" {
		err = errors.New("the start of its work was not noted")
	}
	byOthers := watch.Idle() && now.Tree != watch.Settled.Tree
	if byOthers && verdict.reason != "" {
		verdict = judged{notice: "git pf: code changed while the agent ran no tool that writes. It is taken for someone else's, and is not checked."}
	}
	// After an error, as when git gc has removed what was noted, the watch begins again.
	if byOthers || err != nil || watch.Began.Tree == "" {
		watch.Began = now.Mark
	}
	if verdict.reason != "" && !lastChance {
		return judged{reason: verdict.reason}
	}
	watch.Settled, watch.Acted = now.Mark, false
	return judged{notice: paragraphs(verdict.notice, h.saveWatch(watch, err))}
}

// judgeChange gives a reason for the agent together with the notice for the person, should the agent not be sent back.
func (h *hook) judgeChange(watch sessions.Watch, now own.Present) (judged, error) {
	var change own.Change
	for _, mark := range slices.Compact([]sessions.Mark{watch.Settled, watch.Began}) {
		var err error
		if change, err = now.Since(mark); err != nil {
			return judged{}, err
		}
		if needed, err := change.NeedsTests(); !needed || err != nil {
			return judged{}, err
		}
	}
	base, err := change.Base()
	if err != nil {
		return judged{}, err
	}
	command := fmt.Sprintf("git pf check --since %.12s", base)
	outcome, found := h.store.Outcome(change.BaseTree, change.Tree)
	switch {
	case !found:
		return judged{
			reason: "Code has changed in this session, and is not checked as it stands. Run exactly this, and mend what it finds before you stop:\n" + command,
			notice: "git pf: the agent's change is NOT checked, since it did not run: " + command,
		}, nil
	case outcome.Unchecked != "" && len(outcome.Blocking) == 0:
		return judged{notice: fmt.Sprintf("git pf: the agent's change is NOT checked: %s. To try again: %s", outcome.Unchecked, command)}, nil
	case len(outcome.Blocking) > 0:
		findings := bullets(outcome.Blocking)
		return judged{
			reason: "Your change does not pass git pf check:\n" + findings + "\nMend the cause, and run this again. If you cannot, or it is not your doing, say so plainly.\n" + command,
			notice: "git pf: the agent stopped with a change that does NOT pass " + command + "\n" + findings,
		}, nil
	case len(outcome.Waivers) > 0:
		return judged{notice: "git pf: the agent's change passes only with these waivers:\n" + bullets(outcome.Waivers)}, nil
	}
	return judged{}, nil
}

func bullets(lines []string) string {
	const shown = 10
	if len(lines) > shown {
		lines = append(slices.Clone(lines[:shown]), fmt.Sprintf("and %d more", len(lines)-shown))
	}
	return "- " + strings.Join(lines, "\n- ")
}
