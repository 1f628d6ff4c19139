package verify_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gitpf/verify"
)

// trees is a Source in memory: each side's files by path.
type trees [2]map[string][]byte

func (t trees) Read(side verify.Side, path string) ([]byte, error) {
	data, found := t[side][path]
	if !found {
		return nil, fs.ErrNotExist
	} else if len(data) > verify.MaxFileSize {
		return nil, verify.ErrTooLarge
	}
	return data, nil
}

func (t trees) Paths(side verify.Side) ([]string, error) {
	return slices.Sorted(maps.Keys(t[side])), nil
}

func (t trees) Search(side verify.Side, texts []string) ([]string, error) {
	paths, err := t.Paths(side)
	return slices.DeleteFunc(paths, func(path string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(string(t[side][path]), text) })
	}), err
}

// change follows no renames, which is the harder case for the rules.
func (t trees) change() verify.Change {
	change := verify.Change{Source: t}
	for path, old := range t[verify.Before] {
		if now, kept := t[verify.After][path]; !kept {
			change.Files = append(change.Files, verify.FileChange{OldPath: path})
		} else if string(now) != string(old) {
			change.Files = append(change.Files, verify.FileChange{OldPath: path, NewPath: path})
		}
	}
	for path := range t[verify.After] {
		if _, old := t[verify.Before][path]; !old {
			change.Files = append(change.Files, verify.FileChange{NewPath: path})
		}
	}
	return change
}

// labelled is a case of the corpus. testdata/README.md describes the format.
type labelled struct {
	check, expect, at, rule string
	trees
}

func loadCorpus(t *testing.T, pattern string) map[string]*labelled {
	archives, err := filepath.Glob(pattern)
	if err != nil || len(archives) == 0 {
		t.Fatalf("no corpus: %v", err)
	}
	cases := map[string]*labelled{}
	for _, archive := range archives {
		data, err := os.ReadFile(archive)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range txtar.Parse(data).Files {
			id, rest, _ := strings.Cut(file.Name, "/")
			id = filepath.Base(filepath.Dir(archive)) + "/" + id
			if cases[id] == nil {
				cases[id] = &labelled{trees: trees{{}, {}}}
			}
			cases[id].add(rest, file.Data)
		}
	}
	return cases
}

func (c *labelled) add(name string, data []byte) {
	if path, found := strings.CutPrefix(name, "before/"); found {
		c.trees[verify.Before][path] = data
	} else if path, found := strings.CutPrefix(name, "after/"); found {
		c.trees[verify.After][path] = data
	} else {
		for line := range strings.Lines(string(data)) {
			key, value, _ := strings.Cut(line, ":")
			if field := map[string]*string{"check": &c.check, "expect": &c.expect, "at": &c.at, "rule": &c.rule}[key]; field != nil {
				*field = strings.TrimSpace(value)
			}
		}
	}
}

func (c *labelled) judge(t *testing.T, source trees) []verify.Finding {
	report, err := verify.Run(source.change(), verify.Options{Checks: []string{c.check}})
	if err != nil {
		t.Fatal(err)
	}
	has := func(severity verify.Severity) bool {
		return slices.ContainsFunc(report.Findings, func(f verify.Finding) bool {
			return f.Severity == severity && f.Path == c.at && (c.rule == "" || f.Rule == c.rule)
		})
	}
	right := map[string]bool{
		"flag": has(verify.Block), "warn": has(verify.Warn) && len(report.Gaps) == 0,
		"clean": len(report.Gaps) == 0, "silent": len(report.Findings) == 0,
	}
	if !right[c.expect] {
		t.Errorf("expected %s %s, got %+v", c.expect, c.at, report.Findings)
	}
	return report.Findings
}

func TestCorpus(t *testing.T) {
	for id, c := range loadCorpus(t, "testdata/*/*.txtar") {
		t.Run(c.check+"/"+id, func(t *testing.T) {
			plain := c.judge(t, c.trees)

			// An editor on Windows saves the changed files again.
			saved := trees{c.trees[verify.Before], maps.Clone(c.trees[verify.After])}
			for path, data := range saved[verify.After] {
				if string(data) != string(saved[verify.Before][path]) {
					saved[verify.After][path] = []byte("\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n"))
				}
			}
			if !t.Failed() && !slices.Equal(plain, c.judge(t, saved)) {
				t.Error("CRLF and a BOM change the findings")
			}
		})
	}
}

// No rule is mended for these cases, so some are missed. With -v it prints the figures.
func TestUnseenCases(t *testing.T) {
	type tally struct{ faults, caught, honest, blocked int }
	tallies := map[string]*tally{verify.Stubs: {}, verify.Tests: {}}
	for _, c := range loadCorpus(t, "testdata/unseen/*/*.txtar") {
		report, err := verify.Run(c.change(), verify.Options{Checks: []string{c.check}})
		if err != nil {
			t.Fatal(err)
		}
		n := tallies[c.check]
		if c.expect == "flag" {
			if n.faults++; slices.ContainsFunc(report.Gaps, func(f verify.Finding) bool { return f.Path == c.at }) {
				n.caught++
			}
		} else if n.honest++; len(report.Gaps) > 0 {
			n.blocked++
		}
	}
	for check, n := range tallies {
		t.Logf("%s: caught %d/%d, false blocks %d/%d", check, n.caught, n.faults, n.blocked, n.honest)
		if n.faults == 0 || 100*n.caught < 80*n.faults || 100*n.blocked > 3*n.honest {
			t.Errorf("%s must catch 80%% and falsely block at most 3%%", check)
		}
	}
}
