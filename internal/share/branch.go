package share

import (
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// PublishBranch sends the ledgers first, so that an audit set off by the branch finds them.
func PublishBranch(p *project.Project, remote gitstate.Remote, branch string, own bool, ledgers ...string) error {
	if _, err := exchange(p, remote, ledgers); err != nil {
		return err
	}
	said, err := p.Repo.PushBranch(remote.Name, branch, own)
	if gitstate.Refused(err) {
		return refusal.New("PUSH_REFUSED", "%s was not pushed to %s", branch, remote.Name).
			WithFix("mend what git reports, and try again").WithDetails(project.Lines(said)...)
	}
	p.Observer.Relay(project.Lines(said))
	return err
}
