package githooks

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// maxMessageFile has room for the diff that git commit --verbose puts below the message.
const maxMessageFile = 512 << 20

// messageHook adds the story's trailers to a message, and checks it once it is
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
	subject := draft.Subject
	if subject == "" && os.Getenv("GIT_EDITOR") == ":" {
		// That is how git says that no editor ran, and then it keeps what looks like a comment.
		subject, _, _ = strings.Cut(strings.TrimSpace(string(data)), "\n")
	}
	if final && subject != "" {
		if err := lintSubject(p, subject, summary); err != nil {
			return err
		}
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

func lintSubject(p *project.Project, subject string, summary story.Summary) error {
	// The strictest rule needs no policy, which saves honest commits the reading.
	err := commits.Lint(subject, summary.Story)
	if err == nil {
		return nil
	}
	example, otherwise := commits.Subject{Type: "feat", Scope: summary.Story, Description: "what changed"}, ""
	if typed, err := commits.ParseSubject(subject); err == nil && slices.Contains(commits.Types(), typed.Type) {
		example.Type, example.Breaking = typed.Type, typed.Breaking
		otherwise = "; for scopes of your own, set commits.scope: free in " + policy.ConfigPath + " on " + summary.Target
	}
	config, _, readErr := policy.ConfigAt(p.Repo, gitstate.BranchRef(summary.Target))
	if readErr != nil {
		if config, _, readErr = p.Config(summary.Target); readErr != nil {
			return readErr
		}
	}
	if config.Commits.Scope == project.ScopeFree {
		if example.Scope, err = "", commits.Lint(subject, ""); err == nil {
			return nil
		}
	}
	return refusal.New("BAD_COMMIT_MESSAGE", "%v", err).WithFix(`write it as "%s", or use git pf commit%s`, example, otherwise)
}
