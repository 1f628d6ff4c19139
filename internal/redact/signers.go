package redact

import (
	"sync"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/trunk"
)

// CodeNotSigned is the code of a redaction that only a signer can make.
const CodeNotSigned = "NOT_SIGNED"

// RuleFor returns the rule for a story, with the signers that the project's target has now.
func RuleFor(p *project.Project, id string) Rule {
	signers := sync.OnceValues(func() ([]byte, error) { return presentSigners(p) })
	return Rule{Store: p.Store, Story: id, Signed: func(commit gitstate.OID) (bool, error) {
		allowed, err := signers()
		if allowed == nil || err != nil {
			return false, err
		}
		return p.Repo.SignedBy(commit, allowed)
	}}
}

// presentSigners reads the target both here and as it was fetched, since either may be behind. A server reads its default branch.
func presentSigners(p *project.Project) (all []byte, err error) {
	var tips []gitstate.OID
	if p.Repo.Root != "" {
		tips, _ = trunk.Tips(p.Repo, policy.Local(p.Repo).Branching.Target)
	}
	if len(tips) == 0 {
		head, err := p.Repo.Head()
		if head.Commit == "" {
			return nil, err
		}
		tips = append(tips, head.Commit)
	}
	for _, tip := range tips {
		config, err := policy.ConfigOrDefault(p.Repo, tip)
		if err != nil {
			return nil, err
		}
		signers, err := policy.Signers(p.Repo, config, tip)
		if err != nil {
			return nil, err
		}
		all = append(all, signers...)
	}
	return all, nil
}

// RewriterFor returns what redacts a story's ledger in this clone, with the user's key.
func RewriterFor(p *project.Project, id string) Rewriter {
	rule := RuleFor(p, id)
	unsigned := func() *refusal.Error {
		return refusal.New(CodeNotSigned, "redacting story %s writes a signed approval again, and only a key in review.signers can sign it", id).
			WithFix("a signer sets user.signingkey and gpg.format=ssh, then runs git pf redact on that event, and git pf sync")
	}
	replace := func(entry gitstate.Entry, signing gitstate.Signing) (gitstate.OID, error) {
		if signing == gitstate.SignNever && p.Repo.HasSignature(entry.ID) {
			p.Observer.Warn("the approval in %s loses its signature, which is by no key in review.signers", entry.ID.Short())
		}
		if signing != gitstate.SignAlways {
			return p.Repo.Rewrite(entry, signing)
		}
		if key, _ := p.Repo.Setting("user.signingkey"); key.Value == "" {
			return "", unsigned()
		}
		commit, err := p.Repo.Rewrite(entry, signing)
		if gitstate.Refused(err) {
			return "", unsigned().WithDetails(err.Error())
		} else if err != nil {
			return "", err
		}
		if signed, err := rule.Signed(commit); signed || err != nil {
			return commit, err
		}
		return "", unsigned()
	}
	return Rewriter{Rule: rule, Replace: replace, NewEvent: p.NewEvent}
}
