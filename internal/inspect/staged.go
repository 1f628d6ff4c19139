package inspect

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/verify"
)

// Staged is what the author of the next commit adds. In a merge, that is what differs from git's own result.
type Staged struct {
	// Files are compared with base.
	Files []gitstate.FileChange

	repo *gitstate.Repo
	base gitstate.OID
	// Where git has no result to compare with, isContested is true of a path, and each parent is asked.
	isContested func(path string) bool
	parents     []gitstate.OID
}

// StagedOn compares the index with head, which is a commit or, before the first, the empty tree.
func StagedOn(repo *gitstate.Repo, head gitstate.OID) (s Staged, err error) {
	s = Staged{repo: repo, base: head, isContested: func(string) bool { return false }}
	incoming, err := repo.Incoming()
	if err != nil {
		return s, err
	}
	if len(incoming) > 0 {
		s.parents = append(slices.Clone(incoming), head)
		merged, err := repo.Merge(head, incoming[0])
		if err != nil && !gitstate.Refused(err) {
			return s, err
		}
		// Git has none for several branches at once, or for unrelated histories.
		if len(incoming) > 1 || merged.Tree == "" {
			s.isContested = func(string) bool { return true }
			return s, nil
		}
		s.base, s.isContested = merged.Tree, func(path string) bool { return slices.Contains(merged.Conflicts, path) }
		if len(merged.Conflicts) == 0 {
			s.parents = nil
		}
	}
	s.Files, err = repo.Staged(s.base)
	return s, err
}

// Paths lists, as they were and are, the files in which every difference is the author's.
func (s Staged) Paths() (paths []string) {
	for _, file := range s.Files {
		paths = append(paths, file.Old.Path, file.New.Path)
	}
	return slices.DeleteFunc(paths, s.isContested)
}

// Verify judges the author's part. In a file with a conflict, that is a finding which is new to every parent.
func (s Staged) Verify(options verify.Options) (verify.Report, error) {
	report, err := verify.Run(Of(s.repo, s.base, gitstate.Index, s.Files), options)
	if err != nil || len(s.parents) == 0 {
		return report, err
	}
	var shared []verify.Finding
	for i, parent := range s.parents {
		change, err := Between(s.repo, parent, gitstate.Index)
		if err != nil {
			return report, err
		}
		found, err := verify.Run(change, options)
		if err != nil {
			return report, err
		}
		if i == 0 {
			shared = slices.Clone(found.Findings)
		}
		shared = slices.DeleteFunc(shared, func(f verify.Finding) bool {
			return !s.isContested(f.Path) || !slices.ContainsFunc(found.Findings, func(other verify.Finding) bool {
				return other.Rule == f.Rule && other.Path == f.Path && other.Message == f.Message
			})
		})
		if len(shared) == 0 {
			break
		}
	}
	certain := slices.DeleteFunc(report.Findings, func(f verify.Finding) bool { return s.isContested(f.Path) })
	return report.With(append(certain, shared...)), nil
}
