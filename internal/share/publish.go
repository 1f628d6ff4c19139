package share

import (
	"cmp"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/ledger"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// Publish sends some ledgers and the notes. It tries a plain push first, since an
// exchange fetches every ledger, and costs more with each story. resend also
// sends the stories that the remote was last seen with.
func Publish(p *project.Project, remote gitstate.Remote, ledgers []string, resend bool) error {
	outgoing, needsFetch, err := outgoing(p, remote, ledgers, resend)
	if err != nil {
		return err
	}
	if !needsFetch {
		rejected, err := p.Repo.PushLedgers(remote, outgoing)
		if err != nil {
			return trunk.Unreachable(remote, err)
		} else if len(rejected) == 0 {
			return p.Locked(func() error { return rememberRemote(p, remote) })
		}
	}
	_, err = exchange(p, remote, ledgers)
	return err
}

// outgoing returns what to push with no look at the remote, unless only an exchange will do.
func outgoing(p *project.Project, remote gitstate.Remote, ledgers []string, resend bool) (refs []gitstate.Ref, needsFetch bool, err error) {
	if asLeft, err := journal.NotesAreAsLeft(p.Repo); !asLeft || err != nil {
		return nil, true, err
	}
	for _, name := range project.Union(ledgers, []string{gitstate.NotesRef}) {
		ours, errOurs := p.Repo.Lookup(name)
		seen, errSeen := p.Repo.Lookup(remote.Tracking(name))
		id, isStory := strings.CutPrefix(name, story.RefPrefix)
		switch err := cmp.Or(errOurs, errSeen); {
		case err != nil || isStory && isDamagedStory(p, id):
			return nil, true, err
		case isStory && seen == "" && strings.ToLower(id) != strings.ToUpper(id):
			// The remote rejects another story's id, but not one that differs from it by case.
			return nil, true, nil
		case ours != "" && (ours != seen || isStory && resend):
			refs = append(refs, gitstate.Ref{Name: name, ID: ours})
		}
	}
	return refs, false, nil
}

func isDamagedStory(p *project.Project, id string) bool {
	_, err := p.Identify(id)
	return refusal.HasCode(err, ledger.CodeDamaged)
}
