package proof

import (
	"slices"

	"gitpf/verify"
)

const whyUnseen = "some tests run code in a browser, or with Deno permissions of their own, where probes cannot write"

// mayRunUnseen reports whether the head's tests may have run a file where its probes neither log nor switch.
func (p *prover) mayRunUnseen(path string) bool {
	return verify.AbilitiesFor(path).Language == "JavaScript" && slices.ContainsFunc(p.result.Head, func(s SuiteResult) bool { return s.Sandboxed })
}

// dropUnseen keeps the lines of which it is known whether they ran.
func (p *prover) dropUnseen(m measured) measured {
	known, told := measured{functions: m.functions, ran: map[int]bool{}}, map[string]bool{}
	for i, line := range m.lines {
		if m.ran[i] || !p.mayRunUnseen(line.Path) {
			known.ran[len(known.lines)], known.lines = m.ran[i], append(known.lines, line)
		} else if !told[line.Path] {
			told[line.Path] = true
			p.notChecked(line.Path, "whether all of its changed lines ran: %s", whyUnseen)
		}
	}
	return known
}
