package tamper

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
)

// Likeness is weighed for every pair, so a file with more unpaired tests than this is paired by name and body alone.
const maxWeighedPairs = 40_000

// pairUp links each profile to its other version: by name, then through moves and renames.
func pairUp(before, after []*profile) {
	for _, identity := range []func(*profile) string{
		func(p *profile) string { return p.path + "\x00" + p.key + "\x00" + p.print },
		func(p *profile) string { return p.path + "\x00" + p.key },
		func(p *profile) string { return ifNamed(p, p.name+"\x00"+p.print) },
		func(p *profile) string { return ifNamed(p, p.print) },
		func(p *profile) string { return ifNamed(p, p.path+"\x00"+p.name) },
		func(p *profile) string { return ifNamed(p, p.key) },
		func(p *profile) string { return ifNamed(p, strings.Join(nameWords(p.name), " ")) },
	} {
		type slot struct {
			kind     kind
			identity string
		}
		waiting := map[slot][]*profile{}
		for _, now := range after {
			if id := (slot{now.kind, identity(now)}); now.other == nil && id.identity != "" {
				waiting[id] = append(waiting[id], now)
			}
		}
		for _, old := range before {
			if id := (slot{old.kind, identity(old)}); old.other == nil && len(waiting[id]) > 0 {
				old.other, waiting[id][0].other = waiting[id][0], old
				waiting[id] = waiting[id][1:]
			}
		}
	}
	gone, born := unpaired(before), unpaired(after)
	if len(gone)*len(born) <= maxWeighedPairs {
		pairAlike(gone, born)
		return
	}
	bornIn := byFile(born)
	for name, tests := range byFile(gone) {
		if len(tests)*len(bornIn[name]) <= maxWeighedPairs {
			pairAlike(tests, bornIn[name])
		}
	}
}

func ifNamed(p *profile, identity string) string {
	if p.kind == groupKind {
		return ""
	}
	return identity
}

func unpaired(profiles []*profile) []*profile {
	return slices.DeleteFunc(slices.Clone(profiles), func(p *profile) bool { return p.other != nil || p.kind != testKind })
}

func byFile(profiles []*profile) map[string][]*profile {
	files := map[string][]*profile{}
	for _, p := range profiles {
		files[p.path] = append(files[p.path], p)
	}
	return files
}

func pairAlike(gone, born []*profile) {
	const alike = 0.55
	type match struct {
		old, now *profile
		score    float64
	}
	var matches []match
	for _, old := range gone {
		for _, now := range born {
			score := old.words.likeness(now.words)
			if len(old.literals) > 0 {
				score = (score + old.literals.likeness(now.literals)) / 2
			}
			if score >= alike {
				matches = append(matches, match{old, now, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	for _, m := range matches {
		if m.old.other == nil && m.now.other == nil {
			m.old.other, m.now.other = m.now, m.old
		}
	}
}

var runnerName = lazy.Regexp(`[._-](?:test|spec|tst|cy|e2e)s?(?:-d)?\.\w+$|^test|(?:Tests?|IT|TestCase|Spec)\.\w+$|^Test`)

// hasRunnerName reports whether a file is named as runners expect by default.
func hasRunnerName(name string) bool {
	return runnerName.MatchString(path.Base(name)) || syntax.LanguageOf(name).Has(syntax.InlineTests)
}

// newHelpers holds the helpers that have no earlier version, by their print.
func (j *judge) newHelpers() map[string]*profile {
	helpers := map[string]*profile{}
	for _, now := range j.after {
		if now.kind == helperKind && now.other == nil {
			helpers[now.print] = now
		}
	}
	return helpers
}
