package testrun

import (
	"cmp"
	"fmt"
)

// tapStream is one program's top-level tests. Several programs may print one after another.
type tapStream struct {
	versioned, hasPlan bool
	planned, counted   int
	closed             bool // by a plan that came after its tests
	numbers            map[int]bool
	highest            int
	misnumbered        string
}

// isOver reports whether a test with this number must be the next program's.
func (s *tapStream) isOver(number int) bool {
	return s.closed || s.hasPlan && s.counted == s.planned && number == 1
}

func (s *tapStream) number(number int) {
	if s.numbers == nil {
		s.numbers = map[int]bool{}
	}
	if s.numbers[number] || number == 0 {
		s.misnumbered = cmp.Or(s.misnumbered, fmt.Sprintf("the TAP output has a test numbered %d out of turn", number))
	}
	s.numbers[number], s.highest = true, max(s.highest, number)
}

// fault says how the stream departs from its plan, and is empty if it does not.
func (s *tapStream) fault() string {
	switch {
	case !s.hasPlan:
		return "the TAP output ends early, with no plan"
	case s.counted != s.planned:
		return offPlan("the TAP output", s.counted, s.planned)
	case s.highest > s.planned:
		return fmt.Sprintf("the TAP output has a test %d, outside its plan of %d", s.highest, s.planned)
	}
	return s.misnumbered
}

func offPlan(what string, counted, planned int) string {
	if counted < planned {
		return fmt.Sprintf("%s ends early, after %d of %d planned tests", what, counted, planned)
	}
	return fmt.Sprintf("%s has %d tests, and planned %d", what, counted, planned)
}
