package testkit

import (
	"reflect"
	"testing"

	"gitpf/internal/refusal"
)

// Equal reports a value that is not the wanted one, and lets the test go on.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// Refused ends a test unless err is a refusal with the code.
func Refused(t testing.TB, err error, code string) refusal.Error {
	t.Helper()
	refused := refusal.From(err)
	if refused == nil || refused.Code != code {
		t.Fatalf("got %#v, want the refusal %s", err, code)
	}
	return *refused
}
