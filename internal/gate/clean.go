package gate

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// Uncommitted lists what a test run would see and a commit would not: changes to
// tracked files, and source files that appeared since the story started.
func Uncommitted(repo *gitstate.Repo, storyID string) (gitstate.Status, error) {
	status, err := repo.Status()
	if err != nil {
		return status, err
	}
	if status.Untracked, err = NewSinceStart(repo, storyID, status.Untracked); err != nil {
		return status, err
	}
	status.Untracked = slices.DeleteFunc(status.Untracked, func(name string) bool { return !isSource(name) })
	return status, nil
}

// RequireCommitted refuses a work tree that differs from HEAD in what Uncommitted lists.
func RequireCommitted(repo *gitstate.Repo, storyID string) error {
	status, err := Uncommitted(repo, storyID)
	switch {
	case err != nil:
		return err
	case len(status.Modified) > 0:
		return refusal.New("UNCOMMITTED", "there are uncommitted changes: %s", listed(status.Modified)).
			WithFix(`git pf commit -t TYPE -m "what changed" PATH`)
	case len(status.Untracked) > 0:
		return refusal.New("UNCOMMITTED", "there are uncommitted new source files: %s", listed(status.Untracked)).
			WithFix(`git pf commit -t TYPE -m "what changed" PATH, or delete or ignore them`)
	}
	return nil
}

// RememberUntracked notes the files that lie about as a story starts. Their names
// are nobody else's business, so they stay out of the ledger.
func RememberUntracked(repo *gitstate.Repo, storyID string, untracked []string) error {
	return gitstate.WriteLocal(untrackedPath(repo, storyID), []byte(strings.Join(untracked, "\x00")))
}

// NewSinceStart leaves out the untracked files that were there when the story
// started, and what tools leave behind.
func NewSinceStart(repo *gitstate.Repo, storyID string, untracked []string) ([]string, error) {
	old := map[string]bool{}
	if storyID != "" {
		remembered, err := os.ReadFile(untrackedPath(repo, storyID))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for name := range strings.SplitSeq(string(remembered), "\x00") {
			old[name] = true
		}
	}
	return slices.DeleteFunc(untracked, func(name string) bool { return old[name] || isToolOutput(name) }), nil
}

func untrackedPath(repo *gitstate.Repo, storyID string) string {
	return repo.WorktreePath("untracked", storyID)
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
