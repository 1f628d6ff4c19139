package share

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/redact"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// Round is what one fetch showed.
type Round struct {
	fetched, damaged, clashes []string
	// ahead are the refs that hold something the remote lacks.
	ahead []gitstate.Ref
	// Refused says why a redacted ledger was left as it is, if one was.
	Refused error
}

// Receive fetches, and joins the remote's ledgers into ours. It holds the lock, but not over the network.
func Receive(p *project.Project, remote gitstate.Remote) (r Round, err error) {
	for try := range syncTries {
		// Another work tree may be fetching into the same refs.
		err = p.Repo.FetchLedgers(remote, false)
		if _, locked := errors.AsType[*gitstate.LockedError](err); !locked && !errors.Is(err, gitstate.ErrRefMoved) {
			break
		}
		backOff(try + 1)
	}
	if err != nil {
		return r, cmp.Or(requireNoLostTip(p), trunk.Unreachable(remote, err))
	}
	err = p.Locked(func() error {
		if err := rememberRemote(p, remote); err != nil {
			return err
		}
		if r, err = joinLedgers(p, remote); err != nil {
			return err
		}
		if err := await(p, r.fetched); err != nil {
			return err
		}
		notes, err := joinNotes(p, remote)
		r.ahead = append(r.ahead, notes...)
		return cmp.Or(err, p.Repo.PackRefsIfPiledUp(remote.Tracking(story.RefPrefix)))
	})
	return r, err
}

// rememberRemote notes which remote was used last. The caller holds the lock.
func rememberRemote(p *project.Project, remote gitstate.Remote) error {
	if last, _ := os.ReadFile(trunk.LastRemotePath(p.Repo)); string(last) == remote.Name {
		return nil
	}
	return gitstate.WriteLocal(trunk.LastRemotePath(p.Repo), []byte(remote.Name))
}

// sides is where a ledger is here, and where the remote has it.
type sides struct {
	name         string
	ours, theirs gitstate.OID
}

// differing lists, by name, the ledgers that are not here as they are on the remote.
func differing(p *project.Project, remote gitstate.Remote) ([]sides, error) {
	tracking := remote.Tracking(gitstate.LedgerPrefix)
	refs, err := p.Repo.Refs(gitstate.LedgerPrefix, tracking)
	all := map[string]sides{}
	for _, ref := range refs {
		rest, fetched := strings.CutPrefix(ref.Name, tracking)
		if fetched {
			ref.Name = gitstate.LedgerPrefix + rest
		}
		ledger := all[ref.Name]
		if ledger.name = ref.Name; fetched {
			ledger.theirs = ref.ID
		} else {
			ledger.ours = ref.ID
		}
		all[ref.Name] = ledger
	}
	var differing []sides
	for _, ledger := range all {
		if ledger.ours != ledger.theirs {
			differing = append(differing, ledger)
		}
	}
	slices.SortFunc(differing, func(a, b sides) int { return strings.Compare(a.name, b.name) })
	return differing, err
}

func joinLedgers(p *project.Project, remote gitstate.Remote) (r Round, err error) {
	ledgers, err := differing(p, remote)
	if err != nil {
		return r, err
	}
	if ledgers, err = shareGrants(p, remote, ledgers, &r); err != nil {
		return r, err
	}
	ledgers, r.clashes = withoutNameClashes(ledgers)
	var updates []gitstate.RefUpdate
	var redacted []string
	for _, ledger := range ledgers {
		k, id := kindOf(ledger.name)
		if !IsLedgerName(ledger.name) {
			p.Observer.Warn("%.100s is no ledger that this git pf knows, and is left alone", ledger.name)
			continue
		}
		var lease gitstate.OID
		joined, err := mergeRedacted(p, ledger)
		switch {
		case refusal.HasCode(err, redact.CodeRefused, redact.CodeNotSigned):
			r.Refused = cmp.Or(r.Refused, err)
			continue
		case project.Unreadable(err):
			r.damaged = append(r.damaged, id)
			continue
		case err != nil:
			return r, err
		case joined != "":
			lease, redacted = ledger.theirs, append(redacted, ledger.name)
		default:
			joined, err = p.Repo.Join(ledger.ours, ledger.theirs, false)
		}
		if errors.Is(err, gitstate.ErrUnrelated) && (k.differ == nil || !k.differ(p.Store, id, ledger.ours, ledger.theirs)) {
			joined, err = p.Repo.Join(ledger.ours, ledger.theirs, true)
		}
		switch {
		case joined != ledger.ours && isDamaged(p, ledger.name, ledger.theirs) && p.Repo.WasSetBack(ledger.name):
			p.Observer.Warn("%s still has the damage that was cut from %s here. On the server, run git pf doctor --fix", remote, project.LedgerName(ledger.name))
			r.damaged = append(r.damaged, project.LedgerName(ledger.name))
			continue
		case errors.Is(err, gitstate.ErrUnrelated):
			r.clashes = append(r.clashes, ledger.name)
			continue
		case errors.Is(err, gitstate.ErrDamaged), err != nil && isDamaged(p, ledger.name, ledger.ours):
			r.damaged = append(r.damaged, project.LedgerName(ledger.name))
			continue
		case err != nil:
			return r, err
		}
		if joined != ledger.ours {
			updates = append(updates, gitstate.RefUpdate{Name: ledger.name, From: ledger.ours, To: joined})
			r.fetched = append(r.fetched, project.LedgerName(ledger.name))
		}
		if joined != ledger.theirs {
			r.ahead = append(r.ahead, gitstate.Ref{Name: ledger.name, ID: joined, Replaces: lease})
		}
	}
	damaged, err := admit(p, updates)
	if err != nil {
		return r, err
	}
	if err := forgetRedacted(p, remote, redacted); err != nil {
		return r, err
	}
	// Damage is not passed on, or no remote could ever be rid of it.
	r.ahead = slices.DeleteFunc(r.ahead, func(ref gitstate.Ref) bool {
		held := isDamaged(p, ref.Name, ref.ID)
		if held {
			damaged = append(damaged, project.LedgerName(ref.Name))
		}
		return held
	})
	r.damaged = project.Union(r.damaged, damaged)
	if !slices.ContainsFunc(updates, func(u gitstate.RefUpdate) bool { return u.From == "" }) {
		return r, nil
	}
	twins, err := Twins(p)
	for _, twin := range twins {
		p.Observer.Warn("%s. Fix: %s", twin.Message, twin.Fix)
	}
	return r, err
}

// withoutNameClashes holds back a new ledger of ours and a new one of theirs that have one place.
func withoutNameClashes(ledgers []sides) (rest []sides, clashes []string) {
	incoming, outgoing := map[string]bool{}, map[string]bool{}
	for _, ledger := range ledgers {
		if ledger.ours == "" {
			incoming[placeOf(ledger.name)] = true
		} else if ledger.theirs == "" && IsLedgerName(ledger.name) {
			outgoing[placeOf(ledger.name)] = true
		}
	}
	for _, ledger := range ledgers {
		switch clash := incoming[placeOf(ledger.name)] && outgoing[placeOf(ledger.name)]; {
		case clash && ledger.theirs == "":
			clashes = append(clashes, ledger.name)
		case !clash || ledger.ours != "":
			rest = append(rest, ledger)
		}
	}
	return rest, clashes
}

// IsLedgerName reports whether a ref is that of a ledger which clones join.
func IsLedgerName(ref string) bool {
	k, id := kindOf(ref)
	return k.joins != nil && k.joins(id)
}
