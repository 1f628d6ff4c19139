package ui

import (
	"slices"

	"gitpf/internal/story"
)

// proof leads the preflight, where a run has shown something of this change.
func (s preflight) proof() {
	if s.Report == nil || s.Report.Proof == nil {
		return
	}
	var run *story.Tests
	if last, found := s.State.LastReport(); found {
		run = last.Evidence.Tests
	}
	tested := s.Report.Proof
	claims := Claims(run, tested, s.fit(len(expectationClaims(tested.Expectations)), s.items))
	// The evidence below has the count of passes too.
	if s.items == 1 {
		claims, s.cut = slices.DeleteFunc(claims, func(claim Claim) bool { return claim.minor }), true
	}
	if len(claims) == 0 {
		return
	}
	s.heading("Proof")
	for _, claim := range claims {
		if len(claim.Names) == 0 {
			s.text(claim.Symbol, "%s", claim.Text)
		}
		s.names(claim.Symbol, claim.Text, claim.Names)
		for _, line := range slices.Concat(s.side("-", claim.Old), s.side("+", claim.New)) {
			s.text("", "    %s", line)
		}
	}
}

// side cuts each side of an expectation by itself, so that the old lines cannot crowd out the new.
func (s preflight) side(sign string, lines []string) []string {
	lines = signed(sign, lines)
	if room := max(1, s.codeLines/6); len(lines) > room && !s.whole {
		lines, s.cut = lines[:room], true
		lines[room-1] += " …"
	}
	return lines
}
