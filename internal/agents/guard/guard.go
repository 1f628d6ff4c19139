// Package guard objects to the tool calls with which an agent would cut a corner. It runs no git.
package guard

import (
	"cmp"
	"fmt"

	"gitpf/internal/shell"
	"gitpf/internal/story"
	"gitpf/internal/tool"
)

// Setting is what the guards know of a project.
type Setting struct {
	Root, GitDir, CommonDir string
	// Protected replaces the default paths unless it is nil. Also adds paths, and Except exempts some.
	Protected, Also, Except []string
	// Lock returns the active story's gate.LockInForce. It may be slow.
	Lock func() (story.Lock, error)
	// LockIn is Lock for the work tree at another root.
	LockIn func(root string) (story.Lock, error)
	// IsBlocked takes "" for the active story.
	IsBlocked func(story string) bool
}

// Objection is a denial, or with AskPerson a question. Reason says what to do instead.
type Objection struct {
	Reason    string
	AskPerson bool
}

func deny(format string, args ...any) *Objection {
	return &Objection{Reason: fmt.Sprintf(format, args...)}
}

// Check returns nil when it has no opinion. A denial outranks a question.
func Check(setting Setting, call tool.Call) *Objection {
	switch {
	case call.Tool == tool.Write:
		return setting.checkEdits(call.Dir, call.Edits)
	case call.Command != "":
		// A plain command line reads alike in PowerShell.
		script := shell.Read(call.Command, call.Dir)
		if objection := setting.checkEdits(call.Dir, script.Edits(call)); objection != nil {
			return objection
		}
		return setting.checkCommands(script.Commands, mentionsLedger(call.Command))
	}
	return nil
}

func (s Setting) checkEdits(dir string, edits []tool.Edit) *Objection {
	if len(edits) == 0 {
		return nil
	}
	p := openProject(s)
	changes := make([]change, len(edits))
	for i, edit := range edits {
		changes[i] = p.locate(dir, edit)
		if objection := p.protects(changes[i]); objection != nil {
			return objection
		}
	}
	if objection := cmp.Or(s.breaksLock(changes), p.breaksOtherLock(changes)); objection != nil {
		return objection
	}
	return breaksShape(changes)
}

func (s Setting) checkCommands(commands []shell.Command, ledgerMentioned bool) (question *Objection) {
	exported := environment{}
	for _, command := range commands {
		exported.takeExports(command)
		if pf, isPf := readPf(command); isPf {
			objection := cmp.Or(posesAsAnother(exported.with(command.Env)), s.forPerson(pf))
			if objection != nil && !objection.AskPerson {
				return objection
			}
			if question == nil {
				question = objection
			}
		}
		git, isGit := command.Git()
		if !isGit {
			continue
		}
		env := exported.with(command.Env)
		if objection := skipsHooks(git, env); objection != nil {
			return objection
		}
		if writesLedger(git, env, ledgerMentioned) {
			return deny("Only git pf writes refs/pf, refs/worktree/pf and refs/notes/pf. " +
				"Share them with `git pf sync`, go back with `git pf reopen`, or mend them with `git pf doctor --fix`.")
		}
	}
	return question
}
