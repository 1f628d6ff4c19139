package verify

import "gitpf/verify/internal/tamper"

// DoubtedTest names the test of which a finding says that no code can fail it, or returns "".
// A run in which that test builds and fails refutes the finding.
func DoubtedTest(f Finding) string { return tamper.Doubts(f.Rule, f.Message) }
