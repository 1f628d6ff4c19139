// Package launch starts the agent program that the user already has.
package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/process"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
)

// The codes of an agent that did not get to the end of its turn.
const (
	CodeMissing     = "NO_AGENT"
	CodeTimeout     = "AGENT_TIMEOUT"
	codeCrashed     = "AGENT_FAILED"
	CodeInterrupted = "INTERRUPTED"
)

// Job is one turn of one agent.
type Job struct {
	sessions.Shift
	Brief string
	Needs Needs
	// Model is empty or "inherit" for the host's own choice.
	Model   string
	Timeout time.Duration
	Env     []string
	// Transcript is the session file that pi is to go on with.
	Transcript string
	// Interactive gives the agent the terminal.
	Interactive bool
	// Tick is called often while it runs.
	Tick func()
}

// Exit is how a turn ended.
type Exit struct {
	// Status is -1 after a signal.
	Status int
	// Said is the end of the agent's stdout. Log names the file that has both its streams.
	Said, Log string
}

// NewSession makes an id in the form of a UUID, which some hosts insist on.
func NewSession() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// Run gives the agent one turn in the repository's work tree. A status other than zero
// is no error, since it may only be that of the agent's last command.
func (p Program) Run(ctx context.Context, repo *gitstate.Repo, job Job) (Exit, error) {
	allowed, err := p.permit(repo, job)
	if err != nil {
		return Exit{}, err
	}
	job.Brief = allowed.told(job.Brief)
	stem := repo.LocalPath("runs", job.Story, time.Now().UTC().Format("20060102-150405")+"-"+job.Agent+"-"+job.Session[:8])
	exit, briefPath := Exit{Log: stem + ".log"}, stem+".md"
	if err := gitstate.WriteLocal(briefPath, []byte(job.Brief)); err != nil {
		return exit, err
	}
	brief, err := os.Open(briefPath)
	if err != nil {
		return exit, err
	}
	defer brief.Close()
	log, err := os.OpenFile(exit.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return exit, err
	}
	defer log.Close()

	var said process.Tail
	command := process.Command{
		Args: p.args(job, allowed.args...), Dir: repo.Root, Timeout: job.Timeout, Tick: job.Tick, Tethered: true,
		Env:   slices.Concat(inherited(), allowed.env, job.Env, job.Shift.Env(), []string{p.env(), "PF_MODEL=" + job.Model, "PF_BRIEF=" + briefPath, "PF_TRANSCRIPT=" + job.Transcript}),
		Stdin: brief, Stdout: io.MultiWriter(log, &said), Stderr: log,
	}
	if p.mode(job).briefAsArgument {
		command.Stdin = nil
	}
	if job.Interactive {
		command.Stdin, command.Stdout, command.Stderr, command.Foreground, command.Timeout = os.Stdin, os.Stdout, os.Stderr, true, 0
	}
	exit.Status, err = command.Run(ctx)
	exit.Said = strings.TrimSpace(strings.ToValidUTF8(string(said), ""))
	if err != nil || exit.Status != 0 {
		EndStrays(job.Session)
	}
	return exit, p.explain(job, exit, err)
}

// EndStrays ends what a session's agent started outside its process group.
func EndStrays(session string) { process.KillMarked(sessions.Variable + "=" + session) }

// inherited leaves out what would make a fresh agent pass for the session that started it.
func inherited() []string {
	return slices.DeleteFunc(gitstate.DetachedEnv(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "CLAUDECODE" || slices.Contains(sessions.Variables(), name)
	})
}

func (p Program) explain(job Job, exit Exit, err error) error {
	const notExecutable, notFound = 126, 127
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return p.missing()
	case errors.Is(err, process.ErrTimeout):
		return exit.withLog(refusal.CannotCheck(CodeTimeout, "%s did not end within %s, and was stopped", job.Agent, job.Timeout).
			WithFix("git pf run %s --timeout %s goes on with what it left", job.Story, 2*job.Timeout))
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return refusal.CannotCheck(CodeInterrupted, "interrupted, and %s was stopped", job.Agent).WithFix("run the command again")
	case err == nil && p.Host == "" && (exit.Status == notFound || exit.Status == notExecutable):
		return exit.withLog(refusal.CannotCheck(CodeMissing, "the agent command, or one that it calls, was not found or cannot be run: %s", p).
			WithFix("install it, or pass another --agent COMMAND"))
	}
	return err
}

// Crash describes a turn that ended with a status other than zero.
func (e Exit) Crash(job Job) *refusal.Error {
	how := fmt.Sprintf("exited %d", e.Status)
	if e.Status < 0 {
		how = "was ended by a signal"
	}
	return e.withLog(refusal.CannotCheck(codeCrashed, "%s %s", job.Agent, how).WithFix("mend what it reports, then git pf run %s", job.Story))
}

func (e Exit) withLog(refused *refusal.Error) *refusal.Error {
	var end process.Tail
	if log, err := os.Open(e.Log); err == nil {
		defer log.Close()
		_, _ = io.Copy(&end, log) // The excerpt is a courtesy.
	}
	return refused.WithDetails(lastLines(end)...).WithDetails("its output: " + e.Log)
}

func lastLines(output process.Tail) []string {
	const shown = 10
	lines := strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
	return lines[max(0, len(lines)-shown):]
}
