package story

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Rank orders what a change can edit by how much it needs a reader.
type Rank int

// Tests rank with manifests and lock files, and comments with prose.
const (
	Prose Rank = iota
	TestCode
	ProductCode
)

// Citable is a changed file, with the lines that a verdict can name. One that has none
// (deleted, moved, binary, or with only a new mode) is named by its path alone.
type Citable struct {
	Path   string
	Length int
	// Changed holds the new lines, and those beside a removal. Code leaves blank lines and comments out.
	Changed, Code []int
	Rank          Rank
	// Writes means that a line of Code is new, and not only beside a removal.
	Writes bool
}

// Citables are those of a whole change.
type Citables []Citable

// Weightiest keeps what an approval may cite: the lines of the highest rank that the change wrote, or else all.
func (all Citables) Weightiest() Citables {
	wanted := Prose
	for _, file := range all {
		if file.Writes {
			wanted = max(wanted, file.Rank)
		}
	}
	if wanted == Prose {
		return all
	}
	var kept Citables
	for _, file := range all {
		if file.Rank >= wanted && len(file.Code) > 0 {
			file.Changed = file.Code
			kept = append(kept, file)
		}
	}
	return kept
}

// Has reports whether a place is one of the changed ones.
func (all Citables) Has(place Place) bool {
	return slices.ContainsFunc(all, func(file Citable) bool {
		return file.Path == place.Path && (len(file.Changed) == 0 || slices.Contains(file.Changed, place.Line))
	})
}

// Mentions lists the places that a text names in the changed files. A range gives its first line, and those that changed.
func (all Citables) Mentions(text string) []Place {
	var places []Place
	for _, file := range all {
		for _, named := range mentions(text, file.Path) {
			places = append(places, Place{file.Path, named.First})
			for _, line := range file.Changed {
				if named.First < line && line <= named.Last {
					places = append(places, Place{file.Path, line})
				}
			}
		}
	}
	return places
}

// First returns a place to begin reading at. The list must not be empty.
func (all Citables) First() Place {
	if len(all[0].Changed) == 0 {
		return Place{Path: all[0].Path}
	}
	return Place{all[0].Path, all[0].Changed[0]}
}

// String gives the first few stretches, as in "a.go:3-5,9".
func (c Citable) String() string {
	const shown = 6
	var stretches []string
	for rest := c.Changed; len(rest) > 0; {
		if len(stretches) == shown {
			stretches = append(stretches, "…")
			break
		}
		count := 1
		for count < len(rest) && rest[count] == rest[0]+count {
			count++
		}
		stretch := strconv.Itoa(rest[0])
		if count > 1 {
			stretch += "-" + strconv.Itoa(rest[count-1])
		}
		stretches, rest = append(stretches, stretch), rest[count:]
	}
	if len(stretches) == 0 {
		return c.Path
	}
	return c.Path + ":" + strings.Join(stretches, ",")
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// Names reports whether a text mentions a file.
func Names(text, path string) bool { return len(mentions(text, path)) > 0 }

// mentions returns the lines of each mention of a file, which are 0 where none is given.
// A mention may leave out leading folders.
func mentions(text, name string) []Stretch {
	var found []Stretch
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		for from := 0; ; {
			at := strings.Index(text[from:], name)
			if at < 0 {
				break
			}
			before, after := strings.TrimSuffix(text[:from+at], "./"), text[from+at+len(name):]
			from += at + len(name)
			previous, _ := utf8.DecodeLastRuneInString(before)
			next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
			if !InPath(previous) && !InPath(next) {
				found = append(found, leadingLines(after))
			}
		}
	}
	return found
}

// InPath reports whether a letter goes on with a path in a sentence.
func InPath(r rune) bool {
	return unicode.IsLetter(r) && !unicode.Is(unicode.Han, r) || unicode.IsDigit(r) || strings.ContainsRune("/_-", r)
}

// leadingLines reads ":41", ":L41", "#L41" or a range such as ":41-45".
func leadingLines(after string) (lines Stretch) {
	if !strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "#L") {
		return lines
	}
	if lines.First, after = leadingNumber(after[1:]); lines.First > 0 && strings.HasPrefix(after, "-") {
		lines.Last, _ = leadingNumber(after[1:])
	}
	return lines
}

func leadingNumber(text string) (number int, rest string) {
	text = strings.TrimPrefix(text, "L")
	rest = strings.TrimLeft(text, "0123456789")
	number, _ = strconv.Atoi(text[:len(text)-len(rest)])
	return number, rest
}
