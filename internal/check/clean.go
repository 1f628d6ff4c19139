package check

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// Uncommitted lists what a test run would see and a commit would not: changes to
// tracked files, and source files that were written since the story started.
func Uncommitted(repo *gitstate.Repo, storyID string) (gitstate.Status, error) {
	status, err := repo.Status()
	if err != nil {
		return status, err
	}
	if status.Untracked, err = NewSinceStart(repo, storyID, status.Untracked); err != nil {
		return status, err
	}
	status.Untracked = slices.DeleteFunc(status.Untracked, func(name string) bool {
		return !isSource(name) && (!isNested(name) || nestedSources(repo, name) == "")
	})
	return status, nil
}

// UncommittedError is the refusal of work that a commit would mend.
type UncommittedError struct {
	Refusal *refusal.Error
	Work    gitstate.Status
}

func (e *UncommittedError) Error() string { return e.Refusal.Error() }

func (e *UncommittedError) Unwrap() error { return e.Refusal }

func needsCommit(work gitstate.Status, what string, names []string) error {
	return &UncommittedError{refusal.New("UNCOMMITTED", "there are uncommitted %s: %s", what, listed(names)).WithFix(`git pf commit -t TYPE -m "what changed" PATH`), work}
}

// RequireCommitted refuses a work tree that differs from HEAD in what Uncommitted lists.
func RequireCommitted(repo *gitstate.Repo, storyID string) error {
	var overlooked errgroup.Group
	overlooked.Go(refusal.Guarded(func() error { return requireNoneConcealed(repo, storyID) }))
	status, err := Uncommitted(repo, storyID)
	switch concealed := overlooked.Wait(); {
	case err != nil:
		return err
	case len(status.Modified) > 0 && repo.FilesMatchHead():
		return refusal.New("UNCOMMITTED", "the index holds uncommitted changes that the files do not, as a formatter's hook may leave it: %s", listed(status.Modified)).
			WithFix("git reset, which keeps the files")
	case len(status.Modified) > 0:
		return needsCommit(status, "changes", status.Modified)
	case slices.ContainsFunc(status.Untracked, isNested):
		return nestedRefusal(status.Untracked[slices.IndexFunc(status.Untracked, isNested)])
	case len(status.Untracked) > 0:
		return needsCommit(status, "new source files", status.Untracked)
	default:
		return concealed
	}
}

func requireNoneConcealed(repo *gitstate.Repo, storyID string) error {
	if inside, err := NewInSubmodules(repo, storyID); err != nil {
		return err
	} else if len(inside) > 0 {
		return dirtyRefusal(listed(inside), "SUBMODULE")
	}
	concealed, err := repo.Concealed(isSource)
	if err != nil {
		return err
	}
	if concealed, err = NewSinceStart(repo, storyID, concealed); err != nil || len(concealed) == 0 {
		return err
	}
	return refusal.New("UNCOMMITTED", "there are uncommitted changes that git was told to overlook: %s", listed(concealed)).
		WithFix("git update-index --no-assume-unchanged PATH (or --no-skip-worktree), then commit or restore them")
}

func isToolOutput(name string) bool {
	folders := strings.Fields("node_modules __pycache__ .venv venv .tox .nox .pytest_cache .mypy_cache .ruff_cache " +
		"htmlcov lcov-report .nyc_output .next .gradle")
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool { return slices.Contains(folders, dir) }) ||
		strings.Contains("/"+name, "/target/debug/") || strings.Contains("/"+name, "/target/generated-")
}

// isSource reports whether a file can change what the tests do.
func isSource(name string) bool {
	endings := strings.Fields(".go .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .py .pyi .rs .java .kt .kts .scala .groovy " +
		".rb .php .c .h .cc .cpp .cxx .hh .hpp .cs .fs .swift .m .mm .dart .ex .exs .erl .hs .ml .clj .lua .pl .pm .t .r .zig " +
		".sh .bash .bats .sql .prisma .proto .mk")
	runnerSettings := strings.Fields("go.mod go.work package.json .npmrc .mocharc.json .mocharc.yml .mocharc.yaml jest.config.json " +
		"pytest.ini .pytest.ini tox.ini setup.cfg pyproject.toml cargo.toml pom.xml makefile gnumakefile")
	base := strings.ToLower(path.Base(name))
	return slices.Contains(endings, path.Ext(base)) || slices.Contains(runnerSettings, base)
}
