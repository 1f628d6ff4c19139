package proof

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// part is a changed file with its side.
type part struct {
	verify.Part
	gitstate.FileChange
	// oldTests and newTests are those that its two versions declare.
	oldTests, newTests []verify.Test
	before, after      roster
	oldText, newText   []byte
}

func (f part) hasTests() bool { return f.Test || f.Inline }

// sides is a change, split into its test side and its code side.
type sides struct {
	change verify.Change
	// A file with inline tests may be in both lists.
	tests, code []part
	// oldPrints holds the fingerprints of the tests that the changed files declared.
	oldPrints map[string]bool
}

// withoutScripts hides the test commands' own scripts from searches, since they load tests without being the product.
type withoutScripts struct {
	verify.Source
	suites policy.Test
}

func (w withoutScripts) Search(side verify.Side, words []string) ([]string, error) {
	found, err := w.Source.Search(side, words)
	return slices.DeleteFunc(slices.Clone(found), w.suites.Names), err
}

func split(repo *gitstate.Repo, suites policy.Test, from, to gitstate.OID, files []gitstate.FileChange) (sides, error) {
	s := sides{change: inspect.Of(repo, from, to, files), oldPrints: map[string]bool{}}
	s.change.Source = withoutScripts{s.change.Source, suites}
	parts, err := verify.Split(s.change)
	if err != nil {
		return s, err
	}
	byPath := map[string]verify.Part{}
	for _, one := range parts {
		byPath[cmp.Or(one.NewPath, one.OldPath)] = one
	}
	for _, file := range files {
		f := part{Part: byPath[file.Path()], FileChange: file}
		if suites.Names(file.Path()) {
			f.Test, f.Code = true, false
		}
		if f.hasTests() {
			// A file that cannot be read declares no tests.
			f.oldText, _ = s.change.Source.Read(verify.Before, file.Old.Path)
			f.newText, _ = s.change.Source.Read(verify.After, file.New.Path)
			f.oldTests, _ = verify.DeclaredTests(file.Old.Path, f.oldText)
			f.newTests, _ = verify.DeclaredTests(file.New.Path, f.newText)
			f.before, f.after = rosterOf(f.oldTests), rosterOf(f.newTests)
			for _, test := range f.oldTests {
				s.oldPrints[test.Fingerprint] = true
			}
			s.tests = append(s.tests, f)
		}
		if f.Code {
			s.code = append(s.code, f)
		}
	}
	return s, nil
}

// withNewTests is the base's code with the head's test side.
func (s sides) withNewTests(base checkout.Files) checkout.Files {
	base.Written = map[string][]byte{}
	for _, f := range s.tests {
		if f.Test {
			base.Overlay = append(base.Overlay, replace(f.Old, f.New)...)
		} else if f.Old.Path != "" {
			base.Written[f.Old.Path] = verify.WithInlineTests(f.Old.Path, f.oldText, f.newText)
		}
	}
	return base
}

// withOldTests is the head's code with the base's test side, in which the code's renames are carried through.
func (s sides) withOldTests(head checkout.Files, renames map[string]string) checkout.Files {
	head.Written = map[string][]byte{}
	for _, f := range s.tests {
		old := verify.Rename(f.Old.Path, f.oldText, renames)
		if !f.Test {
			if f.New.Path != "" {
				head.Written[f.New.Path] = verify.WithInlineTests(f.New.Path, f.newText, old)
			}
			continue
		}
		if head.Overlay = append(head.Overlay, replace(f.New, f.Old)...); !bytes.Equal(old, f.oldText) {
			head.Written[f.Old.Path] = old
		}
	}
	return head
}

// replace is the overlay that takes one version of a file away and puts another in. Either may be missing.
func replace(out, in gitstate.File) (overlay []gitstate.File) {
	if out.Path != "" && out.Path != in.Path {
		overlay = append(overlay, gitstate.File{Path: out.Path})
	}
	if in.Path != "" {
		overlay = append(overlay, in)
	}
	return overlay
}

// home returns the changed test file that a test of a run is in. The source is asked only where the runner names no file.
func (s sides) home(test testrun.Test, side verify.Side) (part, bool) {
	at := slices.IndexFunc(s.tests, func(f part) bool {
		path, declared := f.New.Path, f.after
		if side == verify.Before {
			path, declared = f.Old.Path, f.before
		}
		if test.File != "" {
			return path == test.File
		}
		_, found := declared.find(test)
		return found
	})
	if at < 0 {
		return part{}, false
	}
	return s.tests[at], true
}

// isWritten reports whether the source shows a test to be new or edited.
func (s sides) isWritten(test testrun.Test) bool {
	f, found := s.home(test, verify.After)
	now, declared := f.after.find(test)
	if !declared {
		return found && f.Old.Path == ""
	}
	return !s.oldPrints[now.Fingerprint]
}

// mayBeWritten reports whether a test that the source does not show may hold new or edited ones, as where a runner folds many into one.
func (s sides) mayBeWritten(test testrun.Test) bool {
	return slices.ContainsFunc(s.tests, func(f part) bool {
		if f.New.Path == "" || test.File != "" && test.File != f.New.Path {
			return false
		}
		_, declared := f.after.find(test)
		return !declared && (len(f.newTests) == 0 && test.File != "" ||
			slices.ContainsFunc(f.newTests, func(t verify.Test) bool { return !s.oldPrints[t.Fingerprint] }))
	})
}

// ownFiles lists the changed files that hold tests. supported means that fixtures or helpers changed too, which any test may use.
func (s sides) ownFiles(run Run) (files []string, supported bool) {
	for _, f := range s.tests {
		if len(f.newTests) > 0 || f.New.Path != "" && run.hasFile(f.New.Path) {
			files = append(files, f.New.Path)
		} else if len(f.oldTests) == 0 {
			supported = true
			if verify.ShowsTests(f.New.Path, f.newText) {
				files = append(files, f.New.Path)
			}
		}
	}
	return files, supported
}

// didNotBuild reports whether a suite's build failure reaches a file.
func (s SuiteResult) didNotBuild(file string) bool {
	return s.BuildFailed && (s.neverStarted() || len(s.Unbuilt) == 0 || file == "" ||
		slices.Contains(s.Unbuilt, file) || slices.Contains(s.Unbuilt, path.Dir(file)))
}
