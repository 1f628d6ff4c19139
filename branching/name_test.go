package branching_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

func TestName(t *testing.T) {
	repo := testkit.NewRepo(t)
	for title, slug := range map[string]string{
		"Retry failed uploads":       "retry-failed-uploads",
		"Café: déjà vu?":             "cafe-deja-vu",
		"../{story}.lock":            "story-lock",
		"!!!":                        "work",
		strings.Repeat("upload ", 9): "upload-upload-upload-upload-upload",
	} {
		got, err := branching.Name(branching.StoryTemplate, branching.Names{Story: "5-2", Title: title})
		if want := "feature/5-2-" + slug; err != nil || got != want {
			t.Errorf("%q gives %q, %v; want %q", title, got, err, want)
		}
		repo.Git("check-ref-format", "--branch", got)
	}
}

func TestNameRefusesWhatGitWould(t *testing.T) {
	for _, template := range []string{"", "HEAD", "-{slug}", "a b/{slug}", "{slug}.lock", "{story}..{slug}", "{slug}/"} {
		if name, err := branching.Name(template, branching.Names{Story: "5-2", Title: "x"}); err == nil {
			t.Errorf("%q gives %q, want an error", template, name)
		}
	}
}

func TestSlugIsShortAndValidForAnyTitle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		title := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-z]{35,50}( [a-z]{1,9})*`)).Draw(t, "title")
		if slug := branching.Slug(title); len(slug) > 40 || !gitstate.ValidBranch(slug) {
			t.Fatalf("the slug is %q, of %d bytes", slug, len(slug))
		}
	})
}
