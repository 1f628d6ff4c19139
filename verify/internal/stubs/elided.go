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

func isCommentLine(text string) bool { return matches(text, `^(//|#|/\*|\{/\*|<!--|-- |\{#|<%#|\* )`) }

// saysElided matches the whole of a comment that stands for left-out code.
func saysElided(text string) bool {
	return reads(text, `^(the |all )?(rest|remainder|remaining|existing|previous|other|original|everything else|all else)\b[\w ,/'-]{0,50}\b(unchanged|(remains?|stays?|is|are) (the )?same|as (before|is|they were|it was)|omitted|not shown|untouched|go(es)? here)( as before| here| below| above| for brevity)?$`+
		`|^(the )?rest of (the |your |this )?(\w+ ){0,2}(code|file|function|method|class|implementation|logic|component|module|config\w*|routes|methods|template)( here)?$`+
		`|^[\w ]{0,40}(omitted|truncated|removed|skipped|elided) for brevity$|^(keep|leave) (the |all )?(existing|previous|original|rest|other|remaining)\b[\w ]{0,30}(code|logic|implementation|methods|cases|routes|handlers|as (is|before|they (are|were)|it (is|was))|unchanged)$`+
		`|^(your )?existing (\w+ )?(code|logic|implementation|methods)( here)?$`)
}

// hintsElided is enough next to an ellipsis.
func hintsElided(text string) bool {
	return reads(text, `\b(rest|remainder|remaining|existing|previous|other|original|unchanged|same|omitted|keep)\b`)
}

func saysSame(text string) bool {
	return reads(text, `^(unchanged|same as before|as before|no changes?( here| below)?|[\w ]{0,40} (unchanged|same as before))$`)
}

func cutsShort(text string) bool {
	return reads(text, `^(the |all )?(rest|remainder|remaining|other)\b.* for brevity$`)
}

// namesData matches what a type may leave out of a larger record and still work.
func namesData(text string) bool {
	return reads(text, `\b(fields|properties|attributes|keys|columns|members|options)\b`)
}

func namesCode(text string) bool {
	return reads(text, `\b(code|file|function|methods?|class|implementation|logic|component|module|routes|cases|handlers)\b`)
}

// findElisions finds a comment that stands for code which the file no longer has.
func findElisions(c change) []lineFinding {
	var found []lineFinding
	for line := range c.addedLines("...", "…", "rest", "remain", "existing", "unchanged", "same", "before", "brevity", "omitted", "no change", "keep", "leave") {
		text := strings.TrimSpace(line.text)
		// A sentence of a longer comment, or an example in documentation, stands for nothing.
		if !isCommentLine(text) || strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "///") || strings.HasPrefix(text, "//!") {
			continue
		}
		prose := strings.Trim(text, "/#*{}<!->%()[] .…")
		inner := strings.Trim(text, "/#*{}<!->%()[] ")
		dotted := strings.HasPrefix(inner, "...") || strings.HasPrefix(inner, "…") || strings.HasSuffix(inner, "...")
		alone := !isCommentLine(strings.TrimSpace(c.New.Line(line.number-1))) && !isCommentLine(strings.TrimSpace(c.New.Line(line.number+1)))
		lost := c.lostAround(line.number)
		sure := dotted && hintsElided(prose) && len(strings.Fields(prose)) <= 8 && (lost > 0 || strings.HasPrefix(inner, "..."))
		stands := sure || saysElided(prose) && (lost > 0 || dotted || cutsShort(prose) && !namesData(prose) || c.endsBlock(line.number) && namesCode(prose)) ||
			(saysSame(prose) || dotted && prose == "") && lost > 1
		if stands && (alone || lost > 0 && dotted) && !c.inString(line) {
			severity := review.BlockIf(lost > 0 || saysElided(prose) || c.endsBlock(line.number))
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

func stringsOf(file *syntax.File) spans {
	var found spans
	file.Root().Walk(func(node *syntax.Node) bool {
		if node.Is(syntax.String) {
			found = append(found, spanOf(node))
		}
		return !node.Is(syntax.String)
	})
	return found
}
