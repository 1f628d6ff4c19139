package audit

import (
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// RequireLandable refuses commits that are about to reach the target from this
// clone. Content of no story only warns here: the server's audit has the last word.
func RequireLandable(ctx context.Context, p *project.Project, target, tip gitstate.OID) error {
	job, err := NewJob(p, target, tip)
	if err != nil || !job.HasPolicy {
		return err
	}
	if job.FindsPulls {
		// What the host has merged is not this push's to answer for, as when a fork or a mirror catches up.
		if job.Start, err = pastPublished(p.Repo, job); err != nil {
			return err
		}
		job.FindsPulls = false
	}
	if job.Roster, err = p.Roster(); err != nil {
		return err
	}
	defer job.Roster.Close()
	report, err := job.Run(ctx)
	if err != nil {
		return err
	}
	report.Problems = slices.DeleteFunc(report.Problems, func(problem Problem) bool {
		if problem.Rule == Uncovered {
			p.Observer.Warn("%s", problem)
		}
		return problem.Rule == Uncovered
	})
	return report.Refusal()
}

// pastPublished moves a job's start over the commits that the target on the host already has.
func pastPublished(repo *gitstate.Repo, job Job) (gitstate.OID, error) {
	published, err := repo.Lookup("refs/remotes/" + job.Remote.Name + "/" + job.Config.Branching.Target)
	if published == "" {
		return job.Start, err
	}
	shared, _ := repo.MergeBase(job.Tip, published) // With none, all is new.
	if shared == "" {
		return job.Start, nil
	}
	if later, err := repo.IsAncestor(job.Start, shared); !later {
		return job.Start, err
	}
	return shared, nil
}

// IsSigned reports whether a key in review.signers signed an event of a story, or the policy names none.
func IsSigned(p *project.Project, state story.State, event gitstate.OID) (bool, error) {
	config, source, err := p.ConfigFor(state)
	if err != nil {
		return false, err
	}
	signers, err := policy.Signers(p.Repo, config, source)
	if err != nil || signers == nil {
		return err == nil, err
	}
	return p.Repo.SignedBy(event, signers)
}

// RequireSigned refuses an approval that the audit would not take. For one from the host, the audit asks the host instead.
func RequireSigned(p *project.Project, state story.State) error {
	if state.Approval == nil || state.Approval.Host != nil {
		return nil
	}
	if signed, err := IsSigned(p, state, state.Approval.Stored()); signed || err != nil {
		return err
	}
	return refusal.New("NOT_SIGNED", "the approval is not signed by a key in review.signers").
		WithFix(`a signer sets user.signingkey and gpg.format=ssh, then git pf reopen --to %s --reason "sign", and approves`, state.Approval.Phase)
}
