package review

import "sync"

// Survey is the work of a rule that takes notes on each changed file, and judges them together.
// Note is bound as a Check's Scan is. J is what the check hands to its rules at the end.
type Survey[J, N any] struct {
	Note  func(*File) []N
	Judge func(J, []N)
}

// Surveyor is a Survey, whatever its notes are.
type Surveyor[J any] interface{ Begin() Sitting[J] }

// Sitting is a Survey of one change.
type Sitting[J any] struct {
	Scan     func(*File)
	Conclude func(J)
}

// Begin starts with no notes.
func (s *Survey[J, N]) Begin() Sitting[J] {
	var mu sync.Mutex
	var notes []N
	scan := func(file *File) {
		taken := s.Note(file)
		mu.Lock()
		defer mu.Unlock()
		notes = append(notes, taken...)
	}
	return Sitting[J]{scan, func(judge J) { s.Judge(judge, notes) }}
}
