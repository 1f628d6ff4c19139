package testrun

import (
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
)

var tap = runner{read: func() reader { return &tapReader{reading: reading{lastResort: true}} }}

const (
	maxNesting = 100
	maxPoints  = 500_000
)

var (
	tapPoint = lazy.Regexp(`^(not )?ok(?: +(\d+))?(?: +-)?(?: +((?:\\.|[^\\])*?))??(?:\s+#\s*((?i:skip\S*|todo\b)|time=).*)?$`)
	tapPlan  = lazy.Regexp(`^1\.\.(\d+)\s*(?:#.*)?$`)
)

// tapReader reads the Test Anything Protocol. A subtest is indented, and comes before its parent.
type tapReader struct {
	reading
	declared bool // a version or a plan shows that this is TAP
	broken   bool
	points   []*tapTest // those still without a parent
	last     *tapTest
	yamlEnd  string

	total            int
	planned, counted int
	hasPlan          bool
}

type tapTest struct {
	name     string
	indent   int
	outcome  Outcome
	suite    bool
	viaChild bool
	output   excerpt
	children []*tapTest
}

func (r *tapReader) line(line string) {
	text := strings.TrimLeft(line, " \t")
	indent := len(line) - len(text)
	text = strings.TrimRight(text, " \t")
	switch {
	case r.yamlEnd != "" && (indent > r.last.indent || text == ""):
		r.yaml(line, text, indent)
		return
	case text == "---" && r.last != nil && indent > r.last.indent:
		r.yamlEnd = line[:indent] + "..."
		return
	}
	r.yamlEnd = ""
	switch {
	case strings.HasPrefix(line, "TAP version "):
		r.endStream()
		r.declared = true
	case strings.HasPrefix(text, "Bail out!"):
		r.broken = true
	case strings.HasPrefix(line, "1.."):
		if match := tapPlan.FindStringSubmatch(text); match != nil {
			planned, _ := strconv.Atoi(match[1])
			r.planned += planned
			r.declared, r.hasPlan = true, true
		}
	case strings.HasPrefix(text, "ok"), strings.HasPrefix(text, "not ok"):
		if r.total >= maxPoints || indent > 4*maxNesting {
			r.broken = true
		} else if match := tapPoint.FindStringSubmatch(text); match != nil {
			r.total++
			r.point(match, indent)
		}
	case strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "# Subtest") && r.last != nil && r.last.outcome == Failed:
		r.last.output.addLine(text)
	}
}

func (r *tapReader) yaml(line, text string, indent int) {
	if line == r.yamlEnd {
		r.yamlEnd = ""
		return
	}
	if indent == len(r.yamlEnd)-len("...") {
		r.last.suite = r.last.suite || text == "type: 'suite'"
		r.last.viaChild = r.last.viaChild || text == "failureType: 'subtestsFailed'"
	}
	if r.last.outcome == Failed {
		r.last.output.addLine(line)
	}
}

func (r *tapReader) point(match []string, indent int) {
	name := strings.TrimSpace(match[3])
	if strings.Contains(name, `\`) {
		name = strings.NewReplacer(`\#`, "#", `\\`, `\`).Replace(name)
	}
	test := &tapTest{name: name, indent: indent, outcome: Passed}
	if name == "" {
		test.name = "test " + match[2]
	}
	if match[4] != "" && match[4] != "time=" {
		test.outcome = Skipped
	} else if match[1] != "" {
		test.outcome = Failed
	}
	if indent == 0 {
		r.counted++
	}
	first := len(r.points)
	for first > 0 && r.points[first-1].indent > indent {
		first--
	}
	test.children = slices.Clone(r.points[first:])
	r.points, r.last = append(r.points[:first], test), test
	if r.declared {
		r.counts.add(test.outcome)
	}
}

// endStream checks the plan: a stream that stops early has not passed.
func (r *tapReader) endStream() {
	if r.declared && (!r.hasPlan || r.planned != r.counted) {
		r.broken = true
	}
	r.planned, r.counted, r.hasPlan = 0, 0, false
}

func (r *tapReader) finish() {
	if !r.declared {
		return
	}
	r.endStream()
	r.named, r.unexplained = true, r.broken
	for _, point := range r.points {
		file := r.place.scriptNamed(point.name)
		switch {
		case file == "":
			r.flatten(point, Test{})
		case len(point.children) > 0:
			for _, child := range point.children {
				r.flatten(child, Test{Group: file, File: file})
			}
			r.unexplained = r.unexplained || point.failedAlone()
		case point.outcome == Failed:
			r.failBuild(file, point.output.String())
		}
	}
}

func (t *tapTest) failedAlone() bool {
	return t.outcome == Failed && !slices.ContainsFunc(t.children, func(child *tapTest) bool { return child.outcome == Failed })
}

func (r *tapReader) flatten(point *tapTest, test Test) {
	test.Path = append(slices.Clone(test.Path), point.name)
	for _, child := range point.children {
		r.flatten(child, test)
	}
	if point.suite {
		r.unexplained = r.unexplained || point.failedAlone()
		return
	}
	test.Outcome = point.outcome
	if !point.viaChild {
		test.Output = point.output.String()
	}
	r.add(test)
}
