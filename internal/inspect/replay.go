package inspect

import (
	"errors"
	"fmt"
	"slices"

	"gitpf/gitstate"
	"gitpf/verify"
)

// Replayed is what verify would have said of a repository's past commits.
type Replayed struct {
	Commits int `json:"commits"`
	// Unreadable counts the commits left out because the clone lacks some of their files.
	Unreadable int `json:"unreadable"`
	// StubsBlocked and TestsBlocked count commits.
	StubsBlocked int       `json:"stubs_blocked"`
	TestsBlocked int       `json:"tests_blocked"`
	Blocked      []Blocked `json:"blocked"`
}

// Blocked is a past commit with its blocking findings.
type Blocked struct {
	Commit   gitstate.OID     `json:"commit"`
	Subject  string           `json:"subject"`
	Findings []verify.Finding `json:"findings"`
}

// Replay runs the stubs and tests checks on each of the newest commits that have one parent.
func Replay(repo *gitstate.Repo, tip string, count int, progress func(done, total int)) (Replayed, error) {
	replayed := Replayed{Blocked: []Blocked{}}
	all, err := Past(repo, tip, count)
	if err != nil {
		return replayed, err
	}
	for i, past := range all {
		progress(i, len(all))
		if err := replayed.add(repo, past); errors.Is(err, gitstate.ErrNotFound) {
			replayed.Unreadable++
		} else if err != nil {
			return replayed, fmt.Errorf("commit %s: %w", past.ID.Short(), err)
		}
	}
	return replayed, nil
}

func (r *Replayed) add(repo *gitstate.Repo, past gitstate.Commit) error {
	change, err := Between(repo, past.Parents[0], past.ID)
	if err != nil {
		return err
	}
	report, err := verify.Run(change, verify.Options{Checks: []string{verify.Stubs, verify.Tests}})
	if err != nil {
		return err
	}
	r.Commits++
	for check, blocked := range map[string]*int{verify.Stubs: &r.StubsBlocked, verify.Tests: &r.TestsBlocked} {
		if slices.ContainsFunc(report.Gaps, func(f verify.Finding) bool { return f.Check == check }) {
			*blocked++
		}
	}
	if len(report.Gaps) > 0 {
		r.Blocked = append(r.Blocked, Blocked{Commit: past.ID, Subject: past.Subject(), Findings: report.Gaps})
	}
	return nil
}

// Past lists the newest commits that have one parent, which is in this clone. The newest is first.
func Past(repo *gitstate.Repo, tip string, count int) ([]gitstate.Commit, error) {
	newest, err := commit(repo, tip)
	if err != nil {
		return nil, err
	}
	ids, err := repo.Recent(newest.ID, count)
	var all []gitstate.Commit
	for _, id := range ids {
		past, err := repo.Commit(string(id))
		if err != nil {
			return nil, err
		}
		// The first commit, also of a shallow clone, has nothing to be compared with.
		if len(past.Parents) == 0 {
			continue
		}
		if parent, err := repo.Lookup(string(past.Parents[0])); err != nil {
			return nil, err
		} else if parent != "" {
			all = append(all, past)
		}
	}
	return all, err
}
