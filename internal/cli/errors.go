package cli

import (
	"errors"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
	"gitpf/internal/ui"
)

// reported is the exit status of a command that has already printed why it failed.
type reported refusal.Kind

func (reported) Error() string { return "failed" }

// plainFetch is the advice where nothing is known of the clone.
const plainFetch = "git fetch"

type errorJSON struct {
	Error *refusal.Error `json:"error"`
}

func (s *session) fail(err error) int {
	if status, ok := errors.AsType[reported](err); ok {
		return int(status)
	}
	refused := explain(err)
	if refused.Fix == plainFetch && s.project != nil {
		refused.Fix = inspect.FetchCommand(s.project.Repo)
	}
	if !s.json || ui.JSON(s.Printer, errorJSON{refused}) != nil {
		s.Refusal(refused)
	}
	return int(refused.Kind)
}

// explain gives any error a code and a remedy.
func explain(err error) *refusal.Error {
	if refused := refusal.From(err); refused != nil {
		return refused
	}
	if _, locked := errors.AsType[*gitstate.LockedError](err); locked {
		return refusal.CannotCheck("GIT_LOCKED", "%v", err).WithFix("git pf doctor --fix")
	}
	for _, known := range []struct {
		cause     error
		code, fix string
	}{
		{gitstate.ErrNoGit, "NO_GIT", "install git"},
		{gitstate.ErrGitTooOld, "GIT_TOO_OLD", "upgrade git"},
		{gitstate.ErrNoRepository, "NO_REPOSITORY", "go to one, or git init"},
		{gitstate.ErrNoIdentity, "NO_IDENTITY", `git config user.name "NAME" && git config user.email EMAIL`},
		{gitstate.ErrBusy, "BUSY", "try again when it has ended"},
		{gitstate.ErrRefBroken, "REF_DAMAGED", "git pf doctor --fix"},
		{gitstate.ErrRefMoved, "REF_MOVED", "try again"},
		{gitstate.ErrTooLarge, "TOO_LARGE", "make it smaller"},
		{text.ErrTooLarge, "TOO_LARGE", "make it smaller"},
		{gitstate.ErrNotFound, "MISSING_OBJECTS", plainFetch},
	} {
		if errors.Is(err, known.cause) {
			return refusal.CannotCheck(known.code, "%v", err).WithFix("%s", known.fix)
		}
	}
	return refusal.CannotCheck("ERROR", "%v", err).WithFix("git pf doctor")
}
