package completion_test

import (
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/completion"
	"gitpf/internal/manual"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func program() *manual.Page {
	page := func(name string, flags ...manual.Flag) *manual.Page {
		return &manual.Page{Name: "git pf " + name, Usage: []string{"git pf " + name}, Flags: flags}
	}
	task := page("task")
	task.Commands = []*manual.Page{page("task add"), page("task done")}
	return &manual.Page{Name: "git pf", Usage: []string{"git pf COMMAND"}, Commands: []*manual.Page{
		page("start", manual.Flag{Names: []string{"--kind"}, Value: "KIND", Summary: "the KIND: once, session or always"}), page("finish"), page("commit"), task,
	}}
}

func offered(line string, open completion.Opener) string {
	answer := completion.Complete(program(), strings.Split(line, " "), open)
	var words []string
	for _, offer := range answer.Offers {
		words = append(words, offer.Word)
	}
	if answer.Files {
		words = append(words, "FILES")
	}
	return strings.Join(words, " ")
}

func TestOffersOutsideAProject(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"": "start finish commit task", "task ": "add done", "start -": "--kind --json -h", "start ": "",
		"start --kind ": "once session always", "start --kind=o": "once session always", "--kind ": "once session always",
		"commit a ": "FILES", "commit -- -": "FILES",
	} {
		testkit.Equal(t, line, offered(line, func() (*project.Project, error) { return nil, gitstate.ErrNoRepository }), want)
	}
}

func TestOnlyStoriesThatTheCommandTakesAreOffered(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Plan("later", story.Card{Title: "Later"})
	k.Start("now")
	for line, want := range map[string]string{"start ": "later", "start --kind once ": "later", "finish ": "now", "finish now ": ""} {
		testkit.Equal(t, line, offered(line, func() (*project.Project, error) { return k.Project(), nil }), want)
	}
}
