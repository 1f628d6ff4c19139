package githooks

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/redact"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// preReceive is the audit on a server. It also keeps ledgers from being deleted, or rewritten by anything but a redaction.
func preReceive(p *project.Project, input []byte) error {
	updates := parseUpdates(input, 3, func(f []string) refUpdate { return refUpdate{old: idOrNone(f[0]), new: idOrNone(f[1]), ref: f[2]} })
	ledgers, err := admitLedgers(p, updates)
	if err != nil {
		return err
	}
	for _, update := range updates {
		if err := admitBranch(p, update, ledgers); err != nil {
			return err
		}
	}
	return nil
}

// admitLedgers returns the ledgers as they will be after the push.
func admitLedgers(p *project.Project, updates []refUpdate) (gitstate.Store, error) {
	served, err := p.Repo.Served(nil)
	if err != nil {
		return nil, err
	}
	var incoming []gitstate.Ref
	for _, update := range updates {
		name := gitstate.LedgerRef(update.ref)
		if name == "" {
			continue
		}
		// A ledger has two names on a server, and a shorter copy under the other would hide events.
		if update.old == "" {
			tip, err := served.Tip(name)
			if err != nil && !errors.Is(err, gitstate.ErrNotFound) {
				return nil, err
			}
			update.old = tip.ID
		}
		if err := admitLedger(p, served, name, update); err != nil {
			return nil, err
		}
		incoming = append(incoming, gitstate.Ref{Name: update.ref, ID: update.new})
	}
	if len(incoming) == 0 {
		return served, nil
	}
	return p.Repo.Served(incoming)
}

func admitLedger(p *project.Project, served gitstate.Store, name string, update refUpdate) error {
	if id, isStory := strings.CutPrefix(name, story.RefPrefix); isStory && update.new != "" {
		rule := redact.RuleFor(p, id)
		rule.Store = served
		if redacts, err := rule.Admit(update.old, update.new); redacts || err != nil {
			return err
		}
	}
	return requireOnlyAdds(p, update, "git pf sync, which only adds to a ledger")
}

func admitBranch(p *project.Project, update refUpdate, ledgers gitstate.Store) error {
	branch, isBranch := strings.CutPrefix(update.ref, gitstate.BranchRef(""))
	if !isBranch || gitstate.LedgerRef(update.ref) != "" {
		return nil
	}
	head, err := p.Repo.Head()
	if err != nil {
		return err
	}
	// A target that is pushed for the first time is held to the default branch's policy.
	start := cmp.Or(update.old, head.Commit)
	if guarded, err := guards(p, branch, start, head); !guarded {
		return err
	}
	// Going back to before the policy would leave the next push unguarded.
	if err := requireOnlyAdds(p, update, "git revert, in a story"); err != nil {
		return err
	}
	if guarded, err := guards(p, branch, update.new, head); err != nil {
		return err
	} else if !guarded {
		return refusal.New("POLICY_REMOVED", "after this push, no policy would guard %s", branch).
			WithFix("keep %s and its branching.target, or have git pf uninstall run on the server", policy.ConfigPath)
	}
	// A policy that cannot be read would refuse every later push, its own mend included.
	if _, err := audit.NewJob(p, update.new, update.new); err != nil {
		return err
	}
	job, err := audit.NewJob(p, start, update.new)
	if err != nil {
		return err
	}
	// A server that runs this hook is the host, and has no pull requests. It takes no ledger's word for another host.
	job.Ledgers, job.Host, job.FindsPulls = ledgers, nil, false
	report, err := job.Run(context.Background())
	return cmp.Or(err, report.Refusal())
}

// guards reports whether a branch that is at the given commit is audited. It must have a
// policy there, and be the default branch, or the target by that policy or the default branch's.
func guards(p *project.Project, branch string, at gitstate.OID, head gitstate.Head) (bool, error) {
	if at == "" {
		return false, nil
	}
	if found, err := p.Repo.Lookup(gitstate.FileName(at, policy.ConfigPath)); found == "" {
		return false, err
	}
	own, _ := policy.ConfigOrDefault(p.Repo, at)
	ruling, _ := policy.ConfigOrDefault(p.Repo, cmp.Or(head.Commit, at))
	return branch == head.Branch || branch == own.Branching.Target || branch == ruling.Branching.Target, nil
}

func requireOnlyAdds(p *project.Project, update refUpdate, fix string) error {
	if update.old == "" {
		return nil
	}
	if update.new == "" {
		return refusal.New("REWRITE_REFUSED", "%s cannot be deleted", update.ref).WithFix("%s", fix)
	}
	if adds, err := p.Repo.IsAncestor(update.old, update.new); adds || err != nil {
		return err
	}
	return refusal.New("REWRITE_REFUSED", "%s cannot be rewound", update.ref).WithFix("%s", fix)
}
