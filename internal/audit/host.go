package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/forge"
	"gitpf/internal/lazy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// witness asks the repository's host, each thing once. After one question goes unanswered it asks no more.
type witness struct {
	host     forge.Host
	ctx      context.Context
	open     func(context.Context) (forge.Host, error)
	silence  error
	pulls    lazy.Memo[int, forge.Pull]
	standing lazy.Memo[int, []forge.Review]
}

func newWitness(ctx context.Context, open func(context.Context) (forge.Host, error)) *witness {
	w := &witness{ctx: ctx, open: open}
	if open == nil {
		w.silence = refusal.CannotCheck("NO_HOST", "an approval was given on a host, which cannot be asked from here").
			WithFix("merge the pull request on the host, or have the story approved with git pf review approve")
	}
	return w
}

func ask[T any](w *witness, question func() (T, error)) (answer T, err error) {
	if w.host == nil && w.silence == nil {
		w.host, w.silence = w.open(w.ctx)
	}
	if w.silence == nil {
		answer, w.silence = question()
	}
	return answer, w.silence
}

func (w *witness) pull(number int) (forge.Pull, error) {
	return w.pulls.Get(number, func() (forge.Pull, error) {
		return ask(w, func() (forge.Pull, error) { return w.host.Pull(w.ctx, number) })
	})
}

func (w *witness) mergedWith(commit gitstate.OID) ([]forge.Pull, error) {
	pulls, err := ask(w, func() ([]forge.Pull, error) { return w.host.PullsWith(w.ctx, commit) })
	return slices.DeleteFunc(pulls, func(p forge.Pull) bool { return p.State != forge.Merged }), err
}

func (w *witness) reviews(pull forge.Pull) ([]forge.Review, error) {
	return w.standing.Get(pull.Number, func() ([]forge.Review, error) {
		return ask(w, func() ([]forge.Review, error) { return forge.Standing(w.ctx, w.host, pull) })
	})
}

// ruling is the approval that covers some content, or else why there is none.
type ruling struct {
	approval *forge.Review
	rule     Rule
	why      string
}

// ruleOn looks for an approval of a pull request whose commit fits. An error means that nothing is known.
func (a *auditor) ruleOn(pull forge.Pull, fits func(seen gitstate.OID) (bool, error)) (ruling, error) {
	reviews, err := a.host.reviews(pull)
	if err != nil {
		return ruling{}, err
	}
	if at := slices.IndexFunc(reviews, func(r forge.Review) bool { return !r.Approves }); at >= 0 {
		return ruling{rule: Unapproved, why: fmt.Sprintf("%.60s still asks for changes to pull request %d", reviews[at].By.Login, pull.Number)}, nil
	}
	if len(reviews) == 0 {
		return ruling{rule: Unapproved, why: fmt.Sprintf("pull request %d has no approval from someone, other than its author, who may write to the repository", pull.Number)}, nil
	}
	var unknown error
	for _, review := range slices.Backward(reviews) {
		if err := a.obtain(pull, review.Saw); err != nil {
			unknown = err
		} else if same, err := fits(review.Saw); same || err != nil {
			return ruling{approval: &review}, err
		}
	}
	return ruling{rule: Stale, why: fmt.Sprintf("pull request %d was approved with other content than this", pull.Number)}, unknown
}

// obtain refuses a commit of a pull request that cannot be had.
func (a *auditor) obtain(pull forge.Pull, commit gitstate.OID) error {
	here, cause := project.Obtain(a.Repo, a.Remote, pull, commit)
	if here {
		return nil
	}
	missing := refusal.CannotCheck("NO_PULL_COMMIT", "commit %.12s of pull request %d cannot be had from %s", commit, pull.Number, a.Remote).
		WithFix("fetch it from a clone that has it, or have the pull request approved as it is now")
	if cause != nil {
		return missing.WithDetails(cause.Error())
	}
	return missing
}

// isTarget reports whether a branch on the host is the one that the policy guards.
func (a *auditor) isTarget(branch string) bool {
	target := a.Config.Branching.Target
	if target == "" {
		target, _ = a.Repo.RemoteDefaultBranch(a.Remote.Name)
	}
	return branch != "" && branch == target
}

// leaveOpen notes a question that got no answer, so that the audit cannot pass.
func (a *auditor) leaveOpen(cause error) { a.unanswered = cmp.Or(a.unanswered, cause) }

// settle gives the outcome where the host left a question open. A failure that is certain stays one.
func (a *auditor) settle() error {
	if a.unanswered == nil || len(a.report.Problems) == 0 {
		return a.unanswered
	}
	a.report.NotChecked = append(a.report.NotChecked, "approvals on the host: "+a.unanswered.Error())
	return nil
}
