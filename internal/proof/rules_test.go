package proof

import (
	"slices"
	"testing"

	"gitpf/internal/policy"
)

func TestThePolicyKnowsEveryRule(t *testing.T) {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	if known := policy.ProofRules(); !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(known))) {
		t.Errorf("the proof has %v, and the policy %v", ids, known)
	}
}
