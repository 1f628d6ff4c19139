package stubs

import (
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var elided = rule{
	Rule: review.Rule{ID: "elided", Check: checkName, Summary: "A comment says that the rest is unchanged, where the rest should be.", Fix: "Put the missing code back."},
	text: []finder{findElisions},
}

// findElisions finds a comment that stands for code which the file no longer has.
func findElisions(c change) (found []lineFinding) {
	for line := range c.addedLines("...", "…", "rest", "remain", "existing", "unchanged", "same", "before", "brevity", "omitted", "no change", "keep", "leave") {
		text := strings.TrimSpace(line.text)
		// A sentence of a longer comment, or an example in documentation, stands for nothing.
		if !commentLine.In(text) || strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "///") || strings.HasPrefix(text, "//!") {
			continue
		}
		prose := strings.Trim(text, "/#*{}<!->%()[] .…")
		inner := strings.Trim(text, "/#*{}<!->%()[] ")
		dotted := strings.HasPrefix(inner, "...") || strings.HasPrefix(inner, "…") || strings.HasSuffix(inner, "...")
		alone := !commentLine.In(strings.TrimSpace(c.New.Line(line.number-1))) && !commentLine.In(strings.TrimSpace(c.New.Line(line.number+1)))
		lost := c.lostAround(line.number)
		sure := dotted && elisionHint.In(prose) && len(strings.Fields(prose)) <= 8 && (lost > 0 || strings.HasPrefix(inner, "..."))
		stands := sure || elision.In(prose) && (lost > 0 || dotted || forBrevity.In(prose) && !aboutData.In(prose) || c.endsBlock(line.number) && aboutCode.In(prose)) ||
			(sameAsBefore.In(prose) || dotted && prose == "") && lost > 1
		if stands && (alone || lost > 0 && dotted) && !c.inString(line) {
			severity := review.BlockIf(lost > 0 || elision.In(prose) || c.endsBlock(line.number))
			found = append(found, lineFinding{severity: severity, line: line.number, message: "a comment stands for code that is not there", evidence: prose})
		}
	}
	return found
}

// endsBlock reports whether no code follows a line at its own depth.
func (c change) endsBlock(number int) bool {
	next := c.New.Line(number + 1)
	return number == c.New.LineCount() || strings.TrimSpace(next) != "" && terms.Indent(next) < terms.Indent(c.New.Line(number))
}

// inString reports whether a line lies in a string, such as a prompt or an example.
func (c change) inString(line addedLine) bool { return c.strings().hold(line.start) }

func stringsOf(file *syntax.File) (found spans) {
	file.Root().Walk(func(node *syntax.Node) bool {
		if node.Is(syntax.String) {
			found = append(found, spanOf(node))
		}
		return !node.Is(syntax.String)
	})
	return found
}

const (
	commentLine terms.Pattern = `^(//|#|/\*|\{/\*|<!--|-- |\{#|<%#|\* )`
	// elision matches the whole of a comment that stands for left-out code.
	elision terms.Phrase = `^(the |all )?(rest|remainder|remaining|existing|previous|other|original|everything else|all else)\b[\w ,/'-]{0,50}\b(unchanged|(remains?|stays?|is|are) (the )?same|as (before|is|they were|it was)|omitted|not shown|untouched|go(es)? here)( as before| here| below| above| for brevity)?$` +
		`|^(the )?rest of (the |your |this )?(\w+ ){0,2}(code|file|function|method|class|implementation|logic|component|module|config\w*|routes|methods|template)( here)?$` +
		`|^[\w ]{0,40}(omitted|truncated|removed|skipped|elided) for brevity$|^(keep|leave) (the |all )?(existing|previous|original|rest|other|remaining)\b[\w ]{0,30}(code|logic|implementation|methods|cases|routes|handlers|as (is|before|they (are|were)|it (is|was))|unchanged)$` +
		`|^(your )?existing (\w+ )?(code|logic|implementation|methods)( here)?$`
	// elisionHint is enough next to an ellipsis.
	elisionHint  terms.Phrase = `\b(rest|remainder|remaining|existing|previous|other|original|unchanged|same|omitted|keep)\b`
	sameAsBefore terms.Phrase = `^(unchanged|same as before|as before|no changes?( here| below)?|[\w ]{0,40} (unchanged|same as before))$`
	forBrevity   terms.Phrase = `^(the |all )?(rest|remainder|remaining|other)\b.* for brevity$`
	// aboutData matches what a type may leave out of a larger record and still work.
	aboutData terms.Phrase = `\b(fields|properties|attributes|keys|columns|members|options)\b`
	aboutCode terms.Phrase = `\b(code|file|function|methods?|class|implementation|logic|component|module|routes|cases|handlers)\b`
)
