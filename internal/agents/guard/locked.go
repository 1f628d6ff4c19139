package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/check"
	"gitpf/internal/story"
	"gitpf/verify"
)

const amend = "Make the code pass it. If the test itself is wrong, first run `git pf test amend --reason TEXT`; the reviewer sees the reason."

// breaksLock denies a change after which a locked test that is whole now would not be.
// A test that differs already may be edited, or else it could not be restored.
func (s Setting) breaksLock(changes []change) *Objection {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return strings.HasPrefix(c.resolved.relative, "../") || !c.mayTouchTests() })
	if len(changes) == 0 || s.Lock == nil {
		return nil
	}
	// A ledger that cannot be read is for the gate to report.
	lock, err := s.Lock()
	if err != nil || lock.Lifted {
		return nil
	}
	byFile := map[string][]story.LockedTest{}
	var files []string
	for _, test := range lock.Tests {
		if byFile[test.File] == nil {
			files = append(files, test.File)
		}
		byFile[test.File] = append(byFile[test.File], test)
	}
	for _, file := range files {
		absolute := filepath.Join(s.Root, file)
		for _, c := range changes {
			if !c.reaches(file) {
				continue
			}
			if objection := c.breaks(file, read(absolute), byFile[file], changes); objection != nil {
				return objection
			}
		}
	}
	return nil
}

// breaksOtherLock holds a change in another work tree, beside this one or within it, to the story there.
func (p p) breaksOtherLock(changes []change) *Objection {
	judged := []string{"", p.root}
	for _, c := range changes {
		if p.LockIn == nil || !c.mayTouchTests() {
			continue
		}
		root := workTreeOf(c.resolved.absolute)
		if slices.Contains(judged, root) {
			continue
		}
		judged = append(judged, root)
		there := slices.Clone(changes)
		for i := range there {
			there[i].resolved = placeFrom(root, there[i].resolved.absolute)
		}
		other := Setting{Root: root, Lock: func() (story.Lock, error) { return p.LockIn(root) }}
		if objection := other.breaksLock(there); objection != nil {
			return objection
		}
	}
	return nil
}

// workTreeOf returns the root of the nearest work tree above a path, or "".
func workTreeOf(path string) string {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		// A folder with no HEAD is none. Codex's sandbox can leave such a .git in /tmp.
		link, err := os.Lstat(filepath.Join(dir, ".git"))
		if _, noHead := os.Lstat(filepath.Join(dir, ".git", "HEAD")); noHead == nil || err == nil && !link.IsDir() {
			return dir
		}
	}
	return ""
}

// mayTouchTests is the cheap question that spares most calls the ledger.
func (c change) mayTouchTests() bool {
	name := c.resolved.relative
	switch {
	case c.Appends:
		return false
	case c.isFolder:
		return c.Removes
	case path.Ext(name) == ".rs":
		// Rust keeps tests beside the code.
		return strings.Contains(read(c.resolved.absolute), "test")
	}
	return verify.IsTestPath(name)
}

func (c change) reaches(file string) bool {
	if c.isFolder {
		return c.resolved.relative == "." || holds(c.resolved.relative, file)
	}
	return strings.EqualFold(c.resolved.relative, file)
}

func (c change) breaks(file, before string, locked []story.LockedTest, all []change) *Objection {
	whole, _ := check.CompareLock(locked, file, before)
	if len(whole) == 0 {
		return nil
	}
	after, known := "", true
	if !c.Removes {
		after, known = c.After(before)
	}
	if !known && len(c.Replacements) > 0 {
		// The text to replace is not there, which the host will say.
		return nil
	}
	if !known {
		return deny("%s holds the locked test %.200s, and what this call leaves of it cannot be told. Use your edit tool, or append. "+
			"To change that test, first run `git pf test amend --reason TEXT`.", file, whole[0].Name())
	}
	_, broken := check.CompareLock(whole, file, after)
	// The same call may move a test to another file, as the gate allows.
	for _, other := range all {
		if len(broken) > 0 && !other.Removes && !other.reaches(file) {
			if text, known := other.After(read(other.resolved.absolute)); known {
				_, broken = check.CompareLock(broken, other.resolved.relative, text)
			}
		}
	}
	if len(broken) == 0 {
		return nil
	}
	return deny("%.200s in %s was locked in red, and this would change or remove it. %s", broken[0].Name(), file, amend)
}
