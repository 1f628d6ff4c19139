package flow

import (
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/commitlint"
)

// writeOwnCommit makes a commit for a branch. No hook sees it, so it keeps the project's rules itself.
func (p *Project) writeOwnCommit(tree gitstate.OID, parents []gitstate.OID, message commits.Message) (gitstate.OID, error) {
	if subject, err := commits.ParseSubject(message.Subject); err == nil {
		subject.Description = commitlint.InSubjectCase(p.Repo.Root, subject.Description)
		message.Subject = subject.String()
	}
	// The newest work shows the author's habit better than the target does.
	text, err := p.Repo.SignOff(message.String(), "HEAD")
	if err != nil {
		return "", err
	}
	return p.Repo.WriteCommit(tree, parents, text)
}
