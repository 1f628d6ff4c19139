package manual

import (
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

const lineWidth = 80

var link = lazy.Regexp(`\[([^\]]+)\]\(([\w./-]+\.md)[^)]*\)`)

// Unlink rewrites a paragraph's links for a reader who cannot follow them.
func Unlink(paragraph string) string { return link.ReplaceAllString(paragraph, "$1 (docs/$2)") }

// Sentence makes a summary stand alone.
func Sentence(summary string) string { return strings.ToUpper(summary[:1]) + summary[1:] + "." }

// steps are the commands that a newcomer meets, in the order in which a project takes them up.
func steps() []step {
	return []step{
		{"1. Prove a change, with no set-up", []string{"check", "demo", "doctor"}},
		{"2. Hold your agent to it", []string{"agent install", "agent uninstall"}},
		{"3. Take stories through gates, and audit them in CI", []string{"init", "start", "commit", "next", "review", "finish", "status", "board", "sync", "audit"}},
	}
}

type step struct {
	title    string
	commands []string
}

// Brief is what -h prints: the program's first steps, or a command's Help with only its first paragraph.
func (p *Page) Brief() string {
	if p.isProgram() {
		return p.firstSteps()
	} else if len(p.Description) <= 1 {
		return p.Help()
	}
	short := *p
	short.Description = p.Description[:1]
	return short.Help() + "\n" + wrap("", "`"+strings.Replace(p.Name, "git pf", "git pf help", 1)+"` says more.")
}

func (p *Page) isProgram() bool {
	return slices.ContainsFunc(p.Commands, func(sub *Page) bool { return sub.Group != "" })
}

func (p *Page) firstSteps() string {
	blocks, width := p.opening(), 0
	for _, step := range steps() {
		for _, name := range step.commands {
			width = max(width, len(name))
		}
	}
	for _, step := range steps() {
		block := step.title + ":\n"
		for _, name := range step.commands {
			block += row(name, width, p.Find(strings.Fields(name)...).Summary)
		}
		blocks = append(blocks, block)
	}
	return strings.Join(append(blocks, wrap("", whereToAsk+" `git pf help --all` lists every command.")), "\n")
}

const whereToAsk = "`git pf` alone says what to do next. `git pf COMMAND -h` shows a command's flags and examples."

func (p *Page) opening() []string {
	return []string{"usage: " + strings.Join(p.Usage, "\n   or: ") + "\n", wrap("", Sentence(p.Summary))}
}

// Help is the whole page: what help COMMAND prints, and for the program help --all.
func (p *Page) Help() string {
	isProgram := p.isProgram()
	blocks := p.opening()
	if !isProgram {
		for _, paragraph := range p.Description {
			blocks = append(blocks, wrap("", Unlink(paragraph)))
		}
	}
	width := 0
	for _, sub := range p.Commands {
		width = max(width, len(sub.Word()))
	}
	for _, group := range p.Groups() {
		block := "Commands:\n"
		if isProgram {
			block = group[0].Group + ":\n"
		}
		for _, sub := range group {
			block += row(sub.Word(), width, sub.Summary)
		}
		blocks = append(blocks, block)
	}
	if len(p.Flags) > 0 {
		blocks = append(blocks, "Flags:\n"+flagRows(p.Flags))
	}
	if len(p.Examples) > 0 {
		blocks = append(blocks, "Examples:\n  "+strings.Join(p.Examples, "\n  ")+"\n")
	}
	if isProgram {
		blocks = append(blocks, wrap("", whereToAsk))
	}
	return strings.Join(blocks, "\n")
}

func flagRows(flags []Flag) string {
	width, rows := 0, ""
	for _, flag := range flags {
		width = max(width, len(flag.Synopsis()))
	}
	for _, flag := range flags {
		rows += row(flag.Synopsis(), width, flag.Summary)
	}
	return rows
}

func row(name string, width int, text string) string {
	return wrap(fmt.Sprintf("  %-*s  ", width, name), text)
}

// wrap fills lines with text, which starts after lead and stays in that column.
func wrap(lead, text string) string {
	filled, line := "", lead
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
			line += word
		case len(line)+1+len(word) > lineWidth:
			filled, line = filled+line+"\n", strings.Repeat(" ", len(lead))+word
		default:
			line += " " + word
		}
	}
	return filled + line + "\n"
}
