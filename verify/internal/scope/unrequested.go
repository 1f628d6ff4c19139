package scope

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var unrequested = rule{
	Rule: review.Rule{ID: "unrequested", Check: checkName, Summary: "A path outside the story's scope changed", Fix: `undo it, or git pf scope add GLOB --reason "why"`},
	find: func(r review.Rule, c *Check) (found []review.Finding) {
		declared := newDeclared(c.globs, c.paths)
		for _, name := range c.paths {
			if len(c.globs) > 0 && !declared.covers(name) {
				finding := r.At(c.severity, name, 0, "it is outside the story's scope")
				finding.Fix = strings.Replace(finding.Fix, "GLOB", refusal.ShellWord(literalGlob(name)), 1)
				found, c.outside = append(found, finding), append(c.outside, name)
			}
		}
		return found
	},
}

func literalGlob(name string) string {
	return strings.NewReplacer("*", `\*`, "?", `\?`, "{", `\{`).Replace(name)
}

// declared is a scope, with the tests and lock files that go with its files.
type declared struct {
	globs []string
	// subjects and folders are those of the declared files.
	subjects, folders map[string]bool
}

func newDeclared(globs, changed []string) declared {
	d := declared{globs: globs, subjects: map[string]bool{}, folders: map[string]bool{}}
	for _, name := range slices.Concat(globs, changed) {
		if d.names(name) {
			d.subjects[subject(name)], d.folders[path.Dir(name)] = true, true
		}
	}
	return d
}

func (d declared) names(name string) bool {
	return slices.ContainsFunc(d.globs, func(glob string) bool { return Matches(glob, name) })
}

func (d declared) covers(name string) bool {
	switch {
	case d.names(name):
		return true
	case review.IsLockFile(name):
		return slices.ContainsFunc(manifestsOf(path.Base(name)), func(manifest string) bool { return d.namesUnder(path.Dir(name), manifest) })
	case !review.IsTestPath(name):
		return false
	}
	// Go keeps a package's fixtures in its testdata folder.
	owner, _, isFixture := strings.Cut("./"+name, "/testdata/")
	return d.subjects[subject(name)] || isFixture && d.folders[path.Clean(owner)]
}

// namesUnder also finds a workspace member's manifest, whose lock file is at the top.
func (d declared) namesUnder(dir, manifest string) bool {
	for folder := range d.folders {
		if (dir == "." || strings.HasPrefix(folder+"/", dir+"/")) && d.names(path.Join(folder, manifest)) {
			return true
		}
	}
	return d.names(path.Join(dir, manifest))
}

func manifestsOf(lockFile string) []string {
	switch lockFile {
	case "go.sum", "go.work.sum":
		return []string{"go.mod", "go.work"}
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb":
		return []string{"package.json"}
	case "poetry.lock", "uv.lock", "pdm.lock":
		return []string{"pyproject.toml"}
	}
	stem := strings.TrimSuffix(lockFile, path.Ext(lockFile))
	return []string{stem, stem + ".toml", stem + ".json", stem + ".yaml", stem + ".exs"}
}

// subject reduces upload.go, upload_test.go, test_upload.py and UploadTest.java to "upload".
func subject(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if terms.OneOf(stem, "index __init__ mod") {
		stem = path.Base(strings.TrimSuffix(path.Dir(name), "/__tests__"))
	}
	if review.IsTestPath(name) {
		for _, suffix := range []string{"_test", "_tests", "_spec", "-test", "-spec", "Tests", "Test", "Spec", "IT", "_internal"} {
			stem = strings.TrimSuffix(stem, suffix)
		}
		stem = strings.TrimPrefix(strings.TrimPrefix(stem, "test_"), "Test")
	}
	return strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(stem))
}
