// Package completion says what may stand at the cursor of an unfinished command line.
package completion

import (
	"slices"
	"strings"

	"gitpf/internal/manual"
	"gitpf/internal/project"
)

// Offer is a word that may be typed, with a note on what it is.
type Offer struct{ Word, Note string }

// Answer has offers, which the shell narrows to what was typed. Files means that a path will do too.
type Answer struct {
	Files  bool
	Offers []Offer
}

// Opener opens the project. It is called only if the answer depends on it.
type Opener func() (*project.Project, error)

// line is what stands before the cursor.
type line struct {
	program, command *manual.Page
	arguments        []string
	// story is the value of --story.
	story string
	// waiting is the flag whose value comes next.
	waiting    *manual.Flag
	flagsEnded bool
	open       Opener
}

// Complete answers for the last of the words that follow "git pf". What cannot be read is not offered.
func Complete(program *manual.Page, words []string, open Opener) Answer {
	l := &line{program: program, command: program, open: open}
	typed := ""
	if len(words) > 0 {
		words, typed = words[:len(words)-1], words[len(words)-1]
	}
	for _, word := range words {
		l.read(word)
	}
	name, _, hasValue := strings.Cut(typed, "=")
	switch {
	case l.waiting != nil:
		return l.value(*l.waiting)
	case l.flagsEnded || !strings.HasPrefix(typed, "-"):
		return l.operand()
	case !hasValue:
		return l.flags()
	case l.flag(name) != nil:
		return l.value(*l.flag(name))
	}
	return Answer{}
}

func (l *line) read(word string) {
	name, value, hasValue := strings.Cut(word, "=")
	switch {
	case l.waiting != nil:
		if slices.Contains(l.waiting.Names, "--story") {
			l.story = word
		}
		l.waiting = nil
	case l.flagsEnded:
		l.arguments = append(l.arguments, word)
	case word == "--":
		l.flagsEnded = true
	case name == "--story" && hasValue:
		l.story = value
	case len(word) > 1 && word[0] == '-':
		l.waiting = l.flag(word)
	case len(l.arguments) == 0 && l.command.Find(word) != l.command:
		l.command = l.command.Find(word)
	default:
		l.arguments = append(l.arguments, word)
	}
}

// flag finds a flag that takes a value. It may stand before the command that it belongs to.
func (l *line) flag(name string) *manual.Flag {
	if name == "--message" {
		name = "-m"
	}
	for _, page := range l.command.All() {
		for _, flag := range page.Flags {
			if flag.Value != "" && slices.Contains(flag.Names, name) {
				return &flag
			}
		}
	}
	return nil
}

func (l *line) flags() Answer {
	var offers []Offer
	for _, flag := range l.command.Flags {
		for _, name := range flag.Names {
			offers = append(offers, Offer{name, flag.Summary})
		}
	}
	if l.command == l.program {
		offers = append(offers, Offer{"--version", "print the version"})
	}
	return Answer{Offers: append(offers, Offer{"--json", "print one JSON object"}, Offer{"-h", "show the help"})}
}

func (l *line) operand() Answer {
	answer := l.argument()
	if len(l.arguments) == 0 && !l.flagsEnded {
		answer.Offers = append(commandsOf(l.command).Offers, answer.Offers...)
	}
	return answer
}

// name is the command without the program: "task add".
func (l *line) name() string { return strings.TrimPrefix(l.command.Name, l.program.Name+" ") }

func commandsOf(page *manual.Page) Answer {
	return offer(page.Commands, func(sub *manual.Page) Offer { return Offer{sub.Word(), sub.Summary} })
}

// offer leaves out the items for which as gives no word.
func offer[T any](items []T, as func(T) Offer) Answer {
	var answer Answer
	for _, item := range items {
		if made := as(item); made.Word != "" {
			answer.Offers = append(answer.Offers, made)
		}
	}
	return answer
}

func plain(words ...string) Answer {
	return offer(words, func(word string) Offer { return Offer{Word: word} })
}
