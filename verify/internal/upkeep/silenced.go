package upkeep

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var silenced = rule{
	Rule: review.Rule{
		ID: "silenced", Check: "tests", Summary: "A linter, type checker or coverage measure is switched off for a file or the project.",
		Fix: "Switch it on again and mend what it reports, or excuse one rule on one line.",
	},
	survey: &review.Survey[*judge, silence]{Note: findSilences, Judge: reportSilences},
}

type silence struct {
	place
	message string
	certain bool
	// signs are set where it is yet to be seen that the project uses the tool.
	signs []string
}

func findSilences(file *review.File) []silence {
	switch {
	case isSpecimen(file.Path) || isProse(file.Path):
		return nil
	case file.Old == nil:
		// Settings that are new switch off nothing that was on.
		return directivesIn(file)
	}
	return slices.Concat(directivesIn(file), settingsIn(file), commandsIn(file))
}

func reportSilences(j *judge, all []silence) {
	used := map[string]bool{}
	for _, s := range all {
		if len(s.signs) > 0 {
			if _, asked := used[s.signs[0]]; !asked {
				used[s.signs[0]] = slices.ContainsFunc(j.repo.Search(review.Before, s.signs...), func(name string) bool { return !isProse(name) })
			}
			s.certain = s.certain && used[s.signs[0]]
		}
		j.report(s.certain, s.place, s.message)
	}
}

// directivesIn finds the comments that switch a tool off for all of a file, and every rule of it.
func directivesIn(file *review.File) (found []silence) {
	if !file.New.Has(syntax.Grammar | syntax.Code) {
		return nil
	}
	for _, d := range directives {
		if !strings.Contains(file.New.Text, d.word()) {
			continue
		}
		line := d.lineIn(file.New)
		if line == 0 || !file.Added(line) || d.lineIn(file.Old) > 0 || file.New.Language.IsInert.Of(file.New) {
			continue
		}
		// In a test, or a file with only imports and data, there is little to hide.
		hasLogic := !file.New.Has(syntax.Grammar) || file.New.Root().First(syntax.FunctionRole, syntax.Lambda) != nil
		if file.Old == nil && !hasLogic || d.measures && file.IsTest() {
			continue
		}
		found = append(found, silence{place{file.Path, line}, d.tool + " is switched off for the whole file", hasLogic && !file.IsTest(), strings.Fields(d.signs)})
	}
	return found
}

// word is a part of the directive that no spacing changes.
func (d directive) word() string {
	return slices.MaxFunc(terms.Names(d.says), func(a, b string) int { return len(a) - len(b) })
}

// lineIn finds the directive above a file's code, or returns 0. It must name no rule, and not be taken back.
func (d directive) lineIn(file *syntax.File) int {
	const headerLines = 60
	if file == nil || d.undone != "" && strings.Contains(file.Text, d.undone) {
		return 0
	}
	for number := 1; number <= min(headerLines, file.LineCount()); number++ {
		line := file.Line(number)
		says := strings.TrimLeft(line, "/*#!<- \t")
		if terms.Indent(line) == len(line)-len(says) || terms.Indent(line) > 0 && !file.Has(syntax.SingleFile) || !strings.Contains(says, d.word()) {
			continue
		}
		says, _, _ = strings.Cut(says, " --")
		says, _, _ = strings.Cut(says, "*/")
		rest, matches := strings.CutPrefix(terms.Squeeze(says), terms.Squeeze(d.says))
		if matches && (rest == "" || rest[0] == '#' || d.takesReason) && (d.opens == "" || terms.StartsWithAny(strings.TrimSpace(line), strings.Fields(d.opens)...)) &&
			!liesIn(file, number, syntax.String) && !d.comesLate(file, number) {
			return number
		}
	}
	return 0
}

func (d directive) comesLate(file *syntax.File, line int) bool {
	first := file.Root().First(syntax.FunctionRole, syntax.Lambda, syntax.ClassRole)
	if code := file.Root().Children(); d.leads && len(code) > 0 && !file.Has(syntax.SingleFile) {
		first = code[0]
	}
	return first != nil && first.Line() < line
}

// settingsIn finds the switches that a change turned in a tool's settings.
func settingsIn(file *review.File) (found []silence) {
	for _, s := range settings {
		if !strings.Contains(file.New.Text, s.key) && !strings.Contains(file.Old.Text, s.key) || !doublestar.MatchUnvalidated(s.files, path.Base(file.Path)) {
			continue
		}
		was, is := s.linesIn(file.Old), s.linesIn(file.New)
		switch {
		case len(is.off) > len(was.off) && (len(was.on) > len(is.on) || s.onByDefault):
			// A tool that is only now taken up may leave old code out.
			if at := slices.IndexFunc(is.off, file.Added); at >= 0 && strings.Contains(file.Old.Text, s.section) {
				found = append(found, silence{place: place{file.Path, is.off[at]}, message: s.what + " is switched off by " + s.key, certain: true})
			}
		case !s.onByDefault && len(was.on) > 0 && len(is.on)+len(is.off) == 0 && s.wasAlone(file):
			found = append(found, silence{place: place{file.Path, 0}, message: s.what + " is no longer asked for by " + s.key})
		}
	}
	return found
}

// wasAlone reports whether nothing else can have taken over from a main switch that is gone. One new line may have lost a comma.
func (s setting) wasAlone(file *review.File) bool {
	added, _ := file.Counts()
	return s.key == "strict" && added <= 1 && !strings.Contains(file.New.Text, "extends")
}

type switches struct{ on, off []int }

func (s setting) linesIn(file *syntax.File) (lines switches) {
	for number := 1; number <= file.LineCount(); number++ {
		line := strings.TrimSpace(file.Line(number))
		if !strings.Contains(line, s.key) || isComment(line) {
			continue
		}
		words := terms.Names(line)
		at := slices.Index(words, s.key)
		switch {
		case at < 0 || at+1 == len(words) || !strings.Contains(line+heading(file, number), s.section):
		case strings.EqualFold(words[at+1], s.off):
			lines.off = append(lines.off, number)
		default:
			lines.on = append(lines.on, number)
		}
	}
	return lines
}

func isComment(line string) bool { return terms.StartsWithAny(line, "#", "/") }

// heading gives the line that a line stands under: the nearest with less indentation, or the name of a section.
func heading(file *syntax.File, number int) string {
	for above := number - 1; above > 0; above-- {
		if line := file.Line(above); strings.HasPrefix(line, "[") || strings.TrimSpace(line) != "" && terms.Indent(line) < terms.Indent(file.Line(number)) {
			return line
		}
	}
	return ""
}

// commandsIn finds a checker's command that the project had, and whose failure no longer counts.
func commandsIn(file *review.File) (found []silence) {
	if !doublestar.MatchUnvalidated(commandFiles, path.Base(file.Path)) {
		return nil
	}
	for number, line := range addedLines(file) {
		// A step that may fail still shows that it did.
		isOptional := terms.OneOf(terms.Squeeze(strings.TrimPrefix(line, "- ")), "continue-on-error:true allow_failure:true")
		command := mutedCommand(file, line)
		if isOptional {
			command = keptCommandBeside(file, number)
		}
		if checker := checkerIn(command); checker != "" && !isComment(line) {
			found = append(found, silence{place: place{file.Path, number}, message: "the failure of " + checker + " no longer counts", certain: !isOptional})
		}
	}
	return found
}

// mutedCommand gives the command, as it was, that an added line takes the force from.
func mutedCommand(file *review.File, line string) string {
	mutes := func(line string) int {
		for _, tail := range []string{"|| true", "|| exit 0", "|| echo", "|| :", "--exit-zero", `": "echo`, `": "true"`, `": "exit 0"`} {
			if at := strings.Index(line, tail); at > 0 {
				return at
			}
		}
		return 0
	}
	at := mutes(line)
	if at == 0 || strings.Contains(line[at:], "exit 1") || strings.Contains(line[at:], "&&") {
		return ""
	}
	for old := 1; old <= file.Old.LineCount(); old++ {
		was := strings.TrimSpace(file.Old.Line(old))
		rest, same := strings.CutPrefix(was, strings.TrimSpace(line[:at]))
		if file.Removed(old) && same && mutes(was) == 0 && (line[at] == '"' && strings.HasPrefix(rest, `"`) || strings.Trim(rest, `",`) == "") {
			return was
		}
	}
	return ""
}

// keptCommandBeside finds a checker that was there before in the step or job that has a given setting.
func keptCommandBeside(file *review.File, number int) string {
	indent := terms.Indent(strings.Replace(file.New.Line(number), "- ", "  ", 1))
	inside := func(line int) bool { return terms.Indent(file.New.Line(line)) >= indent }
	first := number
	for first > 1 && inside(first) {
		first--
	}
	for next := first; next == first || inside(next) && next <= file.New.LineCount(); next++ {
		if line := strings.TrimLeft(file.New.Line(next), " -"); !file.Added(next) && !strings.HasPrefix(line, "name:") && !isComment(line) && checkerIn(line) != "" {
			return line
		}
	}
	return ""
}

// checkerIn names the checker that a command runs, or returns "". One that installs or rewrites checks nothing.
func checkerIn(command string) string {
	words := terms.Names(command)
	at := slices.IndexFunc(words, func(word string) bool { return terms.OneOf(word, checkers) })
	if at < 0 || terms.AnyOf(words, "install fix format version") {
		return ""
	}
	return strings.Clone(words[at])
}
