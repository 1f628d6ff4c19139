package planfile

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/internal/lazy"
	"gitpf/internal/story"
)

const (
	epicID   = `(\d+[a-z]?(?:\.\d+)*)`
	planID   = `(\d+[a-z]?(?:\.\d+)*)`
	thenSlug = `(?:$|[-_ :(/])`
)

var (
	planName    = lazy.Regexp(`^(?:(.*)[-_])?plan(?:[-_](\d+[a-z]?))?\.md$`)
	epicAndPlan = lazy.Regexp(`^` + epicID + `[-/]` + planID + thenSlug)
	// sluggedPlan is a plan after its epic's folder name: 02-login/01.
	sluggedPlan = lazy.Regexp(`^` + epicID + `-[a-z][\w.-]*?[-/](?:plan-)?(\d\d[a-z]?)$`)
	leadingID   = lazy.Regexp(`^(?:phase[-_ ]?)?` + epicID + thenSlug)
	// wholePhase is "Phase 2", with or without its title, or its folder's name.
	wholePhase   = lazy.Regexp(`^(?:phase[-_ ]?)?` + epicID + `(?:$|[-_][a-z]|:| +[^\d\s,&])`)
	phaseAndPlan = lazy.Regexp(`^phase[-_ ]?` + epicID + `(?:[-/]|[-/, ]+plan[-_ ]?)` + planID + thenSlug)
	onlyPlan     = lazy.Regexp(`^` + planID + `(?:$| )`)
	quickID      = lazy.Regexp(`^\d{6}-[a-z0-9]{3}\b`)
	planWord     = lazy.Regexp(`^plan[-_ ]?|[-_]plan(?:\.md)?$|\.md$`)
)

// IsPlan reports whether a file is named as a plan is.
func IsPlan(name string) bool {
	return planName.MatchString(strings.ToLower(path.Base(filepath.ToSlash(name))))
}

// identify prefers the file's name to the frontmatter, since that is what other plans refer to.
func identify(source, phase, plan string) (id, epic string) {
	source, phase, plan = strings.ToLower(source), strings.ToLower(phase), strings.ToLower(plan)
	folder, name := path.Base(path.Dir(source)), ""
	if match := planName.FindStringSubmatch(path.Base(source)); match != nil {
		name = strings.Trim(match[1]+"-"+match[2], "-")
	}
	isQuick := strings.HasPrefix(phase, "quick") || path.Base(path.Dir(path.Dir(source))) == "quick"
	switch quick := cmp.Or(quickID.FindString(name), quickID.FindString(plan), quickID.FindString(folder)); {
	case quick != "":
		id = quick
	case isQuick:
		id = cmp.Or(leading(name), leading(folder), leading(plan))
	default:
		id, epic = inEpic(name, cmp.Or(leading(phase), leading(folder)), plan)
	}
	if story.CheckID(id) != nil {
		return "", ""
	}
	return id, epic
}

func inEpic(name, epic, plan string) (string, string) {
	for _, written := range []string{name, plan} {
		if match := epicAndPlan.FindStringSubmatch(written); match != nil {
			return match[1] + "-" + match[2], match[1]
		}
	}
	number := cmp.Or(leading(plan), leading(name))
	if epic == "" || number == "" {
		return number, ""
	}
	return branching.Padded(epic) + "-" + branching.Padded(number), branching.Padded(epic)
}

func leading(text string) string {
	if match := leadingID.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// dependency gives the full id of the plan that an entry of depends_on names, or "".
func (f *File) dependency(written string) string {
	lower := strings.ToLower(written)
	if IsPlan(lower) {
		lower = path.Base(lower)
	}
	lower = planWord.ReplaceAllString(lower, "")
	id := quickID.FindString(lower)
	var match []string
	for _, form := range []lazy.Regexp{epicAndPlan, sluggedPlan, phaseAndPlan} {
		if match == nil {
			match = form.FindStringSubmatch(lower)
		}
	}
	switch number := onlyPlan.FindStringSubmatch(lower); {
	case id != "":
	case match != nil:
		id = f.spell(match[1], match[2])
	case number != nil && f.Card.Epic != "":
		id = f.spell(f.Card.Epic, number[1])
	case number != nil:
		id = number[1]
	// A whole phase is no story. Any other word may be one's id.
	case leading(lower) == "" && !saysNothing(lower):
		id = written
	}
	if story.CheckID(id) != nil {
		return ""
	}
	return id
}

// spell writes another plan's id with two digits, unless this plan's own name has one.
func (f *File) spell(epic, plan string) string {
	ownEpic, ownPlan, _ := strings.Cut(f.ID, "-")
	if ownEpic == branching.Padded(ownEpic) {
		epic = branching.Padded(epic)
	}
	if ownPlan == branching.Padded(ownPlan) {
		plan = branching.Padded(plan)
	}
	return epic + "-" + plan
}

func saysNothing(text string) bool {
	return slices.Contains([]string{"", "none", "null", "n/a", "na", "~", "-", "—"}, strings.ToLower(strings.Trim(text, "(). ")))
}
