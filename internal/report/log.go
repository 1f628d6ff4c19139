package report

import (
	"errors"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// LogRequest picks events. One must match some value of each list that is not empty, in any letter case.
type LogRequest struct {
	// Story is the active one unless named. All, or no story at all, searches every story.
	Story string
	All   bool

	Kinds, Verdicts, Agents []string
	// Roles may be among Agents even if no story names them.
	Roles []string
	// Since and Until are dates as git reads them, or nil.
	Since, Until *string
}

// Log lists the events that a request picks, oldest first.
func Log(p *project.Project, request LogRequest) ([]story.Event, error) {
	if err := errors.Join(
		requireAmong("event", request.Kinds, story.Kinds()),
		requireAmong("verdict", request.Verdicts, []story.Verdict{story.Approved, story.Rejected}),
	); err != nil {
		return nil, err
	}
	since, _, sinceErr := period(p, "since", request.Since)
	_, until, untilErr := period(p, "until", request.Until)
	if err := errors.Join(sinceErr, untilErr); err != nil {
		return nil, err
	}
	var ledgers [][]story.Event
	agents := slices.Clone(request.Roles)
	err := eachLogged(p, request, func(state story.State) error {
		ledgers = append(ledgers, state.Events)
		for _, phase := range state.Workflow.Phases {
			agents = append(agents, phase.Agent)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	events := story.Interleave(ledgers)
	for _, event := range events {
		agents = append(agents, event.Agent)
	}
	slices.Sort(agents)
	if err := requireAmong("agent", request.Agents, slices.DeleteFunc(slices.Compact(agents), func(name string) bool { return name == "" })); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(events, func(e story.Event) bool {
		// A waiver may be part of another event, as a bypass is.
		ofKind := anyOf(request.Kinds, string(e.Kind)) || len(e.Waivers) > 0 && anyOf(request.Kinds, string(story.Waived))
		return !ofKind || !anyOf(request.Verdicts, string(e.Verdict)) || !anyOf(request.Agents, e.Agent) ||
			request.Since != nil && e.At.Before(since) || request.Until != nil && !e.At.Before(until)
	}), nil
}

func eachLogged(p *project.Project, request LogRequest, visit func(story.State) error) error {
	if request.All && request.Story != "" {
		return refusal.BadUsage("--all and a story cannot be used together").WithFix("git pf log --all")
	} else if request.All {
		return p.EachStory(visit)
	}
	state, err := p.Story(request.Story)
	if refusal.HasCode(err, journal.CodeNoStory, "DETACHED_HEAD", "NO_WORK_TREE") {
		return p.EachStory(visit)
	} else if err != nil {
		return err
	}
	return visit(state)
}

func requireAmong[T ~string](flag string, given []string, valid []T) error {
	names := make([]string, len(valid))
	for i, name := range valid {
		names[i] = string(name)
	}
	for _, value := range given {
		if !anyOf(names, value) {
			return refusal.BadUsage("%.40q is no %s", value, flag).WithFix("--%s %s", flag, strings.Join(names, "|"))
		}
	}
	return nil
}

// period returns the start of what a date names, and the moment after its end.
func period(p *project.Project, flag string, written *string) (start, end time.Time, err error) {
	if written == nil {
		return start, end, nil
	}
	start, end, err = p.Repo.Period(*written)
	if errors.Is(err, gitstate.ErrBadDate) {
		err = refusal.BadUsage("%.40q is no date", *written).WithFix("--%s 2026-03-01, '2026-03-01 14:30', today, yesterday, 'last monday' or '2 weeks ago'", flag)
	}
	return start, end, err
}
