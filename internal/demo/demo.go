// Package demo plays one story in a temporary repository, with real git and real tests.
package demo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

// Runner runs a git pf command line in a folder, and returns its exit status.
type Runner func(dir string, args []string) int

type stage struct {
	printer *ui.Printer
	run     Runner
	repo    *gitstate.Repo
	err     error
}

// Play shows the demo. It fails if any step ends otherwise than the script says.
func Play(printer *ui.Printer, run Runner) error {
	dir, err := os.MkdirTemp("", "git-pf-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := isolate(filepath.Join(dir, "cache")); err != nil {
		return err
	}
	work := filepath.Join(dir, "uploads")
	if err := os.Mkdir(work, 0o777); err != nil {
		return err
	}
	repo, err := gitstate.Init(work, "main")
	if err != nil {
		return err
	}
	defer repo.Close()

	s := &stage{printer: printer, run: run, repo: repo}
	s.play()
	if s.err != nil {
		return s.err
	}
	return s.showLog()
}

// isolate keeps the user's repository, settings, identity and agent session out of this process's gits.
func isolate(cache string) error {
	var errs []error
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" || slices.Contains(sessions.Variables(), name) {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	for _, setting := range [][2]string{
		{"GIT_CONFIG_GLOBAL", os.DevNull}, {"GIT_CONFIG_NOSYSTEM", "1"}, {"XDG_CACHE_HOME", cache},
		{"GIT_AUTHOR_NAME", "agent"}, {"GIT_AUTHOR_EMAIL", "agent@example.com"},
		{"GIT_COMMITTER_NAME", "agent"}, {"GIT_COMMITTER_EMAIL", "agent@example.com"},
	} {
		errs = append(errs, os.Setenv(setting[0], setting[1]))
	}
	return errors.Join(errs...)
}

func (s *stage) say(text string) {
	if s.err == nil {
		s.printer.Line("")
		s.printer.Heading("# " + text)
	}
}

// commit saves a file and commits it, as an agent would between gates.
func (s *stage) commit(subject, name, content string) {
	if s.err != nil {
		return
	}
	if s.err = os.WriteFile(filepath.Join(s.repo.Root, name), []byte(content), 0o666); s.err == nil {
		_, _, s.err = s.repo.CommitWork(gitstate.WorkCommit{Message: subject + "\n", Paths: []string{name}})
	}
}

func (s *stage) passes(args ...string) { s.expect(0, args) }

func (s *stage) isRefused(args ...string) { s.expect(int(refusal.Refused), args) }

func (s *stage) expect(want int, args []string) {
	if s.err != nil {
		return
	}
	shown := "git pf"
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		shown += " " + arg
	}
	s.printer.Line("$ %s", shown)
	if got := s.run(s.repo.Root, args); got != want {
		s.err = refusal.CannotCheck("DEMO_FAILED", "%s exited %d, not %d", shown, got, want).WithFix("mend what it reports, then git pf demo")
	}
}

func (s *stage) showLog() error {
	main, err := s.repo.Resolve(gitstate.BranchRef("main"))
	if err != nil {
		return err
	}
	history, err := s.repo.Commits(main)
	if err != nil {
		return err
	}
	s.say("Plain git tells the story. git log --grep='^Pf-Verdict:' finds the commits with a verdict.")
	s.printer.Line("$ git log --reverse")
	var rows []ui.Row
	for _, commit := range history {
		row := ui.Row{Cells: []string{commit.ID.Short(), commit.Subject()}}
		if verdict := commits.ParseTrailers(commit.Message).Get(story.VerdictKey); verdict != "" {
			row.Cells = append(row.Cells, story.VerdictKey+": "+verdict)
		}
		rows = append(rows, row)
	}
	s.printer.Table(rows)
	return nil
}
