package audit

import (
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/forge"
	"gitpf/internal/refusal"
)

const (
	// mostStrays is how many commits of no pull request the host is asked about. Each of them fails the audit.
	mostStrays = 25
	// mostTrailing is how many commits that need no approval are tried as the end of a pull request.
	mostTrailing = 20
)

// inquiry is the search for pull requests that cover what no story does.
type inquiry struct {
	// surveying is set during a first walk, which only fills wanted.
	surveying bool
	// wanted holds the commits that no story covers, and the merges that bring them.
	wanted map[gitstate.OID]bool
	asked  map[gitstate.OID]bool
	// refused says, for the commits of a pull request, why it does not cover them.
	refused map[gitstate.OID]Problem
	// ledgerless holds the stories that approved pull requests name, and whose ledgers are elsewhere, as in a fork.
	ledgerless map[string]bool
	strays     int
}

// coverWithPulls walks the range by the ledgers alone, and again with the host's help only if that leaves something over.
func (a *auditor) coverWithPulls() error {
	a.inquiry = inquiry{
		surveying: true, wanted: map[gitstate.OID]bool{}, asked: map[gitstate.OID]bool{},
		refused: map[gitstate.OID]Problem{}, ledgerless: map[string]bool{},
	}
	err := a.cover(a.Start, a.Tip)
	if a.surveying = false; err != nil || len(a.wanted) == 0 {
		return err
	}
	a.spans = nil
	clear(a.visited)
	clear(a.loaded) // An approval counts the merges that were spent on it.
	return a.cover(a.Start, a.Tip)
}

func (a *auditor) want(steps []gitstate.Step) {
	for _, step := range steps {
		if a.needingApproval(step.Files) != "" {
			a.wanted[step.ID] = true
		}
	}
}

// hostLine is a line of commits, and what the host's word has settled of it.
type hostLine struct {
	from  gitstate.OID
	steps []gitstate.Step
	index map[gitstate.OID]int
	// weights[i] is the weight of the first i steps.
	weights []uint64
	// taken holds the steps that an approved pull request made, or of which the host did not say.
	taken map[int]bool
	// spans is keyed by each one's last step.
	spans map[int]span
}

func (l *hostLine) isTaken(i int) bool { return l.taken[i] }

func (l *hostLine) take(p *place) {
	for i := p.first; i <= p.last; i++ {
		l.taken[i] = true
	}
}

// endOf returns the step with which a pull request ends, or -1.
func (l *hostLine) endOf(pull forge.Pull) int {
	if at, found := l.index[pull.Landed]; found && pull.State == forge.Merged {
		return at
	} else if at, found := l.index[pull.Tip]; found {
		return at
	}
	return -1
}

// askAbout finds the pull requests behind a line's wanted commits. It goes from the newest back, since a pull request's
// last commit tells of all the others.
func (a *auditor) askAbout(from gitstate.OID, steps []gitstate.Step) *hostLine {
	l := &hostLine{from: from, steps: steps}
	if a.surveying || !slices.ContainsFunc(steps, func(step gitstate.Step) bool { return a.wanted[step.ID] && !a.asked[step.ID] }) {
		return l
	}
	l.index, l.weights, l.taken, l.spans = map[gitstate.OID]int{}, []uint64{0}, map[int]bool{}, map[int]span{}
	for i, step := range steps {
		l.index[step.ID] = i
	}
	var unsure error
	if steps[len(steps)-1].ID == a.Tip {
		for _, number := range a.Pulls {
			if err := a.placeNamed(l, number); err != nil {
				unsure = err
			}
		}
	}
	for i, step := range slices.Backward(steps) {
		if !a.wanted[step.ID] || a.asked[step.ID] || l.isTaken(i) {
			continue
		}
		// A pull request that could not be placed may have made any of the older steps.
		if unsure == nil {
			unsure = a.placeMerged(l, i)
		}
		if unsure != nil {
			a.leaveOpen(unsure)
			l.taken[i] = true
		}
	}
	return l
}

// placeNamed is for a pull request whose own check this audit is. Its target may be any branch at which the range starts.
func (a *auditor) placeNamed(l *hostLine, number int) error {
	pull, err := a.host.pull(number)
	if err != nil || pull.State == forge.Closed {
		return err
	}
	if !a.isTarget(pull.Base) && !a.startsAt(pull.Base) {
		a.refused[pull.Tip] = Problem{Rule: Unapproved, Commit: pull.Tip, Message: elsewhere(number, pull.Base)}
		return nil
	}
	return a.placePull(l, pull)
}

func (a *auditor) startsAt(branch string) bool {
	if !gitstate.ValidBranch(branch) {
		return false
	}
	tip, _ := a.Repo.Lookup("refs/remotes/" + a.Remote.Name + "/" + branch)
	return tip == a.Start
}

// placeMerged asks which pull request brought a step. Gitea knows only the last commit of each, which may need no approval itself.
func (a *auditor) placeMerged(l *hostLine, at int) error {
	if a.strays >= mostStrays {
		return refusal.CannotCheck("TOO_MANY_STRAYS", "%d commits came by no pull request, so the host was not asked about older ones", a.strays).WithFix("audit a shorter range")
	}
	wanted := l.steps[at]
	for i := at; i < min(len(l.steps), at+1+mostTrailing); i++ {
		step := l.steps[i]
		if i > at && (isMerge(wanted) || a.asked[step.ID] || l.isTaken(i) || a.needingApproval(step.Files) != "") {
			break
		}
		a.asked[step.ID] = true
		pulls, err := a.host.mergedWith(step.ID)
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			if end, landed := l.index[pull.Landed]; !landed || end < at || l.isTaken(end) {
				continue
			} else if a.isTarget(pull.Base) {
				return a.placePull(l, pull)
			}
			a.refused[wanted.ID] = Problem{Rule: Unapproved, Commit: pull.Landed, Message: elsewhere(pull.Number, pull.Base)}
		}
	}
	if !isMerge(wanted) {
		a.strays++
	}
	return nil
}

// placePull takes the steps that a pull request's approval covers, or notes why it covers none.
func (a *auditor) placePull(l *hostLine, pull forge.Pull) error {
	var found *place
	verdict, err := a.ruleOn(pull, func(seen gitstate.OID) (_ bool, err error) {
		found, err = a.locate(l, pull, seen)
		return found != nil, err
	})
	switch {
	case err != nil:
		if found = a.extent(l, pull); found == nil {
			return err
		}
		if slices.ContainsFunc(l.steps[found.first:found.last+1], func(step gitstate.Step) bool { return a.wanted[step.ID] }) {
			a.leaveOpen(err)
			l.take(found)
		}
		return nil
	case verdict.approval == nil:
		a.refuse(l, pull, verdict)
		return nil
	}
	end := l.steps[found.last]
	s := span{
		Change: branching.Change{From: found.onto.Tree, To: end.Tree}, after: found.onto.ID, onto: l.from, last: end.ID,
		pull: &approvedPull{Pull: pull, review: *verdict.approval, shown: found.shown},
	}
	if s.files, err = a.Repo.Diff(s.From, s.To); err != nil {
		return err
	}
	if err := a.findStories(s); err != nil {
		return err
	}
	// A fast-forward to a branch that had merged the target in leaves the target's commits on a side.
	if parents := l.steps[found.first].Parents; len(parents) > 0 && parents[0] != s.after {
		if err := a.cover(parents[0], s.after); err != nil {
			return err
		}
	}
	l.take(found)
	l.spans[found.last] = s
	return nil
}

// extent finds the steps that a pull request made, approved or not. It is nil where they cannot be told.
func (a *auditor) extent(l *hostLine, pull forge.Pull) *place {
	if a.obtain(pull, pull.Tip) != nil {
		return nil
	}
	found, _ := a.locate(l, pull, pull.Tip)
	return found
}

// refuse marks the commits of a pull request that covers nothing, so that the host is not asked about each.
func (a *auditor) refuse(l *hostLine, pull forge.Pull, verdict ruling) {
	last := l.endOf(pull)
	var made []gitstate.Commit
	if found := a.extent(l, pull); found != nil {
		last = found.last
		made, _ = a.Repo.Commits(l.steps[last].ID, found.onto.ID) // Without them, it only asks more.
	}
	if last < 0 {
		return
	}
	for _, commit := range append(made, l.steps[last].Commit) {
		a.asked[commit.ID], a.refused[commit.ID] = true, Problem{Rule: verdict.rule, Commit: l.steps[last].ID, Message: verdict.why}
	}
}
