package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

func TestLinksInTheManualResolve(t *testing.T) {
	wantLinksToResolve(t, os.DirFS("../.."))
}

// wantLinksToResolve follows each relative link and picture of the manual, to its heading if it names one.
func wantLinksToResolve(t *testing.T, manual fs.FS) {
	t.Helper()
	code, link := regexp.MustCompile("(?ms)^ *```.*?^ *```"), regexp.MustCompile(`(?:\]\(|<img [^>]*src=")([^):"\s]+)[)"]`)
	prose := func(page string) string {
		text, err := fs.ReadFile(manual, page)
		testkit.NoError(t, err)
		return code.ReplaceAllString(strings.ReplaceAll(string(text), "\r\n", "\n"), "")
	}
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/reference/*.md", "*/README.md"} {
		found, err := fs.Glob(manual, pattern)
		testkit.NoError(t, err)
		pages = append(pages, found...)
	}
	anchors := map[string][]string{}
	for _, page := range pages {
		anchors[page] = anchorsOf(prose(page))
	}
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(prose(page), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(manual, target); err != nil {
				t.Errorf("%s links to %s, which is no file", page, found[1])
			} else if anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s links to %s, which is no heading", page, found[1])
			}
		}
	}
}

func anchorsOf(markdown string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(markdown, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
