package planfile

import (
	"errors"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/planyaml"
	"gitpf/verify"
)

var (
	planKey  = lazy.Regexp(`(?i)^(?:phase|plan|wave|depends[_-]on|files[_-]modified|must[_-]haves|autonomous|requirements):(?:\s|$)|^type: *["']?(?:tdd|execute)\b`)
	anyKey   = lazy.Regexp(`^[\w-]+:(?:\s|$)`)
	bodyOpen = lazy.Regexp(`(?i)^\s*<(?:objective|tasks?|feature|context)[\s>]`)
)

type frontmatter struct {
	planyaml.Value
	// source has blank lines in place of what comes before it, so that errors name the right one.
	source string
}

// readFrontmatter finds the plan's keys before its first tag, between --- lines or in
// a fence. The body is the rest, with their lines left blank.
func readFrontmatter(text string) (front frontmatter, body string, err error) {
	end := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "<") && bodyOpen.MatchString(strings.TrimSuffix(line, "\n")) {
			break
		}
		end += len(line)
	}
	lines := strings.Split(text[:end], "\n")
	top := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	parts := slices.DeleteFunc(planyaml.Parts(lines), func(p planyaml.Part) bool { return !holdsKeys(lines, p, p.From == top+1) })
	switch {
	case len(parts) == 0:
		return frontmatter{}, text, nil
	// After frontmatter, a fence is an example.
	case len(parts) > 1 && !parts[1].Fenced:
		return frontmatter{}, "", planyaml.ErrorAt(parts[1].From+1, "a second frontmatter starts here")
	}
	from, to := parts[0].From, parts[0].To
	before := strings.Repeat("\n", from)
	front.source = before + strings.Join(lines[from:to], "\n") + "\n"
	if len(front.source) > planyaml.MaxSize {
		return frontmatter{}, "", planyaml.TooLargeAt(from+1, "the frontmatter is over 1 MB")
	}
	if err := planyaml.CheckSize(front.source); err != nil {
		return frontmatter{}, "", err
	}
	front.Value, err = planyaml.Read(before + strings.Join(planyaml.QuoteProse(lines[from:to]), "\n") + "\n")
	clear(lines[from:to])
	return front, strings.Join(lines, "\n") + text[end:], err
}

// holdsKeys tells frontmatter from prose that has a line such as "Phase: two".
func holdsKeys(lines []string, part planyaml.Part, atTop bool) bool {
	own := lines[part.From:part.To]
	first := slices.IndexFunc(own, func(line string) bool { return strings.TrimSpace(line) != "" && line[0] != '#' })
	if first < 0 || !anyKey.MatchString(own[first]) {
		return false
	}
	return atTop || slices.ContainsFunc(own, func(line string) bool { return planKey.MatchString(line) && line[0] >= 'a' })
}

// mustHaves takes the frontmatter's, or else those in a tag or under a heading.
func mustHaves(front frontmatter, page string, root *element) (*verify.MustHaves, error) {
	source := front.source
	if !slices.ContainsFunc(front.Fields, func(f planyaml.Field) bool { return f.Key() == "musthaves" || planyaml.IsSection(f.Key()) }) {
		text, line := sectionAt(page, "must haves")
		if tag := root.child("must-haves"); tag != nil {
			text, line = tag.inner, tag.line
		}
		if strings.TrimSpace(text) == "" {
			return nil, nil
		}
		source = strings.Repeat("\n", line-1) + "# must_haves" + text
	}
	found, err := verify.ParseMustHaves([]byte(source))
	if errors.Is(err, planyaml.ErrNoMustHaves) {
		return nil, nil
	}
	return found, err
}
