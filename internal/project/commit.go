package project

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/commitlint"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// ScopeFree is the commits.scope under which a subject need not name its story.
const ScopeFree = "free"

// WorkTrailers tie a commit to a story and its phase.
func WorkTrailers(summary story.Summary) commits.Trailers {
	return commits.Trailers{}.With(story.StoryKey, summary.Story).With(story.PhaseKey, summary.Phase)
}

// FromRoot turns a path as typed into one from the root, which is "" itself.
func FromRoot(repo *gitstate.Repo, typed string) (string, error) {
	name := path.Join(repo.Prefix, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		dir, base := filepath.Split(typed)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		relative, _ := filepath.Rel(repo.Root, filepath.Join(dir, base))
		name = filepath.ToSlash(relative)
	}
	if !filepath.IsLocal(name) {
		return "", refusal.BadUsage("%s is outside the repository", typed).WithFix("name a path under %s", repo.Root)
	}
	if name == "." {
		return "", nil
	}
	return name, nil
}

// AsArguments writes paths from the root as they are typed in the working directory, for a command that is to be pasted.
func AsArguments(repo *gitstate.Repo, names []string) string {
	words := make([]string, len(names))
	for i, name := range names {
		relative, _ := filepath.Rel(path.Join("/", repo.Prefix), path.Join("/", name))
		if name = filepath.ToSlash(relative); strings.HasPrefix(name, "-") || strings.HasPrefix(name, "=") {
			name = "./" + name
		}
		words[i] = PrintableWord(name)
	}
	return strings.Join(words, " ")
}

// PrintableWord is refusal.ShellWord for text that the printer might not show as it is: printf then makes it.
func PrintableWord(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return refusal.ShellWord(text)
	}
	// A shell drops the line feeds that end a command's output, so those are written as bash and zsh take them.
	body := strings.TrimRight(text, "\n")
	var format strings.Builder
	for _, b := range []byte(body) {
		if b < ' ' || b > '~' || strings.ContainsRune(`%\'!-`, rune(b)) {
			fmt.Fprintf(&format, `\%03o`, b)
		} else {
			format.WriteByte(b)
		}
	}
	return `"$(printf '` + format.String() + `')"` + strings.Repeat(`$'\n'`, len(text)-len(body))
}

// CommitWork commits as the user would, and relays what git says.
func (p *Project) CommitWork(work gitstate.WorkCommit) (gitstate.OID, error) {
	message, err := p.Repo.SignOff(work.Message, "HEAD")
	if err != nil {
		return "", err
	}
	work.Message = message
	commit, said, err := p.Repo.CommitWork(work)
	if gitstate.Refused(err) {
		return "", refusal.New("COMMIT_REFUSED", "git made no commit").WithFix("mend what it reports, and commit again").WithDetails(Lines(said)...)
	}
	if err == nil {
		p.Observer.Relay(Lines(said))
	}
	return commit, err
}

// SquashSubject names the story by its title, and by the weightiest type among its commits.
func SquashSubject(id, title string, config policy.Config, work []gitstate.Commit) string {
	byWeight := []string{"feat", "fix", "perf", "refactor", "revert", "docs", "build", "ci", "style", "test"}
	subject, weight := OwnSubject(config, id), len(byWeight)
	for _, commit := range work {
		parsed, _ := commits.ParseSubject(commit.Subject())
		subject.Breaking = subject.Breaking || parsed.Breaking
		if i := slices.Index(byWeight, parsed.Type); i >= 0 && i < weight {
			subject.Type, weight = parsed.Type, i
		}
	}
	subject.Description = Describe(subject, title, config)
	return subject.String()
}

// Describe words a story's title as the description of a subject. Conventional rules want no capital first and no full stop last.
func Describe(subject commits.Subject, title string, config policy.Config) string {
	const maxSubject, minDescription = 72, 24
	subject.Description = ""
	title = commits.Inline(strings.TrimRight(title, ". "), max(minDescription, maxSubject-len(subject.String())))
	first, size := utf8.DecodeRuneInString(title)
	second, _ := utf8.DecodeRuneInString(title[size:])
	switch {
	case title == "":
		title = "finish the story"
	case !unicode.IsUpper(second):
		title = string(unicode.ToLower(first)) + title[size:]
	case config.Commits.Scope == ScopeFree:
		acronym, _, _ := strings.Cut(title, " ")
		title = strings.ToLower(acronym) + title[len(acronym):]
	}
	return title
}

// WriteOwnCommit makes a commit for a branch. No hook sees it, so it keeps the project's rules itself.
func (p *Project) WriteOwnCommit(tree gitstate.OID, parents []gitstate.OID, message commits.Message) (gitstate.OID, error) {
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

// OwnSubject gives the type and scope of the commits that git pf words itself.
func OwnSubject(config policy.Config, id string) commits.Subject {
	if config.Commits.Scope != ScopeFree {
		return commits.Subject{Type: "chore", Scope: id}
	}
	subject, err := commits.ParseSubject(config.Commits.Prefix + ": x")
	if err != nil {
		return commits.Subject{Type: "chore"}
	}
	return subject
}
