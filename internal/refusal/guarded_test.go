package refusal

import (
	"errors"
	"io"
	"testing"
)

func TestGuarded(t *testing.T) {
	if err := Guarded(func() error { panic("broken") })(); !HasCode(err, "INTERNAL") || err.Error() != "internal error: broken" {
		t.Errorf("a panic gave %v", err)
	}
	if err := Guarded(func() error { return io.EOF })(); !errors.Is(err, io.EOF) {
		t.Errorf("an error gave %v", err)
	}
}
