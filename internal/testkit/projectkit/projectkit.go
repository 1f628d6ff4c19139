// Package projectkit gives the tests of features a project, and stories at any point of their way.
package projectkit

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/flow"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testrun"
)

// Config is a policy under which no gate runs tests.
const Config = "test:\n  command: none\nbranching:\n  target: main\n"

// Main is testkit.Main, also apart from any agent that runs the tests.
func Main(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "PF_") || slices.Contains(append(sessions.Variables(), "CYCLIST", "PI_CLAUDE_SENTINEL", "CLAUDE_ENV_FILE"), name) {
			_ = os.Unsetenv(name) // The name is one that is set.
		}
	}
	testkit.Main(m)
}

// Kit is a repository, and what its commands have warned of.
type Kit struct {
	testkit.Repo
	Warnings []string
	t        testing.TB
}

// New makes a repository with Config and more settings committed on main.
func New(t testing.TB, more ...string) *Kit {
	t.Helper()
	k := Of(t, testkit.NewRepo(t))
	k.Commit(policy.ConfigPath, Config+strings.Join(more, ""))
	return k
}

// Of takes a repository as it is.
func Of(t testing.TB, repo testkit.Repo) *Kit { return &Kit{Repo: repo, t: t} }

// Project opens the project as one more command would.
func (k *Kit) Project() *project.Project {
	k.t.Helper()
	p, err := project.Open(k.Dir, observer{k}, "1.0.0")
	testkit.NoError(k.t, err)
	k.t.Cleanup(p.Close)
	return p
}

// Story folds a story as it is now.
func (k *Kit) Story(id string) story.State {
	k.t.Helper()
	state, err := k.Project().Story(id)
	testkit.NoError(k.t, err)
	return state
}

// Plan puts a story in the backlog.
func (k *Kit) Plan(id string, card story.Card) {
	k.t.Helper()
	_, err := plan.AddStory(k.Project(), id, card)
	testkit.NoError(k.t, err)
}

// Start begins a story on the workflow trivial: implement, review, finish.
func (k *Kit) Start(id string) story.State {
	k.t.Helper()
	started, err := flow.Start(k.t.Context(), k.Project(), flow.StartRequest{ID: id, Title: "Add notes", Request: policy.Request{Workflow: "trivial"}})
	testkit.NoError(k.t, err)
	return started.State
}

// Submit commits a file for the active story, and takes it to its review.
func (k *Kit) Submit(path string) {
	k.t.Helper()
	k.Commit(path, "one\n")
	_, err := flow.Next(k.t.Context(), k.Project(), flow.NextRequest{Assessment: new("Wrote " + path)})
	testkit.NoError(k.t, err)
}

// Approve is Submit, and then the approval.
func (k *Kit) Approve(path string) {
	k.t.Helper()
	k.Submit(path)
	_, err := flow.Review(k.t.Context(), k.Project(), flow.ReviewRequest{Verdict: story.Approved, Text: "The word at " + path + ":1 is the one asked for"})
	testkit.NoError(k.t, err)
}

type observer struct{ kit *Kit }

func (o observer) Warn(format string, args ...any) {
	o.kit.Warnings = append(o.kit.Warnings, fmt.Sprintf(format, args...))
}
func (observer) Running(string)            {}
func (observer) Progress(testrun.Progress) {}
func (observer) Stopped()                  {}
func (observer) Done(string, ...any)       {}
func (observer) Relay([]string)            {}
