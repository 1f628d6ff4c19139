// Package commits parses, formats and lints the commit messages of git pf:
// subjects of the form "type(story): description", and Pf- trailers. It does no I/O.
package commits

import (
	"fmt"
	"slices"
	"strings"
)

// Types lists the commit types of the convention.
func Types() []string {
	return []string{"feat", "fix", "test", "refactor", "perf", "chore", "docs", "build", "ci", "style", "revert"}
}

// Subject is the first line of a conventional commit message.
type Subject struct {
	Type        string
	Scope       string
	Breaking    bool
	Description string
}

func (s Subject) String() string {
	head := s.Type
	if s.Scope != "" {
		head += "(" + s.Scope + ")"
	}
	if s.Breaking {
		head += "!"
	}
	return head + ": " + s.Description
}

// ParseSubject reads a subject line. The type is returned in lower case, and
// may be one that Types does not list.
func ParseSubject(line string) (Subject, error) {
	head, description, found := strings.Cut(strings.TrimSpace(line), ": ")
	subject := Subject{Description: strings.TrimSpace(description)}
	head, subject.Breaking = strings.CutSuffix(head, "!")
	kind, scope, scoped := strings.Cut(head, "(")
	scope, closed := strings.CutSuffix(scope, ")")
	subject.Type, subject.Scope = strings.ToLower(kind), scope

	isWord := kind != "" && strings.Trim(subject.Type, "abcdefghijklmnopqrstuvwxyz") == ""
	if !found || !isWord || scoped && (!closed || scope == "") {
		return Subject{}, fmt.Errorf("the subject %q is not of the form type(scope): description", Shorten(line, 60))
	}
	return subject, nil
}

// Lint checks a subject line. The scope must be story, unless story is empty.
// Subjects that git writes by itself always pass.
func Lint(line, story string) error {
	if writtenByGit(line) {
		return nil
	}
	subject, err := ParseSubject(line)
	switch {
	case err != nil:
		return err
	case !slices.Contains(Types(), subject.Type):
		return fmt.Errorf("%q is not a commit type (%s)", subject.Type, strings.Join(Types(), ", "))
	case story != "" && !strings.EqualFold(subject.Scope, story):
		return fmt.Errorf("the subject's scope must be the story: %s(%s)", subject.Type, story)
	}
	return nil
}

// IsFixup reports whether a subject waits for git rebase --autosquash.
func IsFixup(line string) bool {
	return hasAnyPrefix(line, "fixup! ", "squash! ", "amend! ")
}

func writtenByGit(line string) bool {
	undoes := hasAnyPrefix(line, `Revert "`, `Reapply "`) && strings.Count(line, `"`) >= 2
	merges := hasAnyPrefix(line, "Merge branch '", "Merge branches '", "Merge remote-tracking branch '",
		"Merge remote-tracking branches '", "Merge tag '", "Merge tags '", "Merge commit '", "Merge commits '",
		"Merge pull request #", "Squashed commit of the following:")
	// Pulling a remote's HEAD gives "Merge <url>", perhaps with " into <branch>".
	words := strings.Fields(line)
	pulls := (len(words) == 2 || len(words) == 4 && words[2] == "into") && words[0] == "Merge" && strings.ContainsAny(words[1], "/:")
	return undoes || merges || pulls || IsFixup(line)
}

func hasAnyPrefix(line string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}
