package testrun

import (
	"cmp"
	"fmt"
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
	tapPoint = lazy.Regexp(`^(not )?ok(?: +(\d+))?(?: +-)?(?: +((?:\\.|[^\\]|\\$)*?))??(?:\s+#\s*((?i:skip\S*|todo\b)|time=).*)?$`)
	tapStart = lazy.Regexp(`(?m)^(?:TAP version |1\.\.\d|(?:not )?ok\b)`)
	tapPlan  = lazy.Regexp(`^1\.\.(\d+)\s*(?:#.*)?$`)
)

// tapReader reads the Test Anything Protocol. A subtest is indented, and comes before its parent, or after it in braces.
type tapReader struct {
	reading
	declared bool // a version or a plan shows that this is TAP
	fault    string
	points   []*tapTest // those still without a parent
	last     *tapTest
	yamlEnd  string
	total    int
	stream   tapStream
	subplans map[int]int // by indent, until their parent comes
	heading  string      // the last comment, which is how tape names a test
	isTape   bool
}

type tapTest struct {
	name     string // empty where only its place tells it apart
	number   string
	heading  string
	indent   int
	outcome  Outcome
	suite    bool
	viaChild bool
	opens    bool // its subtests may follow it, in braces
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
	case hasPrefixFold(line, "TAP version "):
		if r.stream.versioned || r.stream.counted > 0 {
			r.endStream()
		}
		r.declared, r.stream.versioned = true, true
	case hasPrefixFold(text, "Bail out!"):
		r.fault = cmp.Or(r.fault, "the tests gave up: "+text)
	case strings.HasPrefix(text, "1.."):
		if match := tapPlan.FindStringSubmatch(text); match != nil {
			planned, _ := strconv.Atoi(match[1])
			r.plan(planned, indent)
		}
	case strings.HasPrefix(text, "ok"), strings.HasPrefix(text, "not ok"):
		if r.total >= maxPoints || indent > 4*maxNesting {
			r.fault = "the TAP output has too many tests, or nests too deep"
		} else if match := tapPoint.FindStringSubmatch(text); match != nil {
			r.total++
			r.point(match, indent)
		}
	case text == "{" && r.last != nil && indent == r.last.indent:
		r.last.opens = true
	case text == "}" && r.last != nil:
		r.closeBraces(indent)
	case strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "# Subtest"):
		r.comment(text)
	}
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func (r *tapReader) comment(text string) {
	r.heading = strings.TrimSpace(text[1:])
	r.isTape = r.isTape || r.stream.closed && strings.HasPrefix(text, "# pass  ")
	if r.last != nil && r.last.outcome == Failed {
		r.last.output.addLine(text)
	}
}

func (r *tapReader) plan(planned, indent int) {
	if indent > 0 {
		if r.subplans == nil {
			r.subplans = map[int]int{}
		}
		r.subplans[min(indent, 4*maxNesting)] = planned
		return
	}
	if r.stream.hasPlan {
		r.endStream()
	}
	r.declared, r.stream.hasPlan, r.stream.planned, r.stream.closed = true, true, planned, r.stream.counted > 0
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
	test := &tapTest{name: name, number: match[2], heading: r.heading, indent: indent, outcome: Passed, opens: strings.HasSuffix(match[0], "{")}
	if match[4] != "" && match[4] != "time=" {
		test.outcome = Skipped
	} else if match[1] != "" {
		test.outcome = Failed
	}
	if indent == 0 {
		r.count(test)
	}
	r.adopt(test, r.firstBelow(indent))
	r.points, r.last = append(r.points, test), test
	if r.declared {
		r.counts.add(test.outcome)
	}
}

func (r *tapReader) count(test *tapTest) {
	number, err := strconv.Atoi(test.number)
	if r.stream.isOver(number) {
		r.endStream()
	}
	r.stream.counted++
	// Node numbers files apart from tests.
	if err == nil && r.place.scriptNamed(test.name) == "" {
		r.stream.number(number)
	}
}

// firstBelow finds the start of the last points that are indented further.
func (r *tapReader) firstBelow(indent int) int {
	first := len(r.points)
	for first > 0 && r.points[first-1].indent > indent {
		first--
	}
	return first
}

// adopt gives a parent the points from first on, and holds them to their plan.
func (r *tapReader) adopt(parent *tapTest, first int) {
	parent.children, r.points = append(parent.children, r.points[first:]...), r.points[:first]
	if len(parent.children) == 0 {
		return
	}
	indent := parent.children[0].indent
	if planned, ok := r.subplans[indent]; ok && planned > len(parent.children) && parent.outcome == Passed {
		r.fault = cmp.Or(r.fault, offPlan(fmt.Sprintf("the subtest %q", parent.name), len(parent.children), planned))
	}
	delete(r.subplans, indent)
}

func (r *tapReader) closeBraces(indent int) {
	first := r.firstBelow(indent)
	if first == 0 {
		return
	}
	if parent := r.points[first-1]; parent.opens && parent.indent == indent {
		parent.name, parent.opens = strings.TrimSpace(strings.TrimSuffix(parent.name, "{")), false
		r.adopt(parent, first)
	}
}

// endStream checks the plan: a stream that stops early has not passed.
func (r *tapReader) endStream() {
	if r.declared {
		r.fault = cmp.Or(r.fault, r.stream.fault())
	}
	r.stream = tapStream{}
}

func (r *tapReader) finish() {
	if !r.declared {
		return
	}
	r.endStream()
	r.named = true
	r.failOutside(r.fault)
	for at, point := range r.points {
		file := r.place.scriptNamed(point.name)
		switch {
		case file == "" && r.isTape && point.heading != "":
			r.flatten(point, at, Test{Path: []string{point.heading}})
		case file == "":
			r.flatten(point, at, Test{})
		case len(point.children) > 0:
			for at, child := range point.children {
				r.flatten(child, at, Test{Group: file, File: file})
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

func (r *tapReader) flatten(point *tapTest, position int, test Test) {
	test.Path = append(slices.Clone(test.Path), cmp.Or(point.name, "test "+cmp.Or(point.number, strconv.Itoa(position+1))))
	for at, child := range point.children {
		r.flatten(child, at, test)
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
