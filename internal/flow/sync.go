package flow

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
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
	if synced.Closed, err = p.closeLanded(remote.Name); err != nil || len(synced.Closed) == 0 {
		return synced, cmp.Or(err, exchangeErr)
	}
	again, err := p.exchange(remote, nil)
	synced.Pushed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(synced.Pushed, again.Pushed))))
	return synced, err
}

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
	synced := Synced{Remote: remote.Name, Fetched: []string{}, Pushed: []string{}, Closed: []string{}, Damaged: []string{}}
	var rejected []gitstate.Rejection
	for try := range syncTries {
		time.Sleep(time.Duration(try) * rand.N(40*time.Millisecond))
		round, err := p.receive(remote)
		if err != nil {
			return synced, err
		}
		synced.Fetched, synced.Damaged = append(synced.Fetched, round.fetched...), append(synced.Damaged, round.damaged...)
		outgoing := slices.DeleteFunc(round.ahead, func(ref gitstate.Ref) bool {
			return only != nil && ref.Name != gitstate.NotesRef && !slices.Contains(only, ref.Name)
		})
		if rejected, err = p.Repo.PushLedgers(remote, outgoing); err != nil {
			return synced, unreachable(remote, err)
		}
		for _, ref := range outgoing {
			if ref.Name != gitstate.NotesRef && !slices.ContainsFunc(rejected, func(r gitstate.Rejection) bool { return r.Ref == ref.Name }) {
				synced.Pushed = append(synced.Pushed, ledgerName(ref.Name))
			}
		}
		if at := slices.IndexFunc(rejected, func(r gitstate.Rejection) bool { return !r.Raced }); at >= 0 {
			return synced, refusal.New("LEDGER_REFUSED", "%s refused %s: %s", remote.Name, rejected[at].Ref, rejected[at].Reason).
				WithFix("if the host takes only branches, set sync.ledger: branches in %s", policy.ConfigPath)
		}
		if len(rejected) == 0 {
			return synced, clashError(remote, round.clashes, only)
		}
	}
	return synced, refusal.CannotCheck("LOST_RACE", "%s kept changing on %s: %s", rejected[0].Ref, remote.Name, rejected[0].Reason).WithFix("git pf sync")
}

func clashError(remote gitstate.Remote, clashes, only []string) error {
	var ids []string
	for _, ref := range clashes {
		if only == nil || slices.Contains(only, ref) {
			ids = append(ids, ledgerName(ref))
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return refusal.New(codeClash, "the id clashes with another story's on %s: %s", remote.Name, strings.Join(ids, ", ")).
		WithFix("git pf rename %s NEW-ID, then git pf sync", ids[0])
}

func unreachable(remote gitstate.Remote, err error) error {
	if !gitstate.Refused(err) || errors.Is(err, gitstate.ErrRefMoved) {
		return err
	}
	return refusal.CannotCheck("REMOTE_UNREACHABLE", "cannot sync with %s: %v", remote.Name, err).WithFix("git pf sync, once it can be reached; all else works without it")
}

// round is what one fetch showed.
type round struct {
	fetched, damaged, clashes []string
	// ahead are the refs that hold something the remote lacks.
	ahead []gitstate.Ref
}

// receive fetches, and joins the remote's ledgers into ours. It holds the lock, but not over the network.
func (p *Project) receive(remote gitstate.Remote) (r round, err error) {
	for try := range syncTries {
		// Another work tree may be fetching into the same refs.
		err = p.Repo.FetchLedgers(remote, false)
		if _, locked := errors.AsType[*gitstate.LockedError](err); !locked && !errors.Is(err, gitstate.ErrRefMoved) {
			break
		}
		time.Sleep(time.Duration(try+1) * rand.N(40*time.Millisecond))
	}
	if err != nil {
		return r, unreachable(remote, err)
	}
	err = p.locked(func() error {
		if last, _ := os.ReadFile(p.lastRemotePath()); string(last) != remote.Name {
			if err := gitstate.WriteLocal(p.lastRemotePath(), []byte(remote.Name)); err != nil {
				return err
			}
		}
		if r, err = p.joinLedgers(remote); err != nil {
			return err
		}
		notes, err := p.joinNotes(remote)
		r.ahead = append(r.ahead, notes...)
		return err
	})
	return r, err
}

func (p *Project) lastRemotePath() string { return p.Repo.LocalPath("remote") }

func (p *Project) joinLedgers(remote gitstate.Remote) (round, error) {
	var r round
	tracking := remote.Tracking(gitstate.LedgerPrefix)
	refs, err := p.Repo.Refs(gitstate.LedgerPrefix, tracking)
	if err != nil {
		return r, err
	}
	ours, theirs := map[string]gitstate.OID{}, map[string]gitstate.OID{}
	var names []string
	for _, ref := range refs {
		if name, fetched := strings.CutPrefix(ref.Name, tracking); fetched {
			ref.Name = gitstate.LedgerPrefix + name
			theirs[ref.Name] = ref.ID
		} else {
			ours[ref.Name] = ref.ID
		}
		names = append(names, ref.Name)
	}

	var updates []gitstate.RefUpdate
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if ours[name] == theirs[name] {
			continue
		}
		if !isLedgerName(name) {
			p.Observer.Warn("%.100s is no ledger that this git pf knows, and is left alone", name)
			continue
		}
		joined, err := p.Repo.Join(ours[name], theirs[name], !strings.HasPrefix(name, story.RefPrefix))
		switch {
		case errors.Is(err, gitstate.ErrUnrelated):
			r.clashes = append(r.clashes, name)
			continue
		case gitstate.Refused(err):
			r.damaged = append(r.damaged, ledgerName(name))
			continue
		case err != nil:
			return r, err
		}
		if joined != ours[name] {
			updates, r.fetched = append(updates, gitstate.RefUpdate{Name: name, From: ours[name], To: joined}), append(r.fetched, ledgerName(name))
		}
		if joined != theirs[name] {
			r.ahead = append(r.ahead, gitstate.Ref{Name: name, ID: joined})
		}
	}
	r.holdBackCaseClashes(ours, theirs, &updates)
	if len(updates) == 0 {
		return r, nil
	}
	damaged, err := p.admit(updates)
	r.damaged = append(r.damaged, damaged...)
	return r, err
}

// holdBackCaseClashes keeps ids that differ only by case apart: on some file systems they are one ref.
func (r *round) holdBackCaseClashes(ours, theirs map[string]gitstate.OID, updates *[]gitstate.RefUpdate) {
	incoming := map[string]bool{}
	for _, update := range *updates {
		incoming[strings.ToLower(update.Name)] = ours[update.Name] == ""
	}
	r.ahead = slices.DeleteFunc(r.ahead, func(ref gitstate.Ref) bool {
		if theirs[ref.Name] != "" || !incoming[strings.ToLower(ref.Name)] || !strings.HasPrefix(ref.Name, story.RefPrefix) {
			return false
		}
		r.clashes = append(r.clashes, ref.Name)
		*updates = slices.DeleteFunc(*updates, func(u gitstate.RefUpdate) bool { return strings.EqualFold(u.Name, ref.Name) })
		r.fetched = slices.DeleteFunc(r.fetched, func(id string) bool { return strings.EqualFold(id, ledgerName(ref.Name)) })
		return true
	})
}

func isLedgerName(ref string) bool {
	for _, prefix := range []string{story.RefPrefix, plan.Epic.Prefix(), plan.Milestone.Prefix()} {
		if id, found := strings.CutPrefix(ref, prefix); found {
			return story.CheckID(id) == nil
		}
	}
	return false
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
