package commitlint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// InSubjectCase returns a subject's description with the least change that the subject-case rule of commitlint in root accepts.
func InSubjectCase(root, description string) string {
	config, _ := rulesOf(root)
	return config.inSubjectCase(description)
}

func (c commitlintConfig) inSubjectCase(text string) string {
	when, cases := c.rule("subject-case")
	if first, _ := utf8.DecodeRuneInString(text); len(cases) == 0 || !unicode.IsLetter(first) {
		return text
	}
	word, _, _ := strings.Cut(text, " ")
	candidates := []string{text, strings.ToLower(word) + text[len(word):], upperFirst(text), strings.ToLower(text)}
	for _, name := range cases {
		candidates = append(candidates, toCase(text, name))
	}
	for _, candidate := range candidates {
		if slices.ContainsFunc(cases, func(name string) bool { return toCase(candidate, name) == candidate }) == (when == "always") {
			return candidate
		}
	}
	return text
}

// toCase follows commitlint, for which a sentence is anything that starts with a capital.
func toCase(text, name string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	joined := func(change func(string) string, gap string) string {
		for i, word := range words {
			words[i] = change(word)
		}
		return strings.Join(words, gap)
	}
	switch strings.ToLower(strings.ReplaceAll(name, "-", "")) {
	case "lowercase":
		return strings.ToLower(text)
	case "uppercase":
		return strings.ToUpper(text)
	case "sentencecase":
		return upperFirst(text)
	case "startcase":
		return joined(upperFirst, " ")
	case "kebabcase":
		return joined(strings.ToLower, "-")
	case "snakecase":
		return joined(strings.ToLower, "_")
	case "pascalcase":
		return joined(upperFirst, "")
	case "camelcase":
		return withFirst(joined(upperFirst, ""), unicode.ToLower)
	}
	return text
}

func upperFirst(text string) string { return withFirst(text, unicode.ToUpper) }

func withFirst(text string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(change(first)) + text[size:]
}
