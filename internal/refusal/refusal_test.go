package refusal_test

import (
	"errors"
	"fmt"
	"testing"

	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

func TestEachKindHasItsExitStatus(t *testing.T) {
	t.Parallel()
	for status, refused := range map[int]*refusal.Error{
		1: refusal.New("A", "no %s", "way"), 2: refusal.BadUsage("no %s", "way"), 3: refusal.CannotCheck("B", "no %s", "way"),
	} {
		testkit.Equal(t, "status", int(refused.Kind), status)
		testkit.Equal(t, "message", refused.Error(), "no way")
	}
	testkit.Equal(t, "a panic", refusal.Internal("boom").Kind, refusal.Unchecked)
}

func TestARefusalIsFoundThroughWrapping(t *testing.T) {
	t.Parallel()
	cause := refusal.New("A", "no").WithFix("try %d", 2).WithDetails("x").WithDetails("y")
	err := errors.Join(errors.New("other"), fmt.Errorf("while saving: %w", cause))
	testkit.Equal(t, "found", refusal.From(err), &refusal.Error{Kind: refusal.Refused, Code: "A", Message: "no", Fix: "try 2", Details: []string{"x", "y"}})
	testkit.Equal(t, "one of the codes", refusal.HasCode(err, "B", "A"), true)
	testkit.Equal(t, "another code", refusal.HasCode(err, "B"), false)
	testkit.Equal(t, "a plain error", refusal.HasCode(errors.New("A"), "A"), false)
}

func TestShellWord(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"feat/5-2_x.y": "feat/5-2_x.y", "a b": "'a b'", "$HOME": "'$HOME'", "a;b": "'a;b'", "~x": "'~x'", "*": "'*'", "it's": `'it'\''s'`,
	} {
		testkit.Equal(t, text, refusal.ShellWord(text), want)
	}
}
