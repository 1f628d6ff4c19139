package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/agents/host"
	"gitpf/internal/agents/own"
	"gitpf/internal/sessions"
)

// A session with no story is watched: at its stops it is held to git pf check, on what it changed since it began.

// beginWatch notes the work tree as a session or a turn begins. A compaction or a prompt in the middle of the agent's work changes nothing.
func (h *hook) beginWatch() (notice string) {
	if h.Moment == host.SessionStart {
		h.store.PruneWatches()
	}
	watch := h.store.Watch(h.Session)
	watch.SeesTools = watch.SeesTools || h.Moment == host.Prompt
	if h.standing.Story.Story != "" || watch.Began.Tree != "" && !watch.Idle() {
		return ""
	}
	return h.saveWatch(h.beginTurn(watch))
}

func (h *hook) beginTurn(watch sessions.Watch) (sessions.Watch, error) {
	now, err := own.Look(h.project.Repo)
	if err == nil {
		watch = now.AfterOthers(watch)
		watch.InTurn = true
	}
	return watch, err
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

// watchCall notes that the agent acts. It runs git only once a turn, and only if the host did not say that the turn began.
func (h *hook) watchCall() sessions.Watch {
	if h.standing.Story.Story != "" {
		// The story's gates take over.
		h.store.EndWatch(h.Session)
		return sessions.Watch{}
	}
	saved := h.store.Watch(h.Session)
	watch := saved
	watch.SeesTools, watch.Acted = true, watch.Acted || own.MayWrite(h.project.Repo.Root, h.Call)
	if watch == saved || h.store.SaveWatch(h.Session, watch) != nil || watch.InTurn || watch.Acted == saved.Acted {
		return watch
	}
	watch, _ = h.beginTurn(watch) // The stop tells the person of a failure, as of the next line's.
	_ = h.store.SaveWatch(h.Session, watch)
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
	before := watch
	if watch.Began.Tree != "" {
		verdict, err = h.judgeChange(&watch, now)
	} else if watch.Acted && watch.Trouble == "" {
		err = errors.New("the start of its work was not noted")
	}
	byOthers := watch.Idle() && now.Tree != watch.Settled.Tree
	if byOthers && verdict.reason != "" {
		verdict = judged{notice: "git pf: code changed while the agent ran no tool that writes. It is taken for someone else's, and is not checked."}
	}
	if verdict.reason != "" && !lastChance {
		// The turn goes on, though no call of it may have been seen: its change must not pass for the person's.
		before.Acted = true
		return judged{reason: verdict.reason, notice: h.saveWatch(before, nil)}
	}
	switch {
	case err != nil || watch.Began.Tree == "":
		// After an error, as when git gc has removed what was noted, the watch begins again.
		watch.Began, watch.Owed = now.Mark, sessions.Span{}
	case byOthers:
		watch = now.AfterOthers(before)
	case !watch.Idle():
		verdict.notice = paragraphs(verdict.notice, h.leftBehind(watch, now))
	}
	watch.Settled, watch.Acted, watch.InTurn, watch.Returns = now.Mark, false, false, 0
	return judged{notice: paragraphs(verdict.notice, h.saveWatch(watch, err))}
}

// leftBehind tells the person of code that the agent committed to a branch and then left, where no stop will see it.
func (h *hook) leftBehind(watch sessions.Watch, now own.Present) string {
	var lines []string
	for _, left := range now.LeftSince(watch.Settled) {
		if outcome, found := h.store.Outcome(watch.Began.Tree, left.Tip.Tree); !found || outcome.Unchecked != "" || len(outcome.Blocking) > 0 {
			lines = append(lines, fmt.Sprintf("git pf: the agent left its commits on %s, which have NOT passed: git pf check --range %.12s..%.12s", left.Branch, left.From, left.Tip.ID))
		}
	}
	return strings.Join(lines, "\n")
}

// judgeChange gives a reason for the agent together with the notice for the person, should the agent not be sent back.
// It notes in the watch what is owed.
func (h *hook) judgeChange(watch *sessions.Watch, now own.Present) (judged, error) {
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
	if watch.Owed = (sessions.Span{}); !found || len(outcome.Blocking) > 0 {
		watch.Owed = sessions.Span{From: change.BaseTree, To: change.Tree}
	}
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
