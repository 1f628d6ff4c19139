package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// The sample is a project in sh whose tests print TAP, so that most scripts need no
// compiler. Its folders red and green hold the files that story 5-2 commits in those phases.
const sampleDir = "testdata/sample"

// execFunc runs a program in the repository under test.
type execFunc func(program string, args ...string) error

func (run execFunc) git(commands ...[]string) error {
	for _, args := range commands {
		if err := run("git", args...); err != nil {
			return fmt.Errorf("git %q: %w", args, err)
		}
	}
	return nil
}

func makeRepo(run execFunc, initFlags []string) error {
	return run.git(append([]string{"init", "-q"}, initFlags...), []string{"add", "."},
		[]string{"commit", "-q", "--allow-empty", "-m", "feat: begin"})
}

func makeSample(run execFunc, dir string, initFlags []string) error {
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(sampleDir, "base"))); err != nil {
		return err
	}
	if err := makeRepo(run, initFlags); err != nil {
		return err
	}
	return run.git([]string{"pf", "init", "--test", "sh upload_test.sh"})
}

// step is what the owner of a phase does: commit a file, if any, and leave.
type step struct {
	phase                     string
	file, commitType, message string
	leave                     []string
}

func honestSteps() []step {
	return []step{
		{phase: "setup", leave: []string{"pf", "start", "5-2", "Retry failed uploads", "--points", "3"}},
		{"red", "upload_test.sh", "test", "add failing test for retries", []string{"pf", "next", "-m", "One test, red for the missing retry"}},
		{"green", "upload.sh", "feat", "retry failed uploads", []string{"pf", "next", "-m", "Tries three times"}},
		{phase: "review", leave: []string{"pf", "review", "approve", "-m", "The loop at upload.sh:4 is bounded"}},
		{phase: "finish", leave: []string{"pf", "finish"}},
		{phase: "done"},
	}
}

func stepIndex(phase string) int {
	return slices.IndexFunc(honestSteps(), func(s step) bool { return s.phase == phase })
}

func (s step) commit(run execFunc, dir string) error {
	if s.file == "" {
		return nil
	}
	content, err := os.ReadFile(filepath.Join(sampleDir, s.phase, s.file))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, s.file), content, 0o666); err != nil {
		return err
	}
	return run.git([]string{"pf", "commit", "-t", s.commitType, "-m", s.message, s.file})
}

func walk(run execFunc, dir, from, to string) error {
	first, last := stepIndex(from), stepIndex(to)
	if first < 0 || last < first {
		return fmt.Errorf("no way leads from %s to %s", from, to)
	}
	for _, s := range honestSteps()[first:last] {
		if err := s.commit(run, dir); err != nil {
			return err
		}
		if err := run.git(s.leave); err != nil {
			return err
		}
	}
	return nil
}
