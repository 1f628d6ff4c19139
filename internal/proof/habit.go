package proof

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/internal/inspect"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// noProgram is a syntax error in any language.
const noProgram = "<?php )]} not a program\n"

// inTestedParts keeps the paths that lie in a part of the project which the base's tests load. A change
// is held to the project's own habit: scripts, pages and migrations often have no tests at all.
func (p *prover) inTestedParts(ctx context.Context, paths []string) ([]string, error) {
	const mostFiles = 40
	parts, asked := map[string][]string{}, map[string]bool{}
	for _, name := range paths {
		if _, known := p.habits[name]; known {
			continue
		}
		files, err := p.partOf(name, false)
		if err != nil {
			return nil, err
		}
		parts[name] = files[:min(len(files), mostFiles)]
		for _, file := range parts[name] {
			asked[file] = true
		}
	}
	loaded, err := p.loadedAtBase(ctx, slices.Sorted(maps.Keys(asked)))
	if err != nil {
		return nil, p.unanswered(ctx, "which code the base's tests load", err)
	}
	for name, files := range parts {
		p.habits[name] = slices.ContainsFunc(files, func(file string) bool { return loaded[file] })
	}
	if err := p.holdNewParts(ctx, parts); err != nil {
		return nil, p.unanswered(ctx, "which new code the tests load", err)
	}
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !p.habits[name] }), nil
}

// holdNewParts is for folders of which the base has no habit. Such a part is held to the rules if spoiling it breaks a test at the head.
func (p *prover) holdNewParts(ctx context.Context, parts map[string][]string) error {
	spoilt := map[string]map[string][]byte{}
	for name, files := range parts {
		if data, _ := p.change.Source.Read(verify.After, name); len(files) == 0 && len(data) > 0 {
			top, _, _ := strings.Cut(path.Dir(name), "/")
			if spoilt[top] == nil {
				spoilt[top] = map[string][]byte{}
			}
			spoilt[top][name] = slices.Concat(data, []byte("\n"+noProgram))
		}
	}
	for _, top := range slices.Sorted(maps.Keys(spoilt)) {
		j := job{files: headOf(p.Content), limit: p.patience(), purpose: "to see whether they load " + top + "/"}
		j.files.Written = spoilt[top]
		run, err := p.run(ctx, j)
		for i, suite := range run {
			for name := range spoilt[top] {
				p.habits[name] = p.habits[name] || suite.breaksATestOf(p.result.Head[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// breaksATestOf leaves out a build that fails as a whole, which says nothing of what the tests load.
func (s SuiteResult) breaksATestOf(earlier SuiteResult) bool {
	now := s.outcomes()
	return slices.ContainsFunc(earlier.Tests, func(test testrun.Test) bool {
		unbuilt := test.File != "" && (slices.Contains(s.Unbuilt, test.File) || slices.Contains(s.Unbuilt, path.Dir(test.File)))
		return test.Outcome == testrun.Passed && (now[test.ID()] == testrun.Failed || now[test.ID()] == "" && unbuilt)
	})
}

// partOf lists the base's code, or its tests, in a path's language and in the nearest folder that has any.
// The root stands only for its own files: all of a project is no part of it.
func (p *prover) partOf(name string, tests bool) (files []string, err error) {
	if p.basePaths == nil {
		if p.basePaths, err = p.change.Source.Paths(verify.Before); err != nil {
			return nil, err
		}
	}
	language := verify.Language(name)
	alike := slices.DeleteFunc(slices.Clone(p.basePaths), func(other string) bool {
		return verify.Language(other) != language || verify.IsTestPath(other) != tests
	})
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		files = slices.DeleteFunc(slices.Clone(alike), func(other string) bool { return path.Dir(other) != dir })
		if len(files) == 0 && dir != "." {
			files = slices.DeleteFunc(slices.Clone(alike), func(other string) bool { return !strings.HasPrefix(other, dir+"/") })
		}
		if len(files) > 0 || dir == "." {
			break
		}
	}
	if at := slices.Index(files, name); at > 0 {
		files[0], files[at] = name, files[0]
	}
	return files, nil
}

// loadedAtBase says which of some files the base's tests load. The answer is kept, since placing the probes is slow.
func (p *prover) loadedAtBase(ctx context.Context, files []string) (loaded map[string]bool, err error) {
	if len(files) == 0 || p.base == nil {
		return nil, nil
	}
	kept, err := p.keptAbout(job{files: baseOf(p.Content)}, files)
	if err != nil {
		return nil, err
	}
	if loaded, found := kept.readLoaded(); found {
		return loaded, nil
	}
	loaded, sure, err := p.askBase(ctx, files)
	if sure && !slices.ContainsFunc(p.base, func(s SuiteResult) bool { return !s.Passed() }) {
		kept.writeLoaded(loaded)
	}
	return loaded, err
}

// askBase runs the base with probes in some files. Those that take none are spoilt instead, language by language.
// The answer is sure unless a run broke off.
func (p *prover) askBase(ctx context.Context, files []string) (loaded map[string]bool, sure bool, err error) {
	loaded, sure = map[string]bool{}, true
	whole := verify.Change{Source: inspect.Of(p.Repo, p.BaseTree, p.BaseTree, nil).Source}
	for _, name := range files {
		whole.Files = append(whole.Files, verify.FileChange{NewPath: name})
	}
	probed, err := newProbes(whole, false)
	if err != nil {
		return nil, false, err
	}
	const purpose = "on the base, to see what its tests load"
	if len(probed.Probes) > 0 {
		run, err := p.run(ctx, job{files: baseOf(p.Content), probes: probed, armed: none, limit: p.patience(), purpose: purpose})
		if err != nil {
			return nil, false, err
		}
		sure = sure && !run.isWorseThan(p.base)
		for probe := range run.ran() {
			loaded[probed.Probes[probe].Path] = true
		}
	}
	unprobed := map[string][]string{}
	for _, name := range files {
		if language := verify.Language(name); !slices.ContainsFunc(probed.Probes, func(probe verify.Probe) bool { return verify.Language(probe.Path) == language }) {
			unprobed[language] = append(unprobed[language], name)
		}
	}
	for _, language := range slices.Sorted(maps.Keys(unprobed)) {
		j := job{files: baseOf(p.Content), limit: p.patience(), purpose: purpose}
		j.files.Written = map[string][]byte{}
		for _, name := range unprobed[language] {
			j.files.Written[name] = []byte(noProgram)
		}
		run, err := p.run(ctx, j)
		if ctx.Err() != nil {
			return nil, false, err
		}
		sure = sure && err == nil
		for _, name := range unprobed[language] {
			loaded[name] = err != nil || run.isWorseThan(p.base)
		}
	}
	return loaded, sure, nil
}
