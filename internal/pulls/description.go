package pulls

import (
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/secret"
	"gitpf/internal/story"
)

const (
	sectionBegin = "<!-- git pf rewrites from here -->"
	sectionEnd   = "<!-- git pf rewrites up to here -->"
	// GitHub takes 65,536 characters, and people need room too.
	maxSection = 48_000
)

// title is fit to be the subject of the host's squash, and has the key by which a tracker finds it.
func title(state story.State, config policy.Config, work []gitstate.Commit) string {
	subject := project.SquashSubject(state.ID, state.Title, config, work)
	if key := state.Card.Key; !strings.Contains(subject, key) {
		subject += " (" + key + ")"
	}
	return commits.Unlinked(subject)
}

// staleNote keeps a draft's proof from passing for that of commits which it never saw.
func staleNote(c check.Subject) string {
	last, found := c.Story.LastReport()
	if !found {
		return ""
	} else if current, _ := check.Current(c.Repo, *last.Content, c.Content); current {
		return ""
	}
	return "**The evidence below is of " + last.Content.Commit.Short() + ". The files have changed since.**\n\n"
}

// updatedTitle keeps a title that someone reworded. Ours follows the commits' type, as from a draft of tests alone to a feature.
func updatedTitle(present, ours string) string {
	_, said, _ := strings.Cut(present, ": ")
	if _, wanted, _ := strings.Cut(ours, ": "); said == wanted {
		return ours
	}
	return present
}

// withSection puts our part into a description, in the place of the last one or else first, and keeps the rest.
func withSection(description, section string) string {
	section = strings.ReplaceAll(secret.Mask(section), "<!--", "<\u2060!--")
	if len(section) > maxSection {
		section = closeFence(section[:strings.LastIndex(section[:maxSection], "\n")+1]) + "\nThe rest is in `git pf log`."
	}
	section = sectionBegin + "\n\n" + strings.TrimSpace(section) + "\n\n" + sectionEnd
	// Where someone has deleted a mark, what is between the others may be theirs.
	for from := 0; strings.Contains(description[from:], sectionEnd); {
		end := from + strings.Index(description[from:], sectionEnd)
		if begin := strings.LastIndex(description[from:end], sectionBegin); begin >= 0 {
			return description[:from+begin] + section + description[end+len(sectionEnd):]
		}
		from = end + len(sectionEnd)
	}
	return strings.TrimSpace(section + "\n\n" + description)
}

// closeFence ends a proof's diff that was cut short.
func closeFence(markdown string) string {
	if strings.Count(markdown, "\n  ```")%2 == 1 {
		return markdown + "  ```\n"
	}
	return markdown
}
