package gitstate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WorkCommit describes a commit of the user's files.
type WorkCommit struct {
	Message string
	// Paths are files or folders from the root. With none, what is staged is committed.
	Paths []string
	// Ignored lets in paths that .gitignore names.
	Ignored bool
	// SkipHooks leaves out the pre-commit and commit-msg hooks.
	SkipHooks bool
}

// CommitWork commits as git commit does, and returns what git and the hooks said.
// What is staged outside Paths stays staged.
func (r *Repo) CommitWork(work WorkCommit) (commit OID, said string, err error) {
	if _, err := r.Identity(); err != nil {
		return "", "", err
	}
	var before []FileChange
	if head, _ := r.Head(); head.Commit != "" && len(work.Paths) > 0 {
		if before, err = r.Staged(head.Commit); err != nil {
			return "", "", err
		}
	}
	var leftOut map[string]bool
	if !work.Ignored {
		if leftOut, err = r.untracking(before, work.Paths); err != nil {
			return "", "", err
		}
	}
	var output strings.Builder
	if err := r.addFresh(work, leftOut, &output); err != nil {
		return "", output.String(), err
	}

	c := call{args: []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}, stdin: r.mask(work.Message), asUser: true, said: &output}
	if work.SkipHooks {
		c.args = append(c.args, "--no-verify")
	}
	if leftOut != nil {
		index, err := r.partialIndex(before, work.Paths)
		defer os.Remove(index)
		if err != nil {
			return "", "", err
		}
		c.env = []string{"GIT_INDEX_FILE=" + index}
	} else if len(work.Paths) > 0 {
		c.args = slices.Concat(c.args, []string{"--only", "--"}, pathspecs(work.Paths))
	}
	if err := r.change(c); err != nil {
		return "", strings.ReplaceAll(output.String(), literally, ""), err
	}
	head, err := r.Head()
	if err == nil && len(work.Paths) > 0 && !work.SkipHooks {
		err = r.takeHooksEdits(head.Commit, before, work.Paths)
	}
	return head.Commit, output.String(), err
}

func (r *Repo) addFresh(work WorkCommit, leftOut map[string]bool, said *strings.Builder) error {
	var fresh []string
	for _, path := range work.Paths {
		// A tracked file needs no git add, which would refuse it in an ignored folder.
		tracked, err := r.Lookup(FileName(Index, path))
		if err != nil {
			return err
		}
		if info, err := os.Lstat(filepath.Join(r.Root, path)); err == nil && (tracked == "" || info.IsDir()) && !leftOut[path] {
			fresh = append(fresh, path)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	args := []string{"add", "--pathspec-from-file=-", "--pathspec-file-nul"}
	if work.Ignored {
		args = append(args, "--force")
	}
	return r.change(call{args: args, stdin: strings.Join(pathspecs(fresh), "\x00"), said: said})
}

const literally = ":(top,literal)"

func pathspecs(paths []string) (specs []string) {
	for _, path := range paths {
		specs = append(specs, literally+path)
	}
	return specs
}

// Covers reports whether a file is one of paths, or in one. The path "" is the root.
func Covers(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return path == "" || strings.HasPrefix(file+"/", path+"/") })
}

// takeHooksEdits brings the index up to a commit of named paths. Git runs its hooks on a
// temporary index, so what a formatter staged there would show as a staged undo of it.
func (r *Repo) takeHooksEdits(commit OID, stagedBefore []FileChange, paths []string) error {
	staged, err := r.Staged(commit)
	if err != nil {
		return err
	}
	users := map[string]bool{}
	for _, change := range stagedBefore {
		users[change.Old.Path], users[change.New.Path] = true, true
	}
	var stale []string
	for _, change := range staged {
		for _, name := range []string{change.Old.Path, change.New.Path} {
			if name != "" && (Covers(paths, name) || !users[name]) {
				stale = append(stale, name)
			}
		}
	}
	return r.unstage(stale)
}

func (r *Repo) unstage(files []string, env ...string) error {
	if len(files) == 0 {
		return nil
	}
	return r.change(call{args: []string{"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"}, stdin: strings.Join(pathspecs(files), "\x00"), env: env})
}
