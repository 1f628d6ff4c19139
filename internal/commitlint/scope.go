package commitlint

import (
	"slices"
	"unicode/utf16"

	"gitpf/commits"
)

// TakesScope reports whether the rules of commitlint in root, if it has any, accept a subject's scope and the length that it adds.
func TakesScope(root string, subject commits.Subject) bool {
	config, _ := rulesOf(root)
	if when, _ := config.rule("scope-empty"); when == "always" {
		return false
	}
	if when, scopes := config.rule("scope-enum"); len(scopes) > 0 && slices.Contains(scopes, subject.Scope) != (when == "always") {
		return false
	}
	if when, cases := config.rule("scope-case"); len(cases) > 0 &&
		slices.ContainsFunc(cases, func(name string) bool { return toCase(subject.Scope, name) == subject.Scope }) != (when == "always") {
		return false
	}
	return config.fits("header-max-length", subject.String()) && config.fits("scope-max-length", subject.Scope)
}

// fits measures text as JavaScript does.
func (c commitlintConfig) fits(name, text string) bool {
	if when, _ := c.rule(name); when == "" || len(c.Rules[name]) < 3 {
		return true
	}
	length := len(utf16.Encode([]rune(text)))
	switch limit := c.Rules[name][2].(type) {
	case float64:
		return float64(length) <= limit
	case uint64:
		return uint64(length) <= limit
	}
	return true
}
