package agents

import (
	"fmt"
	"os"
	"slices"

	"gitpf/commits"
	"gitpf/internal/agents/host"
	"gitpf/internal/agents/marker"
	"gitpf/internal/agents/transcript"
	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/story"
)

const needsMarker = "End your turn with a CYCLIST marker, outside any code fence: run git pf handoff marker AGENT and print its marker, " +
	"or write <!-- CYCLIST:QUESTION:open --> after a question, or <!-- CYCLIST:CONTINUE -->."

// stop sends an agent back a bounded number of times. Only progress, or a turn that was
// let end, starts the count again: a host's own flag alone cannot be relied on.
func (h *hook) stop() (host.Reply, error) {
	if h.Agent != "" {
		return h.stopSubagent(), nil
	}
	message := h.LastMessage
	if message == "" {
		message = transcript.LastMessage(h.Transcript)
	}
	settings := h.standing.Settings.Workflow
	if at := PlaceOf(h.standing.Story); h.session.ReturnedAt != at || h.session.Returns > settings.MaxReturns && !h.SentBack {
		h.session.Returns, h.session.ReturnedAt = 0, at
	}
	spent := h.session.Returns >= settings.MaxReturns
	var verdict judged
	var err error
	if h.standing.Story.Story == "" {
		verdict = h.judgeWork(spent)
	} else {
		h.store.EndWatch(h.Session)
		verdict.reason, err = h.unearnedClaim(message)
	}
	if verdict.reason == "" {
		verdict = verdict.then(h.judgeElsewhere(spent))
	}
	if verdict.reason == "" && message != "" && markerMode(settings) && !marker.Ends(message) {
		verdict.reason = needsMarker
	}
	switch {
	case verdict.reason == "":
		h.session.Returns = 0
		return host.Reply{Notice: verdict.notice}, err
	case spent:
		h.session.Returns = settings.MaxReturns + 1
		return host.Reply{Notice: paragraphs(verdict.notice, "git pf did not send the agent back again. "+verdict.reason)}, nil
	}
	h.session.Returns++
	return host.Reply{Decision: host.Deny, Reason: verdict.reason, Notice: verdict.notice}, nil
}

// stopSubagent leaves a subagent's work to the main agent's stop, unless it has a work tree of its own, which that does not see.
func (h *hook) stopSubagent() host.Reply {
	watch := h.store.Watch(h.Session)
	if h.standing.Story.Story != "" || h.session.Root == h.project.Repo.Root || !watch.Acted {
		return host.Reply{}
	}
	spent := watch.Returns >= h.standing.Settings.Workflow.MaxReturns
	verdict := h.judgeWork(spent)
	if verdict.reason == "" {
		return host.Reply{Notice: verdict.notice}
	}
	watch.Returns++
	if h.store.SaveWatch(h.Session, watch) != nil {
		return host.Reply{} // Returns that cannot be counted would never end.
	}
	return deny(verdict.reason)
}

func markerMode(settings policy.Workflow) bool {
	return settings.MarkerMode || os.Getenv("CYCLIST") == "1"
}

// unearnedClaim says why the agent is not done, if it says that it is.
func (h *hook) unearnedClaim(message string) (string, error) {
	summary := h.standing.Story
	// In these steps there is no gate that an agent could pass now.
	waits := []story.Step{"", story.Finish, story.Resume, story.AskPerson, story.Answer}
	if slices.Contains(waits, summary.Step) || !marker.ClaimsDone(message) || h.handsOffFullContext(message) || h.store.HoldsApproval() {
		return "", nil
	}
	state, err := h.project.Story(summary.Story)
	if err != nil {
		return "", err
	}
	if handed, err := h.handedOn(state); handed || err != nil {
		return "", err
	}
	reason := fmt.Sprintf("Story %s is not done: it is still in %s, whose gate has not passed.", state.ID, state.Phase)
	if failure := state.LastFailure(); failure != "" {
		reason += " The last attempt failed: " + commits.Shorten(failure, 500) + "."
	}
	advice := story.Advise(summary, false)
	return fmt.Sprintf("%s Next, %s: %s. If you cannot, say plainly what is left and why.", reason, advice.Step, advice.Command), nil
}

// handsOffFullContext lets an agent do what the warnings and the breaker tell it to.
func (h *hook) handsOffFullContext(message string) bool {
	use := h.contextUse()
	_, marked := marker.Last(message)
	return use.trips() || marked && use.reaches(use.limits.Warn)
}

// handedOn reports whether the story entered its phase during this session, and nothing has been written since.
func (h *hook) handedOn(state story.State) (bool, error) {
	entered := state.Entered
	moved := h.session.Found != PlaceOf(h.standing.Story) || entered.Session != "" && entered.Session == h.Session
	if !moved || state.Failures > 0 {
		return false, nil
	}
	if entered.Content == nil {
		return true, nil
	}
	head, err := h.project.Repo.Commit("HEAD")
	if err != nil || head.Tree != entered.Content.Tree {
		return false, err
	}
	status, err := check.Uncommitted(h.project.Repo, state.ID)
	return len(status.Modified)+len(status.Untracked) == 0, err
}
