package flow

import (
	"context"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/gate"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// AuditRequest picks the commits to audit. An empty Range is what HEAD adds to the target.
type AuditRequest struct {
	Range                string
	Fetch, Rerun, Strict bool
}

// Audit checks a range against the ledger and the policy at its start, and trusts no summary.
func (p *Project) Audit(ctx context.Context, request AuditRequest) (audit.Report, error) {
	if p.Repo.IsShallow() {
		return audit.Report{}, refusal.CannotCheck("SHALLOW", "this clone is shallow, and an audit needs its history").WithFix("%s", inspect.FetchCommand(p.Repo))
	}
	span, err := p.auditRange(request.Range)
	if err != nil {
		return audit.Report{}, err
	}
	if span.Start == span.Tip {
		p.Observer.Warn("the range holds no commits, so there is nothing to audit; to name one: git pf audit A..B")
	}
	job, err := p.auditJob(span.Start, span.Tip)
	if err != nil {
		return audit.Report{}, err
	}
	job.Strict = request.Strict
	// The audited branch must not choose which ledgers are fetched.
	remote, err := p.remote("", job.Config)
	switch {
	case refusal.HasCode(err, codeNoRemote):
	case !request.Fetch:
		job.MayBeBehind = true
	case err != nil:
		return audit.Report{}, err
	default:
		if _, err := p.receive(remote); err != nil {
			return audit.Report{}, err
		}
	}
	if request.Rerun {
		if job.Runner, err = p.rerunner(job.Config); err != nil {
			return audit.Report{}, err
		}
	}
	return job.Run(ctx)
}

// auditRange starts by default at the target as the remote has it. The policy on the remote's
// default branch names that target, since the audited branch could name itself.
func (p *Project) auditRange(written string) (inspect.Range, error) {
	if written != "" {
		return p.parseRange(written)
	}
	config := p.localConfig()
	if published, _, err := p.configAt("refs/remotes/origin/HEAD"); err == nil {
		config = published
	}
	if config.Branching.Target == "" {
		return p.parseRange("")
	}
	tips, err := p.targetTips(config.Branching.Target)
	if err != nil {
		return inspect.Range{}, err
	}
	return p.parseRange(string(tips[len(tips)-1]))
}

func (p *Project) rerunner(config policy.Config) (*gate.Runner, error) {
	if p.Repo.Root == "" {
		return nil, refusal.CannotCheck("NO_WORK_TREE", "--rerun needs a work tree").WithFix("run it in a checkout")
	}
	summary, _, _ := p.active()
	if err := gate.RequireCommitted(p.Repo, summary.Story); err != nil {
		refused := refusal.From(err)
		if refused != nil {
			refused.Kind = refusal.Unchecked
		}
		return nil, err
	}
	tree, err := p.Repo.Lookup("HEAD^{tree}")
	return &gate.Runner{Repo: p.Repo, Config: config.Test, Observer: p.Observer, Story: summary.Story, Tree: tree, Fresh: true}, err
}

// auditJob takes the policy and the signers from start.
func (p *Project) auditJob(start, tip gitstate.OID) (audit.Job, error) {
	job := audit.Job{Repo: p.Repo, Ledgers: p.store, Start: start, Tip: tip, Workflows: p.catalogAt}
	found, err := p.Repo.Lookup(gitstate.FileName(start, policy.ConfigPath))
	if job.HasPolicy = found != ""; err != nil {
		return job, err
	}
	if job.Config, err = p.optionalConfig(start); err != nil {
		return job, err
	}
	if err := job.Config.Allows(p.Version); err != nil {
		return job, err
	}
	job.Signers, err = p.signers(job.Config, start)
	return job, err
}

// signers returns the allowed-signers file that a policy names, from the same commit, or nil.
func (p *Project) signers(config policy.Config, source gitstate.OID) ([]byte, error) {
	if lines := config.Review.SignerLines; len(lines) > 0 || config.Review.Signers == "" {
		var file []byte
		for _, line := range lines {
			file = append(file, line+"\n"...)
		}
		return file, nil
	}
	file, err := p.Repo.Blob(gitstate.FileName(source, config.Review.Signers), maxPolicyFile)
	if err != nil {
		return nil, refusal.CannotCheck("BAD_POLICY", "review.signers names %s, which cannot be read: %v", config.Review.Signers, err).
			WithFix("commit that file on the target")
	}
	return []byte(text.Decode(file) + "\n"), nil
}

// auditLanding refuses commits that are about to reach the target from this
// clone. Content of no story only warns here: the server's audit has the last word.
func (p *Project) auditLanding(ctx context.Context, target, tip gitstate.OID) error {
	job, err := p.auditJob(target, tip)
	if err != nil || !job.HasPolicy {
		return err
	}
	job.Listed = []audit.Listed{}
	if _, err := p.storiesWhere(func(g glance) bool {
		job.Listed = append(job.Listed, audit.Listed{Story: g.id, ApprovedPaths: g.approvedPaths, Formerly: strings.Fields(g.formerly)})
		return false
	}); err != nil {
		return err
	}
	report, err := job.Run(ctx)
	if err != nil {
		return err
	}
	report.Problems = slices.DeleteFunc(report.Problems, func(problem audit.Problem) bool {
		if problem.Rule == audit.Uncovered {
			p.Observer.Warn("%s", problem)
		}
		return problem.Rule == audit.Uncovered
	})
	return report.Refusal()
}

// requireSigned refuses an approval that the audit would not take.
func (p *Project) requireSigned(state story.State) error {
	config, source, err := p.configFor(state)
	if err != nil || state.Approval == nil {
		return err
	}
	signers, err := p.signers(config, source)
	if err != nil || signers == nil {
		return err
	}
	if signed, err := p.Repo.SignedBy(state.Approval.ID, signers); signed || err != nil {
		return err
	}
	return refusal.New("NOT_SIGNED", "the approval is not signed by a key in review.signers").
		WithFix(`a signer sets user.signingkey and gpg.format=ssh, then git pf reopen --to %s --reason "sign", and approves`, state.Approval.Phase)
}
