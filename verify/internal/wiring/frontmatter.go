package wiring

import (
	"bytes"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/planyaml"
	"gitpf/internal/text"
	"gitpf/verify/internal/review"
)

var (
	namesMustHaves   = lazy.Regexp(`(?im)^[ {]*"?(?:must[_-]?haves|truths|artifacts|key[_-]?links)"?\s*:`)
	mustHavesHeading = lazy.Regexp(`(?i)^#+ +must[ _-]?haves:?\s*$`)
	bullet           = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?`)
)

// yamlOf finds the YAML in a file. Lines before it are left blank, so that errors name the right one.
func yamlOf(data []byte) (string, error) {
	if len(data) > planyaml.MaxSize {
		return "", planyaml.ErrorAt(bytes.Count(data[:planyaml.MaxSize], []byte("\n"))+1, "the file is over 1 MB")
	}
	file, problem := review.Decode("", []byte(text.Typed(text.Decode(data))))
	if file == nil {
		return "", planyaml.ErrorAt(1, "%s", problem)
	}
	lines := strings.Split(file.Text, "\n")
	parts := slices.DeleteFunc(planyaml.Parts(lines), func(p planyaml.Part) bool {
		return !namesMustHaves.MatchString(strings.Join(lines[p.From:p.To], "\n"))
	})
	switch {
	case len(parts) == 0 && strings.HasPrefix(strings.TrimSpace(file.Text), "{"):
		return file.Text, nil
	case len(parts) == 0 && slices.ContainsFunc(lines, mustHavesHeading.MatchString):
		return strings.Join(planyaml.QuoteProse(listUnderHeading(lines)), "\n") + "\n", nil
	case len(parts) == 0:
		return "", &planyaml.Error{Line: 1, Err: planyaml.ErrNoMustHaves}
	// After front matter, a fence is an example.
	case len(parts) > 1 && (parts[0].Fenced || !parts[1].Fenced):
		return "", planyaml.ErrorAt(parts[1].From+1, "a second set of must-haves starts here")
	}
	return strings.Repeat("\n", parts[0].From) + strings.Join(planyaml.QuoteProse(lines[parts[0].From:parts[0].To]), "\n") + "\n", nil
}

// listUnderHeading turns the Markdown list under a "must_haves" heading into truths.
func listUnderHeading(lines []string) []string {
	heading := slices.IndexFunc(lines, mustHavesHeading.MatchString)
	list := append(make([]string, heading), "truths:")
	for _, line := range lines[heading+1:] {
		switch {
		case strings.HasPrefix(line, "#") && strings.Index(line, " ") <= strings.Index(lines[heading], " "):
			return list
		case bullet.MatchString(line):
			line = bullet.ReplaceAllString(line, "- ")
		case !strings.HasPrefix(line, " "):
			line = ""
		}
		list = append(list, line)
	}
	return list
}
