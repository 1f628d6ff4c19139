package main

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const notice = "Written by go generate ./internal/manual. Do not edit: ARCHITECTURE.md says where each text is."

// frames hold the prose of each page, and {{NAME}} where a generated part goes.
//
//go:embed text/*.md
var frames embed.FS

// page fills a frame with parts, given as a name and then its text.
func page(name string, parts ...string) string {
	frame, _ := frames.ReadFile("text/" + name)
	text := strings.ReplaceAll(string(frame), "\r\n", "\n")
	for ; len(parts) > 0; parts = parts[2:] {
		text = strings.Replace(text, "{{"+parts[0]+"}}", strings.TrimSpace(parts[1]), 1)
	}
	return fmt.Sprintf("<!-- %s -->\n\n%s", notice, fromReference(text))
}

var pageLink = regexp.MustCompile(`\]\(([\w./-]+\.md)`)

// fromReference rewrites links, which every text writes as from docs/.
func fromReference(text string) string {
	return strings.ReplaceAll(pageLink.ReplaceAllString(text, "](../$1"), "](../reference/", "](")
}

// table is "" if it has no rows.
func table(header string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	out := fmt.Sprintf("\n| %s |\n%s|\n", header, strings.Repeat("|---", len(rows[0])))
	for _, row := range rows {
		for _, cell := range row {
			out += "| " + strings.ReplaceAll(cell, "|", `\|`) + " "
		}
		out += "|\n"
	}
	return out
}

// code sets each word as code.
func code(words ...string) string {
	if len(words) == 0 || words[0] == "" {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

func capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func (s *source) fault(format string, args ...any) {
	s.faults = append(s.faults, fmt.Errorf(format, args...))
}
