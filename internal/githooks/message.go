package githooks

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/commitlint"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// maxMessageFile has room for the diff that git commit --verbose puts below the message.
const maxMessageFile = 512 << 20

// messageHook adds the story's scope and trailers to a message, and checks it once it is
// final. It does both then, since a message typed in an editor was empty before.
func messageHook(p *project.Project, file string, final bool) error {
	summary, inStory, err := p.Active()
	if err != nil || !inStory {
		return err
	}
	data, err := text.ReadFile(file, maxMessageFile)
	if err != nil {
		return err
	}
	draft := commits.ParseDraft(string(data), commentTest(p, string(data)))
	trailers := commits.ParseTrailers(draft.Text)
	if claim := slices.IndexFunc(trailers, isRecord); claim >= 0 {
		if final {
			return checkRecord(p, trailers[claim], trailers.Get(story.IDKey))
		}
		return nil
	}
	if draft.Subject != "" {
		draft, err = settleSubject(p, draft, summary, final)
	} else if first, _, _ := strings.Cut(strings.TrimSpace(string(data)), "\n"); final && first != "" && os.Getenv("GIT_EDITOR") == ":" {
		// That is how git says that no editor ran, and then it keeps what looks like a comment.
		_, err = settleSubject(p, commits.Draft{Subject: first}, summary, final)
	}
	if err != nil {
		return err
	}
	if marked := draft.WithTrailers(project.WorkTrailers(summary)); marked != string(data) {
		return os.WriteFile(file, []byte(marked), 0o666)
	}
	return nil
}

// commentTest tells a comment as git will. It reads git's settings only when asked.
func commentTest(p *project.Project, message string) func(string) bool {
	return func(line string) bool {
		char, _ := p.Repo.Setting("core.commentChar")
		text, _ := p.Repo.Setting("core.commentString")
		marker := cmp.Or(text.Value, char.Value, "#")
		if marker != "auto" {
			return strings.HasPrefix(line, marker)
		}
		// Git picked a character that starts no line of the message, and its hints come last.
		const candidates = "#;@!$%^&|:"
		return strings.ContainsRune(candidates, rune(line[0])) && strings.Contains(message, "\n"+line[:1]+"\n")
	}
}

// isRecord reports whether only git pf may write a trailer.
func isRecord(trailer commits.Trailer) bool {
	ofWork := []string{story.StoryKey, story.PhaseKey, story.TaskKey, story.RevertKey}
	return !slices.ContainsFunc(ofWork, func(key string) bool { return strings.EqualFold(trailer.Key, key) })
}

// checkRecord lets a handoff commit be made again only as it was: empty.
func checkRecord(p *project.Project, claim commits.Trailer, id string) error {
	head, err := p.Repo.Commit("HEAD")
	if err != nil {
		return err
	}
	amends := id != "" && commits.ParseTrailers(head.Message).Get(story.IDKey) == id
	if !amends && p.Repo.Operation() == "" {
		return refusal.New("FORGED_TRAILER", "only git pf writes the trailer %s", claim.Key).WithFix("take that line out of the message")
	}
	if staged, err := p.Repo.Staged(head.ID); err != nil || len(staged) == 0 {
		return err
	}
	return refusal.New("AMENDS_HANDOFF", "this would amend code into a handoff commit").
		WithFix(`make a new commit: git pf commit -t TYPE -m "what changed"`)
}

// settleSubject adds the story's scope to a subject that has none. Once the message is final, it refuses what that cannot mend.
// The scope goes in early where it can, so that the user's own commit-msg scripts judge the subject that is committed.
func settleSubject(p *project.Project, draft commits.Draft, summary story.Summary, final bool) (commits.Draft, error) {
	// The strictest rule needs no policy, which saves most commits the reading.
	if commits.Lint(draft.Subject, summary.Story) == nil {
		return draft, nil
	}
	scoped := draft.WithScope(summary.Story)
	// A commit that a rebase or a cherry-pick replays keeps its subject.
	if !final && (scoped.Subject == draft.Subject || p.Repo.Operation() != "") {
		return draft, nil
	}
	config, _, err := policy.ConfigAt(p.Repo, gitstate.BranchRef(summary.Target))
	if err != nil {
		if config, _, err = p.Config(summary.Target); err != nil && final {
			return draft, err
		} else if err != nil {
			return draft, nil //nolint:nilerr // git commit --no-verify must work under a broken policy.
		}
	}
	wanted, otherwise := commits.Subject{Type: "feat", Scope: summary.Story, Description: "what changed"}, ""
	if typed, err := commits.ParseSubject(draft.Subject); err == nil && slices.Contains(commits.Types(), typed.Type) {
		wanted.Type, wanted.Breaking, wanted.Description = typed.Type, typed.Breaking, typed.Description
		otherwise = "; for scopes of your own, set commits.scope: free in " + policy.ConfigPath + " on " + summary.Target
	}
	// Where commitlint would refuse the story's scope, the trailer alone names the story.
	if config.Commits.Scope == project.ScopeFree || !commitlint.TakesScope(p.Repo.Root, wanted) {
		scoped, wanted.Scope = draft, ""
	}
	if err := commits.Lint(scoped.Subject, wanted.Scope); err != nil {
		return draft, refusal.New("BAD_COMMIT_MESSAGE", "%v", err).WithFix(`write it as "%s"%s`, commits.Shorten(wanted.String(), 100), otherwise)
	}
	return scoped, nil
}
