package ui

import (
	"fmt"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/story"
)

const ruleWidth = 32

// Banner opens a new stage: between rules on a terminal, and on one line elsewhere.
func (p *Printer) Banner(stage string) {
	title := "PF ► " + strings.ToUpper(oneLine(stage))
	if !p.out.terminal {
		fmt.Fprintln(p.out, title)
		return
	}
	rule := p.out.paint(faint, strings.Repeat("━", ruleWidth))
	fmt.Fprintf(p.out, "%s\n%s\n%s\n", rule, p.out.paint(bold, " "+title), rule)
}

// NextUp ends a change of phase. It is Next, set apart on a terminal.
func (p *Printer) NextUp(advice story.Advice) {
	if p.out.terminal {
		fmt.Fprintln(p.out)
		p.advise("Next Up:", "\n  ", advice)
	} else {
		p.advise("Next Up:", ": ", advice)
	}
}

// Next ends a command with the one next step.
func (p *Printer) Next(advice story.Advice) { p.advise("Next:", ": ", advice) }

// Options is Next with the other commands that fit, for someone who asked what there is to do.
func (p *Printer) Options(advice story.Advice) {
	advice.Choice = false
	p.Next(advice)
	if len(advice.Also) > 0 {
		fmt.Fprintln(p.out, p.out.paint(faint, "Also available: "+oneLine(strings.Join(advice.Also, " · "))))
	}
}

func (p *Printer) advise(label, gap string, advice story.Advice) {
	fmt.Fprintln(p.out, p.out.paint(bold, label), oneLine(advice.Step)+gap+p.out.paint(cyan, oneLine(advice.Command)))
	if advice.Choice && len(advice.Also) > 0 {
		fmt.Fprintln(p.out, p.out.paint(bold, "Or:"), p.out.paint(cyan, oneLine(advice.Also[0])))
	}
}

var printedAdvice = lazy.Regexp(`(?ms)\A.*^Next(?: Up)?: [^\n]*(?:: |\n  )(?:git|cd) [^\n]*(?:\n(?:Or|Also available): [^\n]*)?\n?`)

// AfterAdvice returns what follows the last advice that was printed into a text, or all of it.
func AfterAdvice(text string) string { return printedAdvice.ReplaceAllString(text, "") }
