package githooks

import (
	"context"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
)

// refUpdate is a line of a push hook's input. An empty id means that the ref is created, or deleted.
type refUpdate struct {
	local, ref string
	old, new   gitstate.OID
}

func parseUpdates(input []byte, width int, read func(fields []string) refUpdate) []refUpdate {
	var updates []refUpdate
	for line := range strings.Lines(string(input)) {
		if fields := strings.Fields(line); len(fields) >= width {
			updates = append(updates, read(fields))
		}
	}
	return updates
}

func idOrNone(field string) gitstate.OID {
	if strings.Trim(field, "0") == "" || !gitstate.OID(field).Valid() {
		return ""
	}
	return gitstate.OID(field)
}

// prePush audits a push to the target, and publishes the ledgers of the pushed stories.
func prePush(p *project.Project, remoteName string, input []byte) error {
	// The local ref comes first, and may be any expression, with spaces in it.
	updates := parseUpdates(input, 4, func(f []string) refUpdate {
		n := len(f)
		return refUpdate{local: f[0], new: idOrNone(f[n-3]), ref: f[n-2], old: idOrNone(f[n-1])}
	})
	// Pushing a ledger now would move it under a push that is sending it too.
	sendsLedgers := slices.ContainsFunc(updates, func(u refUpdate) bool { return gitstate.LedgerRef(u.ref) != "" || u.ref == gitstate.NotesRef })
	updates = slices.DeleteFunc(updates, func(u refUpdate) bool {
		return u.new == "" || !strings.HasPrefix(u.ref, gitstate.BranchRef("")) || gitstate.LedgerRef(u.ref) != ""
	})
	if len(updates) == 0 {
		return nil
	}
	config := policy.Local(p.Repo)
	ledgers, err := pushedLedgers(p, updates, "refs/remotes/"+remoteName+"/"+config.Branching.Target)
	if err != nil {
		return err
	}
	for _, update := range updates {
		if err := auditPush(p, update, config); err != nil {
			return err
		}
	}
	if len(ledgers) > 0 && !sendsLedgers {
		// A remote that lacks the branch may have been made anew, and lack the ledger too.
		isNew := slices.ContainsFunc(updates, func(u refUpdate) bool { return u.old == "" })
		if err := share.Publish(p, gitstate.Remote{Name: remoteName, Branches: config.Sync.Branches}, ledgers, isNew); err != nil {
			p.Observer.Warn("the ledger is not published: %v. Fix: git pf sync", err)
		}
	}
	return nil
}

func auditPush(p *project.Project, update refUpdate, config policy.Config) error {
	old, err := p.Repo.Lookup(string(update.old))
	if err != nil || update.old == "" {
		return err
	}
	ruling := config
	if old != "" {
		ruling, _ = policy.ConfigOrDefault(p.Repo, old)
	}
	if update.ref != gitstate.BranchRef(ruling.Branching.Target) {
		return nil
	}
	if old == "" || p.Repo.IsShallow() {
		p.Observer.Warn("the push to %s is not audited, since this clone lacks some of its history", ruling.Branching.Target)
		return nil
	}
	// A teammate's stories may be among the commits, so what is missing here is for the server to judge.
	err = audit.RequireLandable(context.Background(), p, old, update.new)
	if refusal.HasCode(err, "NO_LEDGER") {
		p.Observer.Warn("the push is not audited: %v. Fix: git pf sync", err)
		return nil
	}
	return err
}

// pushedLedgers finds the stories that work on a pushed branch, or that its new commits name, and their groups.
func pushedLedgers(p *project.Project, updates []refUpdate, remoteTarget string) ([]string, error) {
	named := map[string]bool{}
	for _, update := range updates {
		known := []gitstate.OID{}
		for _, name := range []string{string(update.old), remoteTarget} {
			if id, _ := p.Repo.Lookup(name); id != "" && name != "" {
				known = append(known, id)
			}
		}
		added, err := p.Repo.Commits(update.new, known...)
		if err != nil {
			return nil, err
		}
		for _, commit := range added {
			for _, id := range story.NamedIn(commit) {
				named[id] = true
			}
		}
	}
	var branches []string
	var keys []project.Key
	for id := range named {
		keys = append(keys, project.Named(id))
	}
	for _, update := range updates {
		for _, ref := range []string{update.local, update.ref} {
			if branch, isBranch := strings.CutPrefix(ref, gitstate.BranchRef("")); isBranch {
				branches, keys = append(branches, branch), append(keys, project.OnBranch(branch)...)
			}
		}
	}
	pushed, err := p.StoriesWith(keys...)
	var ledgers []string
	for _, s := range pushed {
		// The search ignores case.
		if !named[s.Story] && !slices.Contains(branches, s.Branch) && !slices.ContainsFunc(s.Formerly, func(id string) bool { return named[id] }) {
			continue
		}
		ledgers = append(ledgers, story.Ref(s.Story))
		if s.Epic != "" {
			ledgers = append(ledgers, plan.Epic.Prefix()+s.Epic)
		}
		if s.Milestone != "" {
			ledgers = append(ledgers, plan.Milestone.Prefix()+s.Milestone)
		}
	}
	return project.Union(ledgers, nil), err
}

// postMerge closes the stories that the merge or pull brought to their target.
func postMerge(p *project.Project) error {
	closed, err := share.CloseLanded(p, "")
	for _, id := range closed {
		p.Observer.Done("story %s has landed, and is done", id)
	}
	return err
}
