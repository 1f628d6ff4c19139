package gitstate

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Step is a commit, with what it changes in its first parent. Renames are not followed.
type Step struct {
	Commit
	// Before is the first parent's tree.
	Before OID
	Files  []FileChange
}

// Line lists tip's first-parent history, oldest first, down to what an excluded
// commit reaches. It takes two processes, however long the line is.
func (r *Repo) Line(tip OID, excluded ...OID) ([]Step, error) {
	list, err := r.listCommits("--first-parent", tip, excluded)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	steps := make([]Step, len(list))
	var pairs strings.Builder
	for i, commit := range list {
		steps[i].Commit = commit
		pairs.WriteString(string(commit.ID))
		if len(commit.Parents) > 0 {
			pairs.WriteString(" " + string(commit.Parents[0]))
		}
		pairs.WriteString("\n")
		if i > 0 {
			steps[i].Before = list[i-1].Tree
		} else if steps[i].Before, err = r.TreeBefore(commit); err != nil {
			return nil, err
		}
	}
	out, err := r.run(call{stdin: pairs.String(), args: []string{
		"diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none",
	}})
	// Each commit's id is followed by pairs of a ":" field and a path.
	rest := fields(out)
	for i := 0; err == nil && i < len(steps) && len(rest) > 0; i++ {
		end := 1
		for end < len(rest) && strings.HasPrefix(rest[end], ":") {
			end += 2
		}
		steps[i].Files, rest = parseRawDiff(rest[1:end]), rest[end:]
	}
	return steps, err
}

// AddedLines counts the lines that each file gains between two trees.
func (r *Repo) AddedLines(from, to OID) (map[string]int, error) {
	out, err := r.read("diff-tree", "-r", "-z", "--numstat", "--find-renames", string(from), string(to), "--")
	added := map[string]int{}
	for rest := fields(out); len(rest) > 0; rest = rest[1:] {
		counts := strings.SplitN(rest[0], "\t", 3)
		path := counts[len(counts)-1]
		if path == "" && len(rest) > 2 {
			path, rest = rest[2], rest[2:]
		}
		added[path], _ = strconv.Atoi(counts[0])
	}
	return added, err
}

// IsShallow reports whether some history was left out of the clone.
func (r *Repo) IsShallow() bool {
	info, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil && info.Size() > 0
}
