package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gitpf/commits"
	"gitpf/internal/agents/host"
	"gitpf/internal/agents/transcript"
	"gitpf/internal/policy"
	"gitpf/internal/sessions"
)

const (
	largeWindow = 1_000_000
	// warningStep is how many more percent it takes for a warning to be repeated.
	warningStep = 5

	wrapUp = `commit your work, record what is left with git pf assess -m TEXT, and hand off with git pf handoff marker AGENT`
)

// contextUse is how full an agent's context is. The zero value is unknown.
type contextUse struct {
	tokens, window int
	// assumed means that nobody has stated the window.
	assumed bool
	limits  policy.Context
}

func (h *hook) contextUse() contextUse {
	use := transcript.Use{Tokens: h.Tokens, Window: h.Window}
	if path := h.Transcript; use.Tokens == 0 && path != "" {
		if h.Agent != "" {
			path = transcript.SubagentPath(path, h.Agent)
		}
		use, _ = transcript.ContextUse(path)
		use.Window = cmp.Or(h.Window, use.Window)
	}
	// Not every event states it, and a subagent may have another model.
	if h.Agent == "" {
		h.session.Window = cmp.Or(h.Window, h.session.Window)
		use.Window = cmp.Or(use.Window, h.session.Window)
	}
	return measure(use, h.session.Model, h.program.Window(), h.standing.Settings.Context.For(h.program.Name()))
}

// measure prefers what the host says of its window to the setting.
func measure(read transcript.Use, model string, usual int, limits policy.Context) contextUse {
	use := contextUse{tokens: read.Tokens, window: cmp.Or(read.Window, limits.Window, usual), limits: limits}
	use.assumed = read.Window == 0 && limits.Window == 0
	switch {
	case read.Window != 0 || use.window != usual:
	case strings.Contains(strings.ToLower(model+read.Model), "[1m]"):
		use.window = largeWindow
	case use.tokens > usual:
		// No context holds more than its window, so the usual size is not this model's.
		use.window, use.assumed = max(largeWindow, usual), true
	}
	return use
}

func (u contextUse) percent() int {
	if u.window <= 0 || u.tokens <= 0 {
		return 0
	}
	return int(min(100, 100*float64(u.tokens)/float64(u.window)))
}

func (u contextUse) reaches(threshold int) bool { return threshold > 0 && u.percent() >= threshold }

func (u contextUse) trips() bool { return !u.assumed && u.reaches(u.limits.Breaker) }

func (u contextUse) String() string {
	said := fmt.Sprintf("context use is %d%% (%d of %d tokens", u.percent(), u.tokens, u.window)
	if u.assumed {
		said += "; the size is assumed: set context.window in " + policy.ConfigPath
	}
	if u.reaches(u.limits.Critical) {
		return "CRITICAL: " + said + ")"
	}
	return "Warning: " + said + ")"
}

// warnOfContext speaks when a threshold is crossed, and at each step after that.
func (h *hook) warnOfContext(use contextUse) host.Reply {
	if !h.canTell() || h.Agent != "" || use.tokens == 0 {
		return host.Reply{}
	}
	critical, last := use.reaches(use.limits.Critical), h.session.WarnedAt
	if !critical && !use.reaches(use.limits.Warn) {
		h.session.WarnedAt = 0
		return host.Reply{}
	}
	if now := use.percent(); last > 0 && now >= last && now < last+warningStep && critical == (use.limits.Critical > 0 && last >= use.limits.Critical) {
		return host.Reply{}
	}
	h.session.WarnedAt = use.percent()
	advice := "Finish the step in hand, then " + wrapUp
	if critical {
		advice = "Stop now: " + wrapUp
	}
	return host.Reply{Context: "git pf: " + use.String() + ". " + advice + ".", Notice: "git pf: " + use.String()}
}

// tripBreaker saves a resume point, and returns the reason for refusing the call.
func (h *hook) tripBreaker(use contextUse) string {
	reason := fmt.Sprintf("%s, so the breaker (context.breaker: %d) has stopped further work. ", use, use.limits.Breaker)
	if h.Agent != "" {
		return reason + "End your turn, and report what you have done and what is left."
	}
	if h.saveResumePoint(use) == nil {
		reason += "A resume point is saved for the next session. "
	}
	return reason + "These still work: " + wrapUp + "."
}

func (h *hook) saveResumePoint(use contextUse) error {
	const maxFiles, maxMessage = 50, 1500
	head, err := h.project.Repo.Head()
	if err != nil {
		return err
	}
	status, err := h.project.Repo.Status()
	if err != nil {
		return err
	}
	files := slices.Concat(status.Modified, status.Untracked)
	return h.store.SaveResumePoint(sessions.ResumePoint{
		Place: PlaceOf(h.standing.Story), Session: h.Session, At: time.Now().UTC(), Percent: use.percent(), Commit: head.Commit,
		Uncommitted: files[:min(len(files), maxFiles)], LastMessage: commits.Shorten(transcript.LastMessage(h.Transcript), maxMessage),
	})
}

// DescribeResumePoint tells a fresh session where the last one stopped.
func DescribeResumePoint(point sessions.ResumePoint) string {
	text := fmt.Sprintf("Resume point: an earlier session was stopped at %d%% of its context, on commit %s.", point.Percent, point.Commit.Short())
	if len(point.Uncommitted) > 0 {
		text += " Uncommitted then: " + commits.Shorten(strings.Join(point.Uncommitted, ", "), 1000) + "."
	}
	if point.LastMessage != "" {
		text += " It last said: " + point.LastMessage
	}
	return text
}
