package check

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/story"
	"gitpf/verify"
)

// Unrefuted drops the findings which say that the code cannot fail a test, where the proof saw it
// build and fail without the change. proof may be nil.
func Unrefuted(found verify.Report, proof *story.Tested) verify.Report {
	if proof == nil {
		return found
	}
	return found.With(slices.DeleteFunc(slices.Clone(found.Findings), func(f verify.Finding) bool {
		name := verify.DoubtedTest(f)
		namesakes := slices.DeleteFunc(slices.Clone(proof.Tests), func(test story.OwnTest) bool { return name == "" || !isNamed(test, f.Path, name) })
		return len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(test story.OwnTest) bool { return test.WithoutChange != story.FailsWithout })
	}))
}

// isNamed allows for the groups before a runner's name, and for a runner that names a folder or no place.
func isNamed(test story.OwnTest, file, name string) bool {
	return (test.Path == "" || test.Path == file || test.Path == path.Dir(file)) && strings.HasSuffix("/"+test.Name, "/"+name)
}

// LastProof is the newest proof in a story's ledger, or nil.
func LastProof(state story.State) *story.Tested {
	for _, event := range slices.Backward(state.Events) {
		if event.Evidence != nil && event.Evidence.Report != nil && event.Evidence.Report.Proof != nil {
			return event.Evidence.Report.Proof
		}
	}
	return nil
}
