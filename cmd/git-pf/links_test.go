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

// wantLinksToResolve follows each relative link of the manual, to its heading if it names one.
func wantLinksToResolve(t *testing.T, manual fs.FS) {
	t.Helper()
	pages, err := fs.Glob(manual, "docs/*.md")
	testkit.NoError(t, err)
	pages = append(pages, "README.md", "ARCHITECTURE.md", "CHANGELOG.md")
	code, link := regexp.MustCompile("(?ms)^```.*?^```"), regexp.MustCompile(`\]\(([^):\s]+)\)`)
	texts, anchors := map[string]string{}, map[string][]string{}
	for _, page := range pages {
		text, err := fs.ReadFile(manual, page)
		testkit.NoError(t, err)
		texts[page] = code.ReplaceAllString(string(text), "")
		anchors[page] = anchorsOf(texts[page])
	}
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(texts[page], -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			// A release carries the manual alone, so nothing else may be linked to.
			if !slices.Contains(pages, target) {
				t.Errorf("%s links to %s, which is no page of the manual", page, found[1])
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
