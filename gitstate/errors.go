package gitstate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Failures that callers can tell apart with errors.Is.
var (
	ErrNoGit        = errors.New("git is not on PATH")
	ErrGitTooOld    = errors.New("git is too old")
	ErrNoRepository = errors.New("this is not a git repository")
	ErrNoIdentity   = errors.New("git has no identity to commit with")
	ErrNotFound     = errors.New("not found")
	ErrTooLarge     = errors.New("too large")
	ErrRefMoved     = errors.New("the ref was moved by another process")
	ErrRefBroken    = errors.New("a ref is damaged")
	ErrBusy         = errors.New("another git pf holds the lock")
	ErrDamaged      = errors.New("the ledger is damaged")
)

// LockedError reports a lock file of git's that is in the way.
type LockedError struct {
	Path string
}

func (e *LockedError) Error() string { return "git's lock file " + e.Path + " is in the way" }

// CommandError reports a git process that failed.
type CommandError struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *CommandError) Error() string {
	return fmt.Sprintf("git %s: %s", e.Command, strings.Join(strings.Fields(e.Stderr), " "))
}

// classify names the failures that have a remedy of their own.
func classify(failure *CommandError) error {
	says := func(phrase string) bool { return strings.Contains(failure.Stderr, phrase) }
	if _, rest, found := strings.Cut(failure.Stderr, "Unable to create '"); found {
		if path, _, held := strings.Cut(rest, "': File exists"); held {
			return &LockedError{Path: path}
		}
	}
	switch {
	case says("not a git repository"):
		return ErrNoRepository
	case says("Please tell me who you are"), says("empty ident name"), says("auto-detection is disabled"):
		return ErrNoIdentity
	case says("reference broken"):
		return fmt.Errorf("%w: %w", ErrRefBroken, failure)
	case says("cannot lock ref") && (says("but expected") || says("reference already exists") || says("unable to resolve reference")):
		return fmt.Errorf("%w: %w", ErrRefMoved, failure)
	}
	return failure
}

// answeredNo reports exit status 1, which plumbing gives for "no" rather than for an error.
func answeredNo(err error) bool {
	failure, ok := errors.AsType[*CommandError](err)
	return ok && failure.ExitCode == 1
}

// Refused reports whether err is git, or one of the user's hooks, saying no.
func Refused(err error) bool {
	_, ok := errors.AsType[*CommandError](err)
	return ok
}

// NoRoom reports whether a write failed since the disk, a quota or the size limit for files is used up.
func NoRoom(err error) bool {
	if err == nil {
		return false
	}
	// Git says so in words alone, and the system's errors have the same ones.
	said := strings.ToLower(err.Error())
	return slices.ContainsFunc([]string{"no space left", "out of diskspace", "quota exceeded", "file too large", "file size limit", "couldn't write"},
		func(phrase string) bool { return strings.Contains(said, phrase) })
}
