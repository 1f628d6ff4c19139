package syntax

import (
	"strings"

	"gitpf/internal/lazy"
)

// component is Vue, Svelte and Astro. The tree is that of a file's scripts, with the comments of its markup.
func component() Language {
	script := typescript()
	return Language{
		name: "Vue", endings: ".vue .svelte .astro", grammar: script.grammar, roles: script.roles, mask: maskMarkup,
		traits: script.traits | SingleFile | Template | HoldsScripts | BindsHandlers, Loads: script.Loads, IsDirective: script.IsDirective,
		// The markup may call any function.
		Reach: func(*Function, string, bool) (bool, bool) { return false, false },
	}
}

var (
	frontMatter = lazy.Regexp(`(?s)\A\s*---\n(.*?\n)---`)
	// markupPart captures a script's attributes, which may hold ">" in quotes, and then its code.
	markupPart = lazy.Regexp(`(?s)<!--.*?-->|<script((?:\s(?:[^>"'/]|/[^>]|"[^"]*"|'[^']*')*)?)>(.*?)</script\s*>`)
)

func maskMarkup(f *File, text []byte) {
	fill(text, "", ' ')
	from := 0
	if at := frontMatter.FindStringSubmatchIndex(f.Text); at != nil {
		copy(text[at[2]:], f.Text[at[2]:at[3]])
		from = at[1]
	}
	source, text := f.Text[from:], text[from:]
	for _, at := range markupPart.FindAllStringSubmatchIndex(source, -1) {
		if at[4] < 0 {
			copy(text[at[0]:], "/*")
			copy(text[at[1]-2:], "*/")
		} else if !strings.Contains(source[at[2]:at[3]], "json") {
			copy(text[at[4]:], source[at[4]:at[5]]+"\n")
		}
	}
}
