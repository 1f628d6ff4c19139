package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// T is what a test and a scenario have in common.
type T interface {
	Skip(...any)
	Fatal(...any)
}

// Slow leaves a test out of go test -short.
func Slow(t T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Needs marks a test that runs other programs, which makes it slow.
func Needs(t T, programs ...string) {
	Slow(t)
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Missing(t, program)
		}
	}
}

// Missing skips a test for want of something that is not installed. In CI it fails.
func Missing(t T, what string) {
	if os.Getenv("CI") == "true" {
		t.Fatal("CI must install " + what)
	}
	t.Skip(what + " is not installed")
}
