package share

import (
	"errors"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/redact"
	"gitpf/internal/story"
)

// mergeRedacted joins the two sides of a story's ledger if either was redacted, and else returns "".
func mergeRedacted(p *project.Project, ledger sides) (gitstate.OID, error) {
	id, isStory := strings.CutPrefix(ledger.name, story.RefPrefix)
	if !isStory || ledger.ours == "" || ledger.theirs == "" {
		return "", nil
	}
	return redact.RewriterFor(p, id).Merge(ledger.ours, ledger.theirs)
}

// forgetRedacted leaves no reflog that leads to the text.
func forgetRedacted(p *project.Project, remote gitstate.Remote, ledgers []string) (err error) {
	for _, ref := range ledgers {
		err = errors.Join(err, p.Repo.ForgetReplaced(ref), p.Repo.ForgetReplaced(remote.Tracking(ref)))
	}
	return err
}
