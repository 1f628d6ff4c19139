package story

import (
	"encoding/json"
	"strings"
	"testing"

	"gitpf/verify"
)

func TestANameThatWasMaskedStaysMasked(t *testing.T) {
	const name, sibling, short = "signs in with made-up-4711", "signs in with a passkey", "signs in with SSO"
	red := Event{Evidence: &Evidence{Tests: &Tests{Failing: []Test{{Name: "signs in with [masked]"}, {Name: sibling}}}}}
	found := []verify.Finding{{Message: name + " is flaky"}}
	green := Event{Evidence: &Evidence{
		Tests: &Tests{Failing: []Test{{Name: name}}, Flaky: []string{name}, Known: []string{name}, Quarantined: []string{name}},
		Report: &Report{
			Report: verify.Report{Findings: found, Gaps: found}, Waived: found,
			Proof: &Tested{Tests: []OwnTest{{Name: name}, {Name: sibling}, {Name: short}}, Expectations: []Expectation{{Test: name}}},
		},
	}}
	stored, err := json.Marshal(State{Events: []Event{red}}.keepMasks(green))
	if err != nil {
		t.Fatal(err)
	}
	if text := string(stored); strings.Contains(text, "made-up") || !strings.Contains(text, sibling) || !strings.Contains(text, short) {
		t.Errorf("only the secret should be gone from %s", text)
	}
	if green.Evidence.Report.Proof.Tests[0].Name != name {
		t.Error("the caller's evidence was changed")
	}
}
