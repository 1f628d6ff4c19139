package tamper

import (
	"slices"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// keepsItsTests reports whether a file only moved, between places that are the same to a runner.
func keepsItsTests(file *review.File) bool {
	return file.OnlyMoved() && review.IsTestPath(file.Old.Path) == review.IsTestPath(file.New.Path) && isOutOfReach(file.Old.Path) == isOutOfReach(file.New.Path)
}

// readGone adds the tests of deleted files. A file that went with its subject is read only if its tests may have moved.
func (c *Check) readGone(repo *review.Repository) {
	if !c.hasNewcomer() {
		stems := deletedStems(c.code)
		c.gone = slices.DeleteFunc(c.gone, func(name string) bool { return stems[stemOf(name)] })
		if isClearOut(c.code) {
			for _, name := range c.gone {
				if syntax.LanguageOf(name).Has(syntax.Grammar) {
					repo.NotChecked(name, "it is deleted along with 100 or more files of code")
				}
			}
			return
		}
	}
	review.InParallel(c.gone, func(name string) {
		file := repo.Reload(review.Paths{Old: name})
		before, _ := touchedProfiles(file, c.rules)
		if problem := file.Old.Problem(); problem != "" {
			repo.NotChecked(name, problem)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.before = append(c.before, before...)
	})
}

// isClearOut reports whether so much code is deleted that the text cannot tell which tests had to go with it. The proof can.
func isClearOut(code []review.Paths) bool {
	const files = 100
	gone := 0
	for _, paths := range code {
		if paths.New == "" {
			gone++
		}
	}
	return gone >= files
}

// hasNewcomer reports whether a file has a test, helper or group that it lacked.
func (c *Check) hasNewcomer() bool {
	type identity struct {
		kind      kind
		path, key string
	}
	had := map[identity]int{}
	for _, old := range c.before {
		had[identity{old.kind, old.path, old.key}]++
	}
	return slices.ContainsFunc(c.after, func(now *profile) bool {
		id := identity{now.kind, now.path, now.key}
		had[id]--
		return had[id] < 0
	})
}

func deletedStems(code []review.Paths) set {
	stems := set{}
	for _, paths := range code {
		if stem := stemOf(paths.Old); paths.New == "" && stem != "" {
			stems[stem] = true
		}
	}
	return stems
}
