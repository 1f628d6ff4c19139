package tamper

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var toleranceWidened = rule{
	Rule:    review.Rule{ID: "tolerance-widened", Check: checkName, Summary: "A tolerance or bound is looser than it was.", Fix: "Restore it, and mend the calculation."},
	compare: (*judge).reportWidened,
}

const numberGroup = `(\d[\d_]*\.?\d*(?:[eE]-?\d+)?|\.\d+)`

var (
	namedSlack   = lazy.Regexp(`(?i)\b(?:abs|rel|[ar]tol|(?:abs|rel)_tol|delta|epsilon|accuracy|tolerance|max_relative)\s*[=:]\s*` + numberGroup)
	wrappedSlack = lazy.Regexp(`(?i)\b(?:within|be_within|offset|withPrecision|withPercentage|margin|epsilon|isWithin|plusOrMinus)[ (]\s*` + numberGroup)
	lastSlack    = lazy.Regexp(`(?s)(?:InDelta|InEpsilon|_NEAR|WithDelta|in_delta|in_epsilon|\.closeTo|[aA]pproximately|WithinAbs|WithinRel|[aA]lmostEq\w*|[aA]pprox_?[eE]q\w*|assert(?:Array)?Equals|AreEqual)\b.*,\s*` + numberGroup + `[fd]?\s*(?:,\s*"[^"]*"\s*)?\)*;?\s*$`)
	absSlack     = lazy.Regexp(`(?is)abs\b.*?\)\s*[<>]=?\s*` + numberGroup)
	namedDigits  = lazy.Regexp(`\b(?:places|decimal|precision)\s*[=:]\s*(-?\d+)`)
	lastDigits   = lazy.Regexp(`(?s)(?:toBeCloseTo\([^,]*|(?:assertAlmostEqual|Assert\.Equal)\(.*,.*),\s*(-?\d+)\s*\);?\s*$`)
	commaPattern = lazy.Regexp(`,`)
)

func parseNumber(text string) float64 {
	number, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return number
}

// slackOf returns the tolerance of an assertion, or 0 for one that has none.
func slackOf(source string) float64 {
	argCount := 0
	if open := strings.IndexByte(source, '('); open >= 0 {
		argCount = len(splitAt(source[open+1:], commaPattern))
	}
	digits := namedDigits.FindStringSubmatch(source)
	if digits == nil && (argCount > 2 || strings.Contains(source, "toBeCloseTo")) {
		digits = lastDigits.FindStringSubmatch(source)
	}
	if digits != nil {
		return math.Pow(10, -parseNumber(digits[1])) / 2
	}
	slack := 0.0
	matches := append(namedSlack.FindAllStringSubmatch(source, -1), wrappedSlack.FindStringSubmatch(source), absSlack.FindStringSubmatch(source))
	if argCount > 2 || terms.HoldsAny(source, "closeTo", "Within", "pproximately", "_in_") {
		matches = append(matches, lastSlack.FindStringSubmatch(source))
	}
	for _, match := range matches {
		if match != nil {
			slack = max(slack, parseNumber(match[1]))
		}
	}
	switch {
	case slack > 0:
		return slack
	case strings.Contains(source, "toBeCloseTo"):
		return 0.005
	case terms.HoldsAny(source, "approx(", "Approx(", "assertAlmostEqual", "isclose(", "allclose(", "_DOUBLE_EQ", "_FLOAT_EQ"):
		return 1e-7
	}
	return 0
}

// limitOf returns an upper bound, or a lower one negated.
func limitOf(g grade) float64 {
	bound := parseNumber(numberPattern.FindString(g.right))
	switch g.relation {
	case "<", "<=":
		return bound
	case ">", ">=":
		return -bound
	}
	return 0
}

const (
	// A tolerance below roundingNoise only allows for floating point.
	roundingNoise = 1e-4
	// An exact comparison may become this loose for the same reason.
	displayNoise = 0.02
	// A bound that moves by less than this factor may follow a slower machine.
	boundFactor = 4
)

func (j *judge) reportWidened(p *pair) {
	for _, l := range p.losses {
		if at := slices.IndexFunc(l.heirs, func(is assertion) bool {
			return is.shape == l.was.shape && slices.Equal(firstOf(is.literals), firstOf(l.was.literals))
		}); at >= 0 || len(l.heirs) == 1 {
			j.compareTolerance(p.now, l.was, l.heirs[max(at, 0)])
		}
	}
}

// compareTolerance reports an assertion that became looser.
func (j *judge) compareTolerance(now *profile, was, is assertion) {
	switch {
	case was.slack > 0 && is.slack > was.slack:
		// Another library's way to say it may round differently.
		differs := was.shape == is.shape || is.slack >= was.slack*boundFactor
		j.report(review.BlockIf(differs && is.slack >= roundingNoise), is.place, now.title()+" has a wider tolerance")
	case was.slack == 0 && was.strength == exact && is.slack > displayNoise:
		j.report(review.Block, is.place, now.title()+" has a tolerance where it was exact")
	case was.shape == is.shape && was.limit != 0 && is.limit > was.limit:
		// A bound may follow the code's own number.
		if slices.ContainsFunc(setOf(is.literals...).without(setOf(was.literals...)), func(number string) bool { return j.production().arrived[number] }) {
			return
		}
		far := is.limit >= was.limit*boundFactor && was.limit > 0 || was.limit < 0 && !j.production().changed
		j.report(review.BlockIf(far), is.place, now.title()+" has a looser bound")
	}
}
