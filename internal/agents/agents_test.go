package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"gitpf/internal/agents"
	"gitpf/internal/agents/host"
	"gitpf/internal/project"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func answer(t *testing.T, k *projectkit.Kit, event host.Event) host.Reply {
	t.Helper()
	program, _ := host.Named("claude")
	event.Dir, event.Session = k.Dir, "s"
	reply, err := agents.Answer(t.Context(), program, event, func(string) (*project.Project, error) { return k.Project(), nil })
	testkit.NoError(t, err)
	return reply
}

func afterTool() host.Event { return host.Event{Moment: host.AfterTool, Name: "PostToolUse"} }

func TestABellReachesTheMainAgentOnce(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	for i, text := range []string{"first", "second"} {
		waiting, err := agents.Ring(k.Open(), text)
		testkit.NoError(t, err)
		testkit.Equal(t, "waiting", waiting, i+1)
	}
	ofSubagent := afterTool()
	ofSubagent.Agent = "sub"
	testkit.Equal(t, "a subagent", answer(t, k, ofSubagent).Context, "")
	testkit.Equal(t, "the main agent", answer(t, k, afterTool()).Context, "Message from the user (git pf bell): first\n\nMessage from the user (git pf bell): second")
	testkit.Equal(t, "again", answer(t, k, afterTool()).Context, "")
}

func TestAContextWarningIsRepeatedOnlyInSteps(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t, "context:\n  warn: 60\n  critical: 85\n")
	for _, c := range []struct {
		percent int
		want    string
	}{{59, ""}, {60, "Warning"}, {64, ""}, {65, "Warning"}, {84, "Warning"}, {85, "CRITICAL"}} {
		event := afterTool()
		event.Tokens, event.Window = c.percent, 100
		level, _, _ := strings.Cut(strings.TrimPrefix(answer(t, k, event).Notice, "git pf: "), ":")
		testkit.Equal(t, fmt.Sprint(c.percent, "%"), level, c.want)
	}
}

func TestAnUnearnedClaimIsSentBackABoundedNumberOfTimes(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t, "workflow:\n  max_returns: 2\n")
	k.Start("1")
	testkit.Equal(t, "no claim", answer(t, k, host.Event{Moment: host.Stop, LastMessage: "Which file should I change?"}).Decision == host.Deny, false)
	for i, want := range []bool{true, true, false} {
		reply := answer(t, k, host.Event{Moment: host.Stop, LastMessage: "The story is done. All tests pass.", SentBack: i > 0})
		testkit.Equal(t, fmt.Sprint("claim ", i+1), reply.Decision == host.Deny, want)
	}
}
