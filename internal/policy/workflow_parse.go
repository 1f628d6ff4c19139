package policy

import (
	"cmp"
	"path"
	"strings"

	"gitpf/internal/gate"
	"gitpf/internal/story"
)

const maxPhases = 200

func readDefinition(body field, fileName string) Definition {
	name := body.get("name")
	if !name.given() {
		name.kind, name.text = scalar, fileName
	}
	return Definition{
		Workflow:    story.Workflow{Name: name.asName(), Phases: readPhases(body.get("phases"))},
		Description: oneLine(body.get("description").asText()),
		Interrupts:  strings.EqualFold(body.get("type").asText(), "interrupt"),
		Source:      body.doc.path,
		Triggers:    readTriggers(body.get("triggers")),
		Grants:      readPresets(body.get("phases")),
	}
}

func readTriggers(f field) Triggers {
	points := f.get("points")
	t := Triggers{
		Tags:      f.get("tags").asTexts(),
		Types:     f.get("types").asTexts(),
		MinPoints: points.get("min").asCount(),
		MaxPoints: points.get("max").asCount(),
		Default:   f.get("default").asBool(false),
	}
	if points.get("max").given() && t.MaxPoints < max(t.MinPoints, 1) {
		points.fail("raise max or lower min", "fits no story: min is %d and max is %d", t.MinPoints, t.MaxPoints)
	}
	return t
}

func readPhases(f field) []story.Phase {
	items := f.each()
	if len(items) == 0 || len(items) > maxPhases {
		f.fail("list the phases, each with a name and an agent", "must list 1 to %d phases", maxPhases)
		return nil
	}
	var w story.Workflow
	for _, item := range items {
		phase := story.Phase{
			Name:         item.get("name").asName(),
			Agent:        item.get("agent").asKeyword(),
			Instructions: item.get("instructions").asText(),
			Gate:         readGate(item.get("gate")),
			EntryGate:    readEntryGate(item.get("entry_gate")),
		}
		// No gate rests on these two, and other tools' files spell them in other ways.
		item.tolerate(func() { phase.Interactive = item.get("interactive").asBool(false) })
		if !item.tolerate(func() { phase.Tandem = readTandem(item.get("tandem")) }) {
			phase.Tandem = nil
		}
		if containsFold(w.PhaseNames(), phase.Name) {
			item.fail("rename one of them", "has two phases named %q", phase.Name)
		}
		w.Phases = append(w.Phases, phase)
	}
	last := items[len(items)-1]
	if last.get("gate").given() || last.get("next").asText() != "" || len(last.get("next_on").pairs()) > 0 {
		w.Phases = append(w.Phases, closingPhase(w))
	}
	for i, item := range items {
		readWaysOut(&w.Phases[i], item, w.PhaseNames())
	}
	if f.doc.err != nil {
		return nil
	}
	fillWaysOut(w)
	if i := deadEnd(w); i >= 0 {
		f.doc.fail(items[i].line, "give one phase of the loop a next or next_on that leaves it",
			"no way leads from phase %s to the last phase, %s", w.Phases[i].Name, w.Phases[len(w.Phases)-1].Name)
	}
	return w.Phases
}

// readWaysOut reads the ways out of a phase that the file spells out.
func readWaysOut(phase *story.Phase, f field, names []string) {
	target := func(f field) string {
		name := f.asName()
		closest := Nearest(name, names)
		if !strings.EqualFold(name, closest) {
			f.fail("name a phase of this workflow; the nearest is "+closest, "leads to %q, which is no phase", name)
		}
		return closest
	}
	if next := f.get("next"); next.asText() != "" {
		phase.Next = target(next)
	}
	routes := f.get("next_on")
	for _, route := range routes.pairs() {
		if !isName(route.key) {
			routes.child(route).fail(nameRule, "is no name for an event")
		}
		phase.Routes = append(phase.Routes, story.Route{On: route.key, To: target(routes.child(route))})
	}
	guard := f.get("gate")
	if !phase.Checks(story.Approval) || guard.kind != mapping {
		return
	}
	// Recovery is one action, or actions by the name of a check. A list is advice in prose.
	recovery := guard.get("recovery")
	actions := []field{recovery}
	for _, check := range recovery.entries {
		actions = append(actions, recovery.child(check))
	}
	for _, action := range actions {
		if action.kind == mapping && canonical(action.get("action").text) == "rework" && action.get("target_phase").given() {
			phase.Rework = cmp.Or(phase.Rework, target(action.get("target_phase")))
		}
	}
}

func readGate(f field) *story.Gate {
	guard := describeGate(f)
	if guard != nil && guard.Kind == story.Command && guard.Command == "" {
		f.fail("add `command:` with what to run", "is of type command, but has no command")
	}
	return guard
}

// readEntryGate reads a gate that is never run, since the phase's work has not begun.
func readEntryGate(f field) *story.Gate {
	guard := describeGate(f)
	if guard != nil && guard.Kind != story.Bookkeeping {
		guard.Kind = story.Asserted
	}
	return guard
}

func describeGate(f field) *story.Gate {
	if !f.given() {
		return nil
	}
	var guard story.Gate
	if f.kind == scalar {
		guard.Type = f.asKeyword()
	} else {
		guard.File = readGateFile(f.get("file"))
		guard.Condition = f.get("condition").asText()
		guard.Command = f.get("command").asText()
		switch {
		case f.get("type").given():
			guard.Type = f.get("type").asKeyword()
		case guard.Command != "":
			guard.Type = string(story.Command)
		default:
			guard.Type = cmp.Or(canonical(guard.File), "manual")
		}
	}
	guard.Kind = gate.KindOf(canonical(guard.Type))
	guard.File = cmp.Or(guard.File, strings.ReplaceAll(canonical(guard.Type), "_", "-"))
	return &guard
}

// GatePath is where the file that says how to judge a gate would be.
func GatePath(guard story.Gate) string { return GatesDir + "/" + strings.ToLower(guard.File) + ".md" }

func readGateFile(f field) string {
	if f.asText() == "" {
		return ""
	}
	f.text = strings.TrimSuffix(path.Base(strings.ReplaceAll(f.asText(), `\`, "/")), ".md")
	return f.asName()
}
