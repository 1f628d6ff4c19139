package audit

import (
	"cmp"
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/forge"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/trunk"
)

// Request picks the commits to audit. An empty Range is what HEAD adds to the target.
type Request struct {
	Range                string
	Fetch, Rerun, Strict bool
	// Pulls names the open pull requests whose own check this is.
	Pulls []int
}

// Run checks a range against the ledger and the policy at its start, and trusts no summary.
func Run(ctx context.Context, p *project.Project, request Request) (Report, error) {
	if slices.ContainsFunc(request.Pulls, func(number int) bool { return number < 1 }) {
		return Report{}, refusal.BadUsage("--pull takes the number of a pull request").WithFix("git pf audit --pull 12 origin/main..HEAD")
	}
	if p.Repo.IsShallow() {
		return Report{}, refusal.CannotCheck("SHALLOW", "this clone is shallow, and an audit needs its history").WithFix("%s", inspect.FetchCommand(p.Repo))
	}
	audited, err := rangeOf(p, request.Range)
	if err != nil {
		return Report{}, err
	}
	if audited.Start == audited.Tip {
		p.Observer.Warn("the range holds no commits, so there is nothing to audit; to name one: git pf audit A..B")
	}
	job, err := NewJob(p, audited.Start, audited.Tip)
	if err != nil {
		return Report{}, err
	}
	job.Strict, job.Pulls = request.Strict, request.Pulls
	// The audited branch must not choose which ledgers are fetched.
	remote, err := trunk.Remote(p.Repo, "", job.Config)
	switch {
	case refusal.HasCode(err, trunk.CodeNoRemote):
	case !request.Fetch:
		job.MayBeBehind = true
	case err != nil:
		return Report{}, err
	default:
		if round, err := share.Receive(p, remote); err != nil || round.Refused != nil {
			return Report{}, cmp.Or(err, round.Refused)
		}
	}
	if request.Rerun {
		job.Rerun = p.Observer
	}
	return job.Run(ctx)
}

// rangeOf starts by default at the target as the remote has it. The policy on the remote's
// default branch names that target, since the audited branch could name itself.
func rangeOf(p *project.Project, written string) (inspect.Range, error) {
	if written != "" {
		return trunk.ParseRange(p.Repo, written)
	}
	config := policy.Local(p.Repo)
	if published, _, err := policy.ConfigAt(p.Repo, "refs/remotes/origin/HEAD"); err == nil {
		config = published
	}
	if config.Branching.Target == "" {
		return trunk.ParseRange(p.Repo, "")
	}
	tips, err := trunk.Tips(p.Repo, config.Branching.Target)
	if err != nil {
		return inspect.Range{}, err
	}
	return trunk.ParseRange(p.Repo, string(tips[len(tips)-1]))
}

// NewJob takes the policy, the signers and the host's settings from start.
func NewJob(p *project.Project, start, tip gitstate.OID) (Job, error) {
	job := Job{Repo: p.Repo, Ledgers: p.Store, Start: start, Tip: tip}
	found, err := p.Repo.Lookup(gitstate.FileName(start, policy.ConfigPath))
	if job.HasPolicy = found != ""; err != nil {
		return job, err
	}
	if job.Config, err = policy.ConfigOrDefault(p.Repo, start); err != nil {
		return job, err
	}
	if err := job.Config.Allows(p.Version); err != nil {
		return job, err
	}
	if job.FindsPulls = job.Config.Review.Forge; job.FindsPulls {
		remote, noRemote := trunk.Remote(p.Repo, "", job.Config)
		config := job.Config
		job.Remote, job.Host = remote, func(ctx context.Context) (forge.Host, error) {
			if noRemote != nil {
				return nil, noRemote
			}
			return p.Host(ctx, remote, config)
		}
	}
	job.Signers, err = policy.Signers(p.Repo, job.Config, start)
	return job, err
}
