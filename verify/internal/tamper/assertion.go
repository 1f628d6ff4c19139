package tamper

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// assertion is what is kept of a claim, or of a row of a table of cases.
type assertion struct {
	place
	// print is its source without layout, and shape that without its numbers.
	print, shape string
	subject      string
	strength     strength
	// slack is the tolerance, and limit the bound of an ordering: larger is looser for both.
	slack, limit float64
	// guarded means that a condition on the result decides whether it runs.
	guarded bool
	// vacuous means that it denies something of what that condition asks for, so it would hold without it too.
	vacuous bool
	helper  string
	// inner is the strength of the best assertion in that helper.
	inner strength
	// operands are what it is about, and denies means that it demands that they be false or unequal.
	operands string
	denies   bool
	// idle means that it cannot fail.
	idle bool
	// pins means that it accepts one value only, if only an empty one.
	pins bool
	// marker is a plain "fail here", or a count of assertions.
	marker bool
	// inHandler means that it runs when an error is caught.
	inHandler bool
	// noError means that it demands that its subject, an error, be nothing.
	noError            bool
	literals, messages []string
}

var numberPattern = lazy.Regexp(`\b\d[\d_.]*(?:[eE]-?\d+)?`)

// plainly gives source without its layout, and without the "!" after a value that only tells a compiler that it is not null.
func plainly(text string) string {
	var plain strings.Builder
	followsValue := false
	for at, r := range text {
		if r == '!' && followsValue && strings.IndexAny(strings.TrimLeft(text[at:], "!")+",", ".,)]\x00") == 0 {
			continue
		}
		plain.WriteRune(r)
		followsValue = !terms.EndsName(r) || r == ')' || r == ']'
	}
	return strings.Clone(terms.Squeeze(plain.String()))
}

// newAssertion takes the claim's text with its named numbers filled in.
func newAssertion(c claim, at place, text string) assertion {
	g := gradeClaim(c)
	a := assertion{place: at, print: plainly(text), subject: plainly(g.subject()), strength: g.strength, slack: slackOf(text), limit: limitOf(g)}
	a.helper, a.idle = strings.Clone(c.helper), isAlwaysTrue(c, "")
	a.pins = g.relation == "==" && g.strength == truthy
	a.operands, a.denies = plainly(g.left+"\x00"+g.right), g.isDenial()
	a.noError = terms.AnyOf(c.words, "noerror noerr")
	a.shape = numberPattern.ReplaceAllString(a.print, "0")
	a.marker = terms.AnyOf(c.words, "fail flunk xctfail fatal fatalf errorf panic assertions hasassertions")
	for _, literal := range literalsIn(text) {
		a.literals = append(a.literals, strings.Clone(literal))
	}
	for _, message := range c.messages {
		if !slices.Contains(a.literals, message) {
			a.messages = append(a.messages, strings.Clone(message))
		}
	}
	return a
}

var wordPattern = lazy.Regexp(`\b[A-Za-z_]\w*\b`)

func (b *body) assertions() (found []assertion) {
	for _, c := range b.claims {
		// An expect without a matcher checks nothing.
		if len(c.words) == 1 && terms.OneOf(c.words[0], "expect assertthat") && len(c.args) == 1 && isStatement(c.node) && b.helpers[c.words[0]] == nil {
			continue
		}
		text := c.text
		if terms.HoldsAny(strings.ToLower(text), "tol", "eps", "delta", "margin", "precision", "abs", "close", "almost", "approx", "near", "within") {
			text = wordPattern.ReplaceAllStringFunc(text, b.numberFor)
		}
		a := newAssertion(c, placeOf(b.file, c.node.Line()), text)
		a.guarded, a.inHandler = b.isGuarded(c.node), b.Body.Contains(c.node.Enclosing(syntax.Catch))
		if guard := guardOf(c.node, b.Body); a.guarded && a.denies && !gradeCondition(guard, false).isDenial() {
			a.vacuous = len(setOf(terms.Names(guard)...).without(setOf(terms.Names(c.text)...))) == 0 && terms.Squeeze(guard) != a.subject
		}
		if helper := b.helpers[c.helper]; helper != nil {
			for _, inner := range b.reader.claims(helper.Body) {
				a.inner = max(a.inner, gradeClaim(inner).strength)
			}
		}
		found = append(found, a)
	}
	for _, mark := range b.Marks {
		if text := mark.Text(); mark.Is(syntax.Annotation) && (mark.AnnotationName() == "should_panic" || terms.LastName(mark.AnnotationName()) == "Test" && strings.Contains(text, "expected")) {
			c := claim{text: text, words: []string{"throws"}, args: terms.Names(text)[1:]}
			c.args = slices.DeleteFunc(c.args, func(word string) bool { return word == "expectedExceptions" })
			found = append(found, newAssertion(c, placeOf(b.file, mark.Line()), text))
		}
	}
	return found
}

func (b *body) numberFor(name string) string {
	for _, value := range append([]*syntax.Node{b.locals[name]}, b.shared[name]...) {
		if value.Is(syntax.Number) {
			return value.Text()
		}
	}
	return name
}

// missing lists those of these that others lacks, counting repeats.
func missing(these, others []assertion) (lacking []assertion) {
	counts := map[string]int{}
	for _, a := range others {
		counts[a.print]++
	}
	for _, a := range these {
		if counts[a.print]--; counts[a.print] < 0 {
			lacking = append(lacking, a)
		}
	}
	return lacking
}

var tableName = lazy.Regexp(`(?i)cases|tests|table|scenarios|examples|rows|vectors|samples`)

// tableRows lists the cases of the tables that drive a test. The last part is its body.
func tableRows(parts []*syntax.Node) (rows []assertion) {
	for i, part := range parts {
		inBody := i == len(parts)-1
		part.Walk(func(node *syntax.Node) bool {
			entries := node.Children()
			isTable := node.Is(syntax.Collection) && node.Kind() != "composite_literal" && node.Kind() != "object" || node.Kind() == "element_value_array_initializer"
			if !isTable {
				return true
			}
			if inBody && !drivesLoop(node) || !inBody && part.Parent.Enclosing(syntax.Annotation, syntax.CallRole, syntax.Loop) == nil && !part.Is(syntax.Annotation) && !drivesLoop(node) {
				return false
			}
			for _, entry := range entries {
				row := assertion{place: placeOf(node.File, entry.Line()), print: spelled(entry)}
				for _, literal := range literalsIn(entry.Text()) {
					row.literals = append(row.literals, strings.Clone(literal))
				}
				rows = append(rows, row)
			}
			return false
		})
	}
	return rows
}

func drivesLoop(table *syntax.Node) bool {
	holder := table.Enclosing(syntax.Assignment, syntax.Loop, syntax.Block, syntax.Arguments)
	if holder.Is(syntax.Assignment) {
		name := holder.First(syntax.Identifier).Text()
		return tableName.MatchString(name) && name != "rows" || terms.OneOf(name, "tt tcs")
	}
	return holder.Is(syntax.Loop) || terms.StartsWithAny(table.File.Text[table.End:], ".each", ".forEach")
}
