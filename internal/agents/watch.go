package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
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

// then adds a later verdict to one that has no reason.
func (j judged) then(next judged) judged {
	return judged{reason: next.reason, notice: paragraphs(j.notice, next.notice)}
}

// judgeWork goes by the change, whatever the agent says of it. With lastChance, it tells the person instead of the agent.
func (h *hook) judgeWork(lastChance bool) judged {
	h.store.CollectOutcome()
	watch := h.store.Watch(h.Session)
	if operation := h.project.Repo.Operation(); operation != "" && watch.Began.Tree != "" {
		var trouble error
		if !watch.Idle() {
			trouble = fmt.Errorf("a git %s is in progress", operation)
		}
		// The turn ends all the same, since the person may be the one to finish it.
		watch.Acted, watch.InTurn = false, false
		return judged{notice: h.saveWatch(watch, trouble)}
	}
	now, err := own.Look(h.project.Repo)
	if err != nil {
		return judged{notice: h.saveWatch(watch, err)}
	}
	var verdict judged
	before := watch
	if watch.Began.Tree != "" {
		if verdict, err = h.judgeChange(&watch, now); err == nil && verdict.reason == "" {
			verdict = verdict.then(h.judgeResolution(watch, now))
		}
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
			lines = append(lines, fmt.Sprintf("git pf: the agent left its commits on %s, which have NOT passed: %s --range %.12s..%.12s",
				left.Branch, h.checkCommand(), left.From, left.Tip.ID))
		}
	}
	return strings.Join(lines, "\n")
}

// judgeChange gives a reason for the agent together with the notice for the person, should the agent not be sent back.
// It notes in the watch what is owed.
func (h *hook) judgeChange(watch *sessions.Watch, now own.Present) (judged, error) {
	var change own.Change
	// What was stashed later may be the agent's own.
	settled := watch.Settled
	settled.Stash = watch.Began.Stash
	for _, mark := range slices.Compact([]sessions.Mark{settled, watch.Began}) {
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
	if change.OnlyDiscards() {
		watch.Began, watch.Owed = now.Mark, sessions.Span{}
		return judged{notice: fmt.Sprintf("git pf: uncommitted changes were discarded in this turn. To see them: git diff %.12s %.12s", change.Tree, base)}, nil
	}
	outcome, found := h.store.Outcome(change.BaseTree, change.Tree)
	if watch.Owed = (sessions.Span{}); !found || len(outcome.Blocking) > 0 {
		watch.Owed = sessions.Span{From: change.BaseTree, To: change.Tree}
	}
	if !found {
		return h.askForCheck("Code has changed in this session, and is not checked as it stands. Run exactly this, and mend what it finds", base), nil
	}
	return h.judgeOutcome(outcome, base), nil
}

// judgeResolution holds an agent that resolved conflicts to the tests alone. No tree has both sides
// without its work, so the base is one side, and all else that the check finds is the other side's.
func (h *hook) judgeResolution(watch sessions.Watch, now own.Present) judged {
	side, resolved := now.ResolvedOnto(watch.Settled)
	if !resolved {
		return judged{}
	}
	outcome, found := h.store.Outcome(side.Tree, now.Tree)
	if !found {
		return h.askForCheck("You resolved conflicts, and the result is not tested. Run exactly this, leave what it finds in others' commits, and mend what fails", side.ID)
	}
	return h.judgeOutcome(sessions.Outcome{Unchecked: outcome.Unchecked, Blocking: outcome.Failing}, side.ID)
}

func (h *hook) checkSince(base gitstate.OID) string {
	return fmt.Sprintf("%s --since %.12s", h.checkCommand(), base)
}

func (h *hook) askForCheck(why string, base gitstate.OID) judged {
	return judged{
		reason: why + " before you stop:\n" + h.checkSince(base),
		notice: "git pf: the agent's change is NOT checked, since it did not run: " + h.checkSince(base),
	}
}

func (h *hook) judgeOutcome(outcome sessions.Outcome, base gitstate.OID) judged {
	command := h.checkSince(base)
	switch {
	case len(outcome.Blocking) > 0:
		findings := bullets(outcome.Blocking)
		return judged{
			reason: "Your change does not pass git pf check:\n" + findings + "\nMend the cause, and run this again. If you cannot, or it is not your doing, say so plainly.\n" + command,
			notice: "git pf: the agent stopped with a change that does NOT pass " + command + "\n" + findings,
		}
	case outcome.Unchecked != "":
		return judged{notice: fmt.Sprintf("git pf: the agent's change is NOT checked: %s. To try again: %s", outcome.Unchecked, command)}
	case len(outcome.Waivers) > 0:
		return judged{notice: "git pf: the agent's change passes only with these waivers:\n" + bullets(outcome.Waivers)}
	}
	return judged{}
}

func bullets(lines []string) string {
	const shown = 10
	if len(lines) > shown {
		lines = append(slices.Clone(lines[:shown]), fmt.Sprintf("and %d more", len(lines)-shown))
	}
	return "- " + strings.Join(lines, "\n- ")
}
