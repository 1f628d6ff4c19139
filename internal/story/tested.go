package story

import "gitpf/gitstate"

// Tested is what running a change's tests, with and without it, has shown. No list in it is nil.
type Tested struct {
	// Tests are the new and edited ones.
	Tests []OwnTest `json:"tests"`
	Lines Lines     `json:"lines"`
	// Unrun are the changed lines that no test ran.
	Unrun        []Stretch     `json:"unrun"`
	Expectations []Expectation `json:"expectations"`
	KnockOuts    KnockOuts     `json:"knock_outs"`
}

// NothingTested is the proof of a change that has shown nothing yet.
func NothingTested() *Tested {
	return &Tested{Tests: []OwnTest{}, Unrun: []Stretch{}, Expectations: []Expectation{}}
}

// OwnTest is a test that a change added or edited.
type OwnTest struct {
	Name          string `json:"name"`
	Path          string `json:"path"`
	WithoutChange Ending `json:"without_change"`
}

// Ending is how a test ends on the base's code.
type Ending string

// The first two show that the test needs the change.
const (
	FailsWithout   Ending = "failed"
	UnbuiltWithout Ending = "did-not-build"
	PassesWithout  Ending = "passed"
	NotRunWithout  Ending = "not-run"
)

// Proves reports whether the test needs the change.
func (t OwnTest) Proves() bool {
	return t.WithoutChange == FailsWithout || t.WithoutChange == UnbuiltWithout
}

// Lines counts the changed lines of the code side that can run, and those that did.
type Lines struct {
	Changed int `json:"changed"`
	Run     int `json:"run"`
}

// Stretch is the lines of a file from First to Last. It is empty where Last is the smaller.
type Stretch struct {
	Path  string `json:"path"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// Expectation is an edit without which an old test fails on the new code.
type Expectation struct {
	Test string  `json:"test"`
	Old  Excerpt `json:"old"`
	New  Excerpt `json:"new"`
}

// Excerpt is some lines of a blob. A ledger publishes no code, so Text is read from git when it is shown.
type Excerpt struct {
	Stretch
	Blob gitstate.OID `json:"blob,omitempty"`
	Text []string     `json:"text,omitempty"`
}

// KnockOuts counts the changed functions that tests entered, by whether a wrong answer was noticed.
type KnockOuts struct {
	Noticed   int `json:"noticed"`
	Unnoticed int `json:"unnoticed"`
	Untried   int `json:"untried"`
}

// forLedger cuts the lists to a size that an event can hold, and leaves the source out.
func (t *Tested) forLedger(longest int) *Tested {
	if t == nil {
		return nil
	}
	short := *t
	short.Tests, short.Unrun = t.Tests[:min(len(t.Tests), longest)], t.Unrun[:min(len(t.Unrun), longest)]
	short.Expectations = []Expectation{}
	for _, edit := range t.Expectations[:min(len(t.Expectations), longest)] {
		edit.Old.Text, edit.New.Text = nil, nil
		short.Expectations = append(short.Expectations, edit)
	}
	return &short
}
