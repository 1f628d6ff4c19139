package check

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/proof"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

var lockedTestChanged = verify.Rule{
	ID: gate.RuleLocked, Check: verify.Tests, Summary: "A test that was locked in red has changed",
	Fix: `restore it, or git pf test amend --reason "why"`,
}

// lock takes the fingerprints of the story's own tests. Where the source shows
// none, it takes the text of those that the run names.
func (o ownTests) lock(run proof.Run) *story.Lock {
	lock := &story.Lock{}
	for _, file := range o.changedFiles() {
		for _, test := range file.tests {
			if o.changed(test) {
				lock.Tests = append(lock.Tests, story.LockedTest{File: file.path, Path: test.Path, Fingerprint: test.Fingerprint})
			}
		}
		if len(file.tests) > 0 {
			continue
		}
		for _, suite := range run {
			for _, ran := range suite.Tests {
				if name, spelled := file.spells(ran); spelled && textBlock(file.old, name) != textBlock(file.new, name) {
					lock.Tests = append(lock.Tests, story.LockedTest{File: file.path, Path: []string{name}, Fingerprint: file.textFingerprint(name)})
				}
			}
		}
	}
	return lock
}

// find returns a locked test as it is now, and its line. It may have moved to another file.
func (o ownTests) find(locked story.LockedTest) (now story.LockedTest, line int) {
	for _, file := range o.files {
		candidates := file.tests
		if len(candidates) == 0 && len(locked.Path) == 1 {
			candidates = []verify.Test{{Path: locked.Path, Fingerprint: file.textFingerprint(locked.Path[0])}}
		}
		for _, test := range candidates {
			found := story.LockedTest{File: file.path, Path: test.Path, Fingerprint: test.Fingerprint}
			if test.Fingerprint == locked.Fingerprint {
				return found, test.Line
			}
			if test.Fingerprint != "" && slices.Equal(test.Path, locked.Path) && (now.File == "" || file.path == locked.File) {
				now, line = found, test.Line
			}
		}
	}
	return now, line
}

// brokenLocks lists the locked tests that differ in own.
func (c Subject) brokenLocks(own ownTests) ([]story.LockedTest, error) {
	broken := slices.DeleteFunc(slices.Clone(c.Story.Lock.Tests), func(locked story.LockedTest) bool {
		now, _ := own.find(locked)
		return now.Fingerprint == locked.Fingerprint
	})
	then := c.Story.LockedOn
	if len(broken) == 0 || then == nil || then.BaseTree == c.Content.BaseTree {
		return broken, nil
	}

	// The target may have edited the same tests. That is not the story's doing.
	rebased, err := c.lockedTree()
	if rebased == "" {
		return broken, err
	}
	expected, err := c.ownTestsIn(c.in(rebased), nil)
	return slices.DeleteFunc(broken, func(locked story.LockedTest) bool {
		now, _ := own.find(locked)
		wanted, _ := expected.find(locked)
		return now.Fingerprint != "" && now.Fingerprint == wanted.Fingerprint
	}), err
}

// lockHolds is true from the first red on, wherever the story goes from there, unless an amendment has lifted the lock.
func (c Subject) lockHolds() bool { return c.Story.LockedOn != nil && !c.Story.Lock.Lifted }

// lockFindings takes the tests that own read from tree, and the fixtures that a run has shown to be changed.
func (c Subject) lockFindings(own ownTests, tree gitstate.OID, unlocked []string) ([]verify.Finding, error) {
	if !c.lockHolds() {
		return nil, nil
	}
	broken, err := c.brokenLocks(own)
	if len(broken)+len(unlocked) == 0 && err == nil {
		return c.weakenedHelpers(tree)
	}
	var findings []verify.Finding
	for _, name := range unlocked {
		if len(broken) == 0 {
			findings = append(findings, lockedTestChanged.At(verify.Block, name, 0, name+" was locked in red, and red's tests fail with it as it was"))
		}
	}
	for _, locked := range broken {
		if now, line := own.find(locked); now.File != "" {
			findings = append(findings, lockedTestChanged.At(verify.Block, now.File, line, locked.Name()+" was locked in red, and has changed"))
		} else {
			findings = append(findings, lockedTestChanged.At(verify.Block, locked.File, 0, locked.Name()+" was locked in red, and is gone"))
		}
	}
	return findings, err
}

// relock locks the story's tests as own has them, and releases those that differ.
func (c Subject) relock(own ownTests) (*story.Lock, error) {
	broken, err := c.brokenLocks(own)
	lock := own.lock(nil)
	lock.Released = broken
	for _, locked := range c.Story.Lock.Tests {
		now, _ := own.find(locked)
		known := slices.ContainsFunc(lock.Tests, func(test story.LockedTest) bool { return test.Fingerprint == now.Fingerprint })
		if now.File != "" && !known {
			lock.Tests = append(lock.Tests, now)
		}
	}
	return lock, err
}

// Amend locks the story's tests as they are in the work tree, committed or not.
// If none differs yet, it lifts the lock for the edit that is to come.
func (c Subject) Amend() (*story.Lock, error) {
	status, err := c.Repo.Status()
	if err != nil {
		return nil, err
	}
	own, err := c.ownTestsIn(func(name string) (string, error) {
		data, err := text.ReadFile(filepath.Join(c.Repo.Root, name), verify.MaxFileSize)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, text.ErrTooLarge) {
			return "", nil
		}
		return string(data), err
	}, slices.Concat(status.Modified, slices.DeleteFunc(status.Untracked, func(name string) bool { return isToolOutput(name) || !isSource(name) })))
	if err != nil {
		return nil, err
	}
	lock, err := c.relock(own)
	if len(lock.Released) == 0 {
		return &story.Lock{Tests: c.Story.Lock.Tests, Lifted: true}, err
	}
	return lock, err
}
