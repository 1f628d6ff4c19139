package flow

import (
	"strings"
	"unicode/utf8"

	"gitpf/internal/refusal"
	"gitpf/internal/secret"
)

// MaxText is the most that one assessment, verdict or reason may hold, in bytes.
const MaxText = 1 << 20

// checkText refuses what could not be stored exactly. what names the text, and
// usage is the command that gives it.
func checkText(text, what, usage string) error {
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

func lines(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
}

func checkOptionalText(text, what string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return checkText(text, what, "")
}
