package check

import (
	"errors"
	"slices"

	"gitpf/gitstate"
	"gitpf/verify"
)

// ownTests knows which tests the story added or changed.
type ownTests struct {
	files []testFile
	// oldFingerprints spans all files, so that a test that moved is not new.
	oldFingerprints map[string]bool
}

// testFile is a file of tests, or of their helpers or fixtures.
type testFile struct {
	path     string
	old, new string
	tests    []verify.Test
}

// version reads a file as some version of the story has it, or gives "".
type version func(path string) (string, error)

// in reads from a tree, or from gitstate.Index.
func (c Subject) in(tree gitstate.OID) version {
	return func(name string) (string, error) {
		data, err := c.Repo.Blob(gitstate.FileName(tree, name), verify.MaxFileSize)
		if errors.Is(err, gitstate.ErrTooLarge) || errors.Is(err, gitstate.ErrNotFound) {
			return "", nil
		}
		return string(data), err
	}
}

func (c Subject) ownTests() (ownTests, error) { return c.ownTestsIn(c.in(c.Content.Tree), nil) }

// ownTestsIn reads the story's files, and more paths, from another version than HEAD's.
func (c Subject) ownTestsIn(read version, more []string) (ownTests, error) {
	paths := slices.Clone(more)
	for _, change := range c.Files {
		paths = append(paths, change.Old.Path, change.New.Path)
	}
	for _, locked := range c.Story.Lock.Tests {
		paths = append(paths, locked.File)
	}
	own := ownTests{oldFingerprints: map[string]bool{}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !c.mayHoldTests(name) {
			continue
		}
		old, oldErr := c.in(c.Content.BaseTree)(name)
		now, nowErr := read(name)
		if err := errors.Join(oldErr, nowErr); err != nil {
			return own, err
		}
		own.add(testFile{path: name, old: old, new: now}, c.isTest(name))
	}
	return own, nil
}

func (c Subject) isTest(name string) bool {
	return name != "" && (c.Config.Test.Names(name) || verify.IsTestPath(name))
}

func (c Subject) mayHoldTests(name string) bool { return c.isTest(name) || verify.MayHoldTests(name) }

func (o *ownTests) add(file testFile, isTest bool) {
	before, _ := verify.DeclaredTests(file.path, []byte(file.old))
	for _, test := range before {
		o.oldFingerprints[test.Fingerprint] = true
	}
	file.tests, _ = verify.DeclaredTests(file.path, []byte(file.new))
	if isTest || len(file.tests) > 0 {
		o.files = append(o.files, file)
	}
}

// changedFiles lists the files in which the story wrote tests, or support for them.
func (o ownTests) changedFiles() []testFile {
	return slices.DeleteFunc(slices.Clone(o.files), func(file testFile) bool {
		inline := !verify.IsTestPath(file.path) && len(file.tests) > 0
		return file.new == "" || file.new == file.old || inline && !slices.ContainsFunc(file.tests, o.changed)
	})
}

func (o ownTests) changed(test verify.Test) bool { return !o.oldFingerprints[test.Fingerprint] }
