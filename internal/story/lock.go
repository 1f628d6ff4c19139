package story

import (
	"cmp"
	"slices"
	"strings"
)

// Lock holds the story's own tests as they were when red was passed, or last amended.
type Lock struct {
	Tests []LockedTest `json:"tests,omitempty"`
	// Released names the tests that an amendment changed or removed.
	Released []LockedTest `json:"released,omitempty"`
	// Lifted means that the tests may change until a gate next sees them pass.
	Lifted bool `json:"lifted,omitempty"`
	// On is set where the lock comes from an abandoned story, and is the content on which that one took it.
	On *Content `json:"on,omitempty"`
}

// LockedTest is a test, by a digest of its tokens.
type LockedTest struct {
	File string `json:"file"`
	// Path is outermost first, and ends with the test's own name.
	Path        []string `json:"path"`
	Fingerprint string   `json:"fingerprint"`
}

// Name is the test's name for people.
func (t LockedTest) Name() string { return strings.Join(t.Path, "/") }

// relock applies an event that locks tests anew.
func (s *State) relock(event Event, afresh bool) {
	// Until format 3, each red began anew.
	if afresh && event.Format < 3 {
		s.Lock = Lock{}
	}
	if event.Lock != nil {
		released := slices.Concat(s.Lock.Released, event.Lock.Released)
		s.Lock, s.LockedOn = *event.Lock, cmp.Or(event.Lock.On, event.Content)
		s.Lock.Released = released
	}
}
