// Package share exchanges ledgers with remotes, keeps clashing ids apart, and finds what has landed elsewhere.
package share

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/redact"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

const (
	syncTries = 10
	codeClash = "ID_CLASH"
)

// Synced says what a sync did. Its lists hold ledgers' names: a story's is its id.
type Synced struct {
	Remote  string   `json:"remote"`
	Fetched []string `json:"fetched"`
	Pushed  []string `json:"pushed"`
	// Closed are the stories that were found merged.
	Closed  []string `json:"closed"`
	Damaged []string `json:"damaged"`
}

// Sync exchanges all ledgers and notes with a remote, and closes the stories that its host has merged.
func Sync(p *project.Project, name string) (Synced, error) {
	remote, err := trunk.Remote(p.Repo, name, policy.Local(p.Repo))
	if err != nil {
		return Synced{}, err
	}
	synced, exchangeErr := exchange(p, remote, nil)
	if exchangeErr != nil && !refusal.HasCode(exchangeErr, codeClash, redact.CodeRefused, redact.CodeNotSigned) {
		return synced, exchangeErr
	}
	defer warnOfUnpushedReview(p, remote)
	if synced.Closed, err = CloseLanded(p, remote.Name); err != nil || len(synced.Closed) == 0 {
		return synced, cmp.Or(err, exchangeErr)
	}
	again, err := exchange(p, remote, nil)
	synced.Fetched, synced.Pushed, synced.Damaged = project.Union(synced.Fetched, again.Fetched), project.Union(synced.Pushed, again.Pushed), project.Union(synced.Damaged, again.Damaged)
	return synced, err
}

// backOff waits longer with each try, and at random, so that rivals fall out of step.
func backOff(try int) { time.Sleep(time.Duration(try) * rand.N(40*time.Millisecond)) }

// exchange fetches and joins every ledger, and pushes those named, or with nil all.
func exchange(p *project.Project, remote gitstate.Remote, only []string) (Synced, error) {
	synced := Synced{Remote: remote.String(), Fetched: []string{}, Pushed: []string{}, Closed: []string{}, Damaged: []string{}}
	var rejected []gitstate.Rejection
	for try := range syncTries {
		backOff(try)
		round, err := Receive(p, remote)
		if err != nil {
			return synced, err
		}
		synced.Fetched, synced.Damaged = project.Union(synced.Fetched, round.fetched), project.Union(synced.Damaged, round.damaged)
		outgoing := slices.DeleteFunc(round.ahead, func(ref gitstate.Ref) bool {
			return only != nil && ref.Name != gitstate.NotesRef && !slices.Contains(only, ref.Name)
		})
		if rejected, err = p.Repo.PushLedgers(remote, outgoing); err != nil {
			return synced, trunk.Unreachable(remote, err)
		}
		var pushed []string
		for _, ref := range outgoing {
			if ref.Name != gitstate.NotesRef && !slices.ContainsFunc(rejected, func(r gitstate.Rejection) bool { return r.Ref == ref.Name }) {
				pushed = append(pushed, project.LedgerName(ref.Name))
			}
		}
		synced.Pushed = project.Union(synced.Pushed, pushed)
		if at := slices.IndexFunc(rejected, func(r gitstate.Rejection) bool { return !r.Raced }); at >= 0 {
			return synced, refusal.New("LEDGER_REFUSED", "%s refused %s: %s", remote, rejected[at].Ref, rejected[at].Reason).
				WithFix("if the host takes only branches, set sync.ledger: branches in %s", policy.ConfigPath).WithDetails(rejected[at].Said...)
		}
		if len(rejected) == 0 {
			return synced, cmp.Or(round.Refused, clashError(p, remote, round.clashes, only))
		}
	}
	return synced, refusal.CannotCheck("LOST_RACE", "%s kept changing on %s: %s", rejected[0].Ref, remote, rejected[0].Reason).WithFix("git pf sync")
}

func clashError(p *project.Project, remote gitstate.Remote, clashes, only []string) error {
	var ids []string
	for _, ref := range clashes {
		if only == nil || slices.Contains(only, ref) {
			ids = append(ids, project.LedgerName(ref))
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

// Unpublished reports whether a ledger has events that the remote was not last
// seen with, and whether there is a sign of any remote. It starts no process.
func Unpublished(p *project.Project, summary story.Summary) (ahead, hasRemote bool) {
	last, _ := os.ReadFile(trunk.LastRemotePath(p.Repo))
	remote := gitstate.Remote{Name: cmp.Or(string(last), "origin")}
	ours, _ := p.Repo.Lookup(story.Ref(summary.Story))
	if theirs, _ := p.Repo.Lookup(remote.Tracking(story.Ref(summary.Story))); theirs == ours {
		return false, true
	}
	target, _ := p.Repo.Lookup("refs/remotes/" + remote.Name + "/" + summary.Target)
	return true, len(last) > 0 || target != ""
}
