package flow

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

const syncTries = 10

// Synced says what a sync did. Its lists hold ledgers' names: a story's is its id.
type Synced struct {
	Remote  string   `json:"remote"`
	Fetched []string `json:"fetched"`
	Pushed  []string `json:"pushed"`
	// Closed are the stories that were found merged.
	Closed  []string `json:"closed"`
	Damaged []string `json:"damaged"`
}

func ledgerName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, story.RefPrefix), gitstate.LedgerPrefix)
}

// Sync exchanges all ledgers and notes with a remote, and closes the stories that its host has merged.
func (p *Project) Sync(name string) (Synced, error) {
	remote, err := p.remote(name, p.localConfig())
	if err != nil {
		return Synced{}, err
	}
	synced, exchangeErr := p.exchange(remote, nil)
	if exchangeErr != nil && !refusal.HasCode(exchangeErr, codeClash) {
		return synced, exchangeErr
	}
	defer p.warnOfUnpushedReview(remote)
	if synced.Closed, err = p.closeLanded(remote.Name); err != nil || len(synced.Closed) == 0 {
		return synced, cmp.Or(err, exchangeErr)
	}
	again, err := p.exchange(remote, nil)
	synced.Fetched, synced.Pushed, synced.Damaged = union(synced.Fetched, again.Fetched), union(synced.Pushed, again.Pushed), union(synced.Damaged, again.Damaged)
	return synced, err
}

// union is sorted, and never nil.
func union(a, b []string) []string {
	all := append(append([]string{}, a...), b...)
	slices.Sort(all)
	return slices.Compact(all)
}

// backOff waits longer with each try, and at random, so that rivals fall out of step.
func backOff(try int) { time.Sleep(time.Duration(try) * rand.N(40*time.Millisecond)) }

// localConfig is for settings that guard nothing, and must not stop a command.
func (p *Project) localConfig() policy.Config {
	if config, _, err := p.workingConfig(); err == nil && p.Repo.Root != "" {
		return config
	}
	config, _ := p.optionalConfig("HEAD")
	return config
}

// remote picks the named remote, or origin, or the only one.
func (p *Project) remote(name string, config policy.Config) (gitstate.Remote, error) {
	remote := gitstate.Remote{Name: name, Branches: config.Sync.Branches}
	if name != "" {
		return remote, nil
	}
	all, err := p.Repo.Remotes()
	switch {
	case err != nil:
		return remote, err
	case len(all) == 1:
		remote.Name = all[0]
	case slices.Contains(all, "origin"):
		remote.Name = "origin"
	case len(all) == 0:
		return remote, refusal.CannotCheck(codeNoRemote, "this repository has no remote").WithFix("git remote add origin URL")
	default:
		return remote, refusal.BadUsage("there are several remotes, and none is origin").WithFix("git pf sync %s", all[0])
	}
	return remote, nil
}

const (
	codeClash    = "ID_CLASH"
	codeNoRemote = "NO_REMOTE"
)

// exchange fetches and joins every ledger, and pushes those named, or with nil all.
func (p *Project) exchange(remote gitstate.Remote, only []string) (Synced, error) {
	synced := Synced{Remote: remote.String(), Fetched: []string{}, Pushed: []string{}, Closed: []string{}, Damaged: []string{}}
	var rejected []gitstate.Rejection
	for try := range syncTries {
		backOff(try)
		round, err := p.receive(remote)
		if err != nil {
			return synced, err
		}
		synced.Fetched, synced.Damaged = union(synced.Fetched, round.fetched), union(synced.Damaged, round.damaged)
		outgoing := slices.DeleteFunc(round.ahead, func(ref gitstate.Ref) bool {
			return only != nil && ref.Name != gitstate.NotesRef && !slices.Contains(only, ref.Name)
		})
		if rejected, err = p.Repo.PushLedgers(remote, outgoing); err != nil {
			return synced, unreachable(remote, err)
		}
		var pushed []string
		for _, ref := range outgoing {
			if ref.Name != gitstate.NotesRef && !slices.ContainsFunc(rejected, func(r gitstate.Rejection) bool { return r.Ref == ref.Name }) {
				pushed = append(pushed, ledgerName(ref.Name))
			}
		}
		synced.Pushed = union(synced.Pushed, pushed)
		if at := slices.IndexFunc(rejected, func(r gitstate.Rejection) bool { return !r.Raced }); at >= 0 {
			return synced, refusal.New("LEDGER_REFUSED", "%s refused %s: %s", remote, rejected[at].Ref, rejected[at].Reason).
				WithFix("if the host takes only branches, set sync.ledger: branches in %s", policy.ConfigPath).WithDetails(rejected[at].Said...)
		}
		if len(rejected) == 0 {
			return synced, p.clashError(remote, round.clashes, only)
		}
	}
	return synced, refusal.CannotCheck("LOST_RACE", "%s kept changing on %s: %s", rejected[0].Ref, remote, rejected[0].Reason).WithFix("git pf sync")
}

func (p *Project) clashError(remote gitstate.Remote, clashes, only []string) error {
	var ids []string
	for _, ref := range clashes {
		if only == nil || slices.Contains(only, ref) {
			ids = append(ids, ledgerName(ref))
		}
	}
	if len(ids) == 0 {
		return nil
	}
	// Two spellings of a version are one milestone, so ours takes theirs.
	to := "NEW-ID"
	milestones, _ := p.Repo.Refs(remote.Tracking(plan.Milestone.Prefix()))
	for _, theirs := range milestones {
		if version := path.Base(theirs.Name); placeOf(plan.Milestone.Prefix()+version) == placeOf(gitstate.LedgerPrefix+ids[0]) {
			to = version
		}
	}
	return refusal.New(codeClash, "the id clashes with another's on %s: %s", remote, strings.Join(ids, ", ")).
		WithFix("git pf rename %s %s, then git pf sync", ids[0], refusal.ShellWord(to))
}

func unreachable(remote gitstate.Remote, err error) error {
	if !gitstate.Refused(err) || errors.Is(err, gitstate.ErrRefMoved) {
		return err
	}
	return refusal.CannotCheck("REMOTE_UNREACHABLE", "cannot sync with %s: %v", remote, err).WithFix("git pf sync, once it can be reached; all else works without it")
}

// unpublished reports whether a ledger has events that the remote was not last
// seen with, and whether there is a sign of any remote. It starts no process.
func (p *Project) unpublished(summary story.Summary) (ahead, hasRemote bool) {
	last, _ := os.ReadFile(p.lastRemotePath())
	remote := gitstate.Remote{Name: cmp.Or(string(last), "origin")}
	ours, _ := p.Repo.Lookup(story.Ref(summary.Story))
	if theirs, _ := p.Repo.Lookup(remote.Tracking(story.Ref(summary.Story))); theirs == ours {
		return false, true
	}
	target, _ := p.Repo.Lookup("refs/remotes/" + remote.Name + "/" + summary.Target)
	return true, len(last) > 0 || target != ""
}
