// Package refusal holds the one error type that reaches users: a cause, the
// command that mends it, and the exit status.
package refusal

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// Kind says why a command stopped. Its value is the process's exit status.
type Kind int

// The ways a command can stop short.
const (
	Refused   Kind = 1
	Usage     Kind = 2
	Unchecked Kind = 3
)

// Error is a refusal. Message and Fix are one line each.
type Error struct {
	Kind Kind `json:"-"`
	// Code names the cause for a program.
	Code string `json:"code"`
	// Message names it for a person.
	Message string `json:"message"`
	// Fix is what mends it, as a command where there is one.
	Fix string `json:"fix"`
	// Details are the evidence, such as a failing test's output.
	Details []string `json:"details,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// New refuses a request that was understood and checked.
func New(code, format string, args ...any) *Error {
	return &Error{Kind: Refused, Code: code, Message: fmt.Sprintf(format, args...)}
}

// BadUsage refuses a command line.
func BadUsage(format string, args ...any) *Error {
	return &Error{Kind: Usage, Code: "USAGE", Message: fmt.Sprintf(format, args...)}
}

// CannotCheck reports that no answer could be had, which is neither a pass nor a failure.
func CannotCheck(code, format string, args ...any) *Error {
	return &Error{Kind: Unchecked, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Internal reports a panic.
func Internal(failure any) *Error {
	if os.Getenv("GIT_PF_DEBUG") != "" {
		debug.PrintStack()
	}
	return CannotCheck("INTERNAL", "internal error: %v", failure).WithFix("report it, with the output of a run under GIT_PF_DEBUG=1")
}

// Guarded makes a job's panic its error. On a goroutine of its own it would get past every caller's recover.
func Guarded(job func() error) func() error {
	return func() (err error) {
		defer func() {
			if failure := recover(); failure != nil {
				err = Internal(failure)
			}
		}()
		return job()
	}
}

// WithFix names what mends the cause, as a command where there is one.
func (e *Error) WithFix(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

// WithDetails adds lines of evidence.
func (e *Error) WithDetails(lines ...string) *Error {
	e.Details = append(e.Details, lines...)
	return e
}

// From returns the refusal that err is or wraps, or nil.
func From(err error) *Error {
	refused, _ := errors.AsType[*Error](err)
	return refused
}

// HasCode reports whether err is a refusal with one of the given codes.
func HasCode(err error, codes ...string) bool {
	refused := From(err)
	return refused != nil && slices.Contains(codes, refused.Code)
}

// ShellWord quotes text, where it needs it, for a command that is to be pasted.
func ShellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n\"'`$&|;<>()[]{}*?!#~\\") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
