package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestGitRecipes runs each recipe as examples/git-recipes.sh has it. The comment above one names it.
func TestGitRecipes(t *testing.T) {
	t.Parallel()
	const (
		landing  = `Merge branch 'feature/5-2-retry-failed-uploads'\n`
		approved = `chore\(5-2\): review approved, on to finish\n`
		rejected = `chore\(5-2\): review rejected, back to green\n`
		green    = `chore\(5-2\): green done, on to review\n`
		code     = `feat\(5-2\): retry failed uploads\n`
		test     = `test\(5-2\): add failing test for retries\n`
		story    = landing + approved + green + rejected + green + code + `chore\(5-2\): red done.*\n` + test + `chore\(5-2\): started.*\n`
		before   = `chore.*\nfeat: begin\n`
		branches = `chore\(5-20\): started.*\n` + story + before
		notes    = `(?s).*Notes \(pf\):.*Pf-Verdict: rejected.*Pf-Tests: 1 failed, 1 passed.*`
	)
	// Each is the whole output, without the commit id that starts a line.
	want := map[string]string{
		"Every commit of one story":                    story,
		"Every rejection":                              rejected,
		"One story's verdicts":                         approved + rejected,
		"What was committed in red":                    test,
		"Stories that landed with a waiver":            landing,
		"A story's moves, one a line":                  `setup to red\nred to green\ngreen to review\nreview to green\ngreen to review\nreview to finish\n`,
		"Verdicts, counted":                            ` +1\tapproved\n +1\trejected\n`,
		"Only the work, by trailer":                    landing + code + test + before,
		"Only commits that change a file":              code + test + before,
		"Commits with their test results and verdicts": notes,
		"The commits on which the tests failed a gate": `chore\(5-2\): red done.*\n`,
		"Show the notes in every git log":              notes,
		"All but the record":                           branches,
		"The same in most repositories, and shorter":   branches,
		"Every story, with its status and phase":       `5-2 done finish\n5-20 open red\n`,
		"One story's events":                           `5-2: started, on to red\n(5-2: .*\n){11}5-2: finished by merge\n`,
		"The gates that failed, in any story":          `5-2: green gate failed\n`,
		"The last rejection, in full":                  `(?s)\{.*"text": "Too few tries",.*"verdict": "rejected".*\}\n`,
		"Fetch the record":                             `5-2: finished by merge\n`,
	}
	p := recipeProject(t)
	ids := regexp.MustCompile(`(?m)^[0-9a-f]{7,} `)
	for _, recipe := range recipes(p) {
		name, _, _ := strings.Cut(strings.TrimPrefix(recipe, "# "), "\n")
		t.Run(name, func(t *testing.T) {
			pattern, expected := want[name]
			if delete(want, name); !expected {
				t.Fatalf("this recipe has no expectation:\n%s", recipe)
			}
			at := p.copyFor(t)
			if strings.Contains(recipe, "git fetch") {
				at = emptyProject(t)
				at.git("clone", "-q", p.dir, ".")
			}
			out, err := at.command("sh", "-ec", recipe).Output()
			if err != nil || !regexp.MustCompile(`\A`+pattern+`\z`).Match(ids.ReplaceAll(out, nil)) {
				t.Errorf("%s\ngave %v and\n%s\nwant %s", recipe, err, out, pattern)
			}
		})
	}
	for name := range want {
		t.Errorf("the file has no recipe %q", name)
	}
}

// recipes returns the file's paragraphs, but for its headings.
func recipes(p project) []string {
	file, err := os.ReadFile("../../examples/git-recipes.sh")
	p.check(err)
	paragraphs := strings.Split(strings.ReplaceAll(string(file), "\r\n", "\n"), "\n\n")
	return slices.DeleteFunc(paragraphs, func(paragraph string) bool { return strings.HasPrefix(paragraph, "## ") })
}

// recipeProject has a story that failed a gate, took a waiver, was rejected and landed, and one with a like id.
func recipeProject(t *testing.T) project {
	p := emptyProject(t)
	// Git lists commits of the same second in either order, so the first ones are made older.
	earlier := p
	earlier.env = append(slices.Clone(p.env), "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	p.check(makeSample(earlier.run, p.dir, []string{"--template="}))
	p.check(walk(p.run, p.dir, "setup", "green"))
	if p.run("git", "pf", "next", "-m", "Pf-Verdict: rejected") == nil {
		t.Fatal("green passed without the code")
	}
	p.git("pf", "scope", "add", "upload*", "--reason", "It needs no more")
	p.check(walk(p.run, p.dir, "green", "review"))
	p.git("pf", "review", "reject", "-m", "Too few tries")
	p.git("pf", "next", "-m", "Three are enough")
	p.check(walk(p.run, p.dir, "review", "done"))
	p.git("pf", "start", "5-20", "Pack uploads", "--points", "3")
	origin := filepath.Join(t.TempDir(), "origin.git")
	p.git("clone", "-q", "--bare", ".", origin)
	p.git("remote", "add", "origin", origin)
	p.git("pf", "sync")
	return p
}
