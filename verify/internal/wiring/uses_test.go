package wiring

import (
	"io/fs"
	"slices"
	"testing"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

// searchedFiles is a source that notes what it was asked to search for.
type searchedFiles struct {
	files map[string]string
	asked []string
}

func (s *searchedFiles) Read(_ review.Side, name string) ([]byte, error) {
	if text, found := s.files[name]; found {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (*searchedFiles) Paths(review.Side) ([]string, error) { return nil, nil }

func (s *searchedFiles) Search(_ review.Side, texts []string) (names []string, _ error) {
	s.asked = append(s.asked, texts...)
	for name, text := range s.files {
		if terms.HoldsAny(text, texts...) {
			names = append(names, name)
		}
	}
	return names, nil
}

func TestRepositoryIsSearchedOnlyForWhatTheChangeDoesNotUse(t *testing.T) {
	source := &searchedFiles{files: map[string]string{
		"new.go":     "func near() {}\nfunc far() {}\nfunc lonely() {}\n",
		"changed.go": "near()\n// lonely()\n",
		"other.go":   "far()\n",
	}}
	functions := []candidate{{path: "new.go", name: "near"}, {path: "new.go", name: "far"}, {path: "new.go", name: "lonely"}}
	unused := unusedFunctions(review.NewRepository(source), functions, []string{"new.go", "changed.go"})
	if want := []string{"far", "lonely"}; !slices.Equal(source.asked, want) {
		t.Errorf("searched for %q, want %q", source.asked, want)
	}
	if len(unused) != 1 || unused[0].name != "lonely" {
		t.Errorf("found %v, want only lonely", unused)
	}
}
