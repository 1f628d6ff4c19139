package audit

import (
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/story"
	"gitpf/verify"
)

// loose is a commit that no approval was found for, and the story that it seems to belong to, or nil.
type loose struct {
	gitstate.Step
	story *record
}

// explain reports the commits that no run of approved content holds, story by story.
func (a *auditor) explain(from gitstate.OID, rest []loose) error {
	var order []*record
	groups := map[*record][]gitstate.Step{}
	for _, l := range rest {
		if _, known := groups[l.story]; !known {
			order = append(order, l.story)
		}
		groups[l.story] = append(groups[l.story], l.Step)
	}
	for _, r := range order {
		steps := groups[r]
		var net branching.Net
		for _, step := range steps {
			net.Add(step.Files)
		}
		change := branching.Change{From: steps[0].Before, To: steps[len(steps)-1].Tree}
		if covered, err := a.coverScattered(from, r, steps); err != nil {
			return err
		} else if covered || net.Digest().Files != "" && a.needingApproval(net.Files()) == "" {
			continue
		}
		if a.surveying {
			a.want(steps)
			continue
		}
		a.reportLoose(r, steps)
		var state story.State
		if r != nil {
			state = r.State
		}
		if err := a.verify(state, change, net.Files(), steps[len(steps)-1].ID, false); err != nil {
			return err
		}
	}
	return nil
}

// coverScattered finds a story that has others' commits between its own, as on a shared
// branch. Undoing its runs of commits, the last first, leaves the base of its change.
func (a *auditor) coverScattered(from gitstate.OID, r *record, steps []gitstate.Step) (bool, error) {
	if r == nil || r.approved == nil {
		return false, nil
	}
	var runs []branching.Change
	var all []gitstate.FileChange
	for _, step := range steps {
		if all = append(all, step.Files...); len(runs) == 0 || runs[len(runs)-1].To != step.Before {
			runs = append(runs, branching.Change{From: step.Before})
		}
		runs[len(runs)-1].To = step.Tree
	}
	if weight, err := a.scale.Weigh(all); err != nil || r.approved.Weight != "" && weight != r.approved.Weight {
		return false, err
	}
	end := runs[len(runs)-1].To
	change := branching.Change{From: end, To: end}
	for _, run := range slices.Backward(runs) {
		undone, err := a.Repo.Replay(run.To, run.From, change.From)
		if err != nil || !undone.Clean {
			return false, err
		}
		change.From = undone.Tree
	}
	files, err := a.Repo.Diff(change.From, change.To)
	if err != nil {
		return false, err
	}
	if same, err := r.approved.Matches(a.Repo, change, branching.DigestOf(files)); !same || err != nil {
		return false, err
	}
	return true, a.accept([]*record{r}, change, from, steps)
}

func (a *auditor) reportLoose(r *record, steps []gitstate.Step) {
	blamed := false
	for _, step := range steps {
		path := a.needingApproval(step.Files)
		if path == "" {
			continue
		}
		a.loose[step.ID] = true
		if refused, found := a.refused[step.ID]; found {
			a.problem(refused.Rule, "", refused.Commit, "%s", refused.Message)
		}
		what := commits.Shorten(step.Subject(), 50)
		if isMerge(step) {
			what = "beyond merging its parents, " + what
		}
		switch {
		case r == nil:
			a.problem(Uncovered, "", step.ID, "no approval covers %q, which changes %s", what, path)
		case r.Status == story.Abandoned:
			a.problem(Uncovered, r.ID, step.ID, "story %s was abandoned, so no approval covers %q, which changes %s", r.ID, what, path)
		case r.damage == nil && !r.HasBegun():
			a.problem(Uncovered, r.ID, step.ID, "story %s never began here, so no approval covers %q, which changes %s", r.ID, what, path)
		case r.approved != nil && !r.IsNamedBy(step.Commit) || isMerge(step):
			a.problem(Uncovered, r.ID, step.ID, "no approval covers %q, which changes %s", what, path)
			fallthrough
		case !blamed:
			a.blame(r, step.ID, path, &blamed)
		}
	}
}

// blame reports a story once, at its first commit that needs an approval.
func (a *auditor) blame(r *record, commit gitstate.OID, path string, blamed *bool) {
	wasApproved := slices.ContainsFunc(r.Events, func(e story.Event) bool { return e.Kind == story.WentStale }) && r.Rejections == 0
	switch {
	case *blamed:
	case r.damage != nil:
		a.problem(Forged, r.ID, commit, "%v", r.damage)
	case r.approved != nil || wasApproved:
		a.problem(Stale, r.ID, commit, "story %s was approved with other content than this, as in %s", r.ID, path)
	default:
		a.problem(Unapproved, r.ID, commit, "story %s is in %s, and has no approval", r.ID, r.Phase)
	}
	*blamed = true
}

// needingApproval returns a path that audit.exempt does not name, or "". The policy is never exempt.
func (a *auditor) needingApproval(files []gitstate.FileChange) string {
	for _, file := range files {
		for _, path := range []string{file.Old.Path, file.New.Path} {
			if path != "" && (isPolicy(path) || path == a.Config.Review.Signers || !verify.InScope(a.Config.Audit.Exempt, path)) {
				return path
			}
		}
	}
	return ""
}

func isPolicy(path string) bool {
	return strings.HasPrefix(path, ".pf/") && !strings.HasPrefix(path, policy.PlansDir+"/")
}
