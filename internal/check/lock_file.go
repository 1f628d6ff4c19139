package check

import (
	"gitpf/internal/story"
	"gitpf/verify"
)

// LockInForce returns a story's lock, or an empty one while its tests may change.
func LockInForce(state story.State) story.Lock {
	if !(Subject{Story: state}).lockHolds() {
		return story.Lock{}
	}
	return state.Lock
}

// CompareLock divides locked tests into those that a file's text has unchanged, and the others.
func CompareLock(locked []story.LockedTest, path, text string) (whole, broken []story.LockedTest) {
	file := testFile{path: path, new: text}
	file.tests, _ = verify.DeclaredTests(path, []byte(text))
	own := ownTests{files: []testFile{file}}
	for _, test := range locked {
		if now, _ := own.find(test); now.Fingerprint == test.Fingerprint {
			whole = append(whole, test)
		} else {
			broken = append(broken, test)
		}
	}
	return whole, broken
}
