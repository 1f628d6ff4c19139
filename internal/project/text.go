package project

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/internal/refusal"
	"gitpf/internal/secret"
)

// MaxTitle is the longest title, in characters.
const MaxTitle = 500

// CheckTitle is CheckText for a title.
func CheckTitle(title, usage string) error {
	if utf8.RuneCountInString(title) > MaxTitle {
		return refusal.New("TOO_LARGE", "the title is over %d characters", MaxTitle).WithFix("shorten it, and put the rest in an assessment")
	}
	return CheckText(title, "title", usage)
}

// Union is sorted, and never nil.
func Union(a, b []string) []string {
	all := append(append([]string{}, a...), b...)
	slices.Sort(all)
	return slices.Compact(all)
}

// MaxText is the most that one assessment, verdict or reason may hold, in bytes.
const MaxText = 1 << 20

// CheckText refuses what could not be stored exactly. what names the text, and
// usage is the command that gives it.
func CheckText(text, what, usage string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return refusal.BadUsage("the %s is empty", what).WithFix("%s", usage)
	case len(text) > MaxText:
		return refusal.New("TOO_LARGE", "the %s is over the limit of 1 MB", what).WithFix("sum it up, and commit long material as a file")
	case !utf8.ValidString(text):
		return refusal.New("NOT_TEXT", "the %s is not UTF-8 text", what).WithFix("save it as UTF-8")
	case what == "title" && len(secret.In(text)) > 0:
		return refusal.New("SECRET_IN_TITLE", "the title holds what looks like a secret, and would put it in a branch's name").WithFix("word it without")
	}
	return nil
}

// Lines splits a program's output, and drops the empty lines.
func Lines(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
}

// CheckOptionalText is CheckText for one that may be left out.
func CheckOptionalText(text, what string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return CheckText(text, what, "")
}

// CheckGlobs refuses a scope that could match nothing.
func CheckGlobs(globs []string) error {
	for _, glob := range globs {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return refusal.BadUsage("the scope %.60q is no valid glob", glob).WithFix("write it from the repository's root, as 'src/**'")
		}
	}
	return nil
}
