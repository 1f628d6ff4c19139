package charter

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const goodBrief = `# Brief
## Problem
A TODO list in a ` + "`{{name}}`" + ` template gets lost.
## Users
Cooks.
## Requirements
- R1: Save a recipe,
  with its name
- **R2**: Scale it
## Out of scope
Photos.
`

const goodRoadmap = `# Roadmap
## Milestone v0.1.0: Keep recipes
### Epic 1: Storage in C#
Goal: It is there
the next day
Requirements: R1
Success:
- It survives a restart

One file each.
#### Story 1-1: Save
Points: 3
Depends on: 1-2
Acceptance:
- A second one
  is refused
- An empty one too
#### Story 1-2: Name
Acceptance: It has one
## Later
### Epic 2: Scaling
Goal: It fits
Requirements: R2
Depends on: 1
`

func read(brief, roadmap string) (summary, faults string) {
	asked, found := ReadBrief(Document{"brief.md", brief})
	planned, more := ReadRoadmap(Document{"roadmap.md", roadmap}, asked)
	for _, item := range planned.Items {
		summary += fmt.Sprintf("%s|%s|%v|%s|%s|%d|%q|%v", item, item.Title, item.Parent, item.Goal, item.Text, item.Points, item.Criteria, item.DependsOn)
		for _, requirement := range item.Requirements {
			summary += "|" + requirement.ID + " " + requirement.Text
		}
		summary += "\n"
	}
	for _, fault := range append(found, more...) {
		faults += fault.String() + "\n"
	}
	return summary, faults
}

func TestSpellingsGiveOneRoadmap(t *testing.T) {
	const want = `milestone v0.1.0|Keep recipes|<nil>|||0|[]|[]
epic 1|Storage in C#|milestone v0.1.0|It is there the next day|One file each.|0|["It survives a restart"]|[]|R1 Save a recipe, with its name
story 1-1|Save|epic 1|||3|["A second one is refused" "An empty one too"]|[story 1-2]
story 1-2|Name|epic 1|||0|["It has one"]|[]
epic 2|Scaling|<nil>|It fits||0|[]|[epic 1]|R2 Scale it
`
	for _, edits := range [][]string{
		{},
		{"Goal:", "**Goal:**", "Depends on:", "- **Depends On**:", "Acceptance:", "Acceptance criteria:"},
		{"\n- ", "\n\n* [ ] "},
		{"\n- ", "\n1. ", "\n", "  \n"},
		{"Epic 1:", "EPIC 1 —", "Story 1-1: Save", "**Story 1-1: Save** ##"},
		{"Depends on: 1\n", "Depends on:\n- Epic 01 (for its files).\n"},
		{"Acceptance:\n", "##### Acceptance criteria\n\n"},
		{"## Later", "\n---\n\nLater\n-----\n<!--\n### Epic 9: {{no}}\n-->"},
	} {
		edit := strings.NewReplacer(edits...).Replace
		if got, faults := read(edit(goodBrief), edit(goodRoadmap)); got != want || faults != "" {
			t.Errorf("%q:\n%s%s", edits, got, faults)
		}
	}
}

func TestFaultsHaveTheirLines(t *testing.T) {
	for _, c := range [][3]string{
		{goodRoadmap, "# Roadmap\nSoon.", "roadmap.md:1: the roadmap has no epic"},
		{"Depends on: 1\n", "Depends on: 7\n", `roadmap.md:24: epic 2 depends on "7"`},
		{"Depends on: 1-2", "Depends on: 1", `roadmap.md:13: story 1-1 depends on "1", which is no story`},
		{"Depends on: 1\n", "Depends on: 2\n", "roadmap.md:24: these would wait for each other: epic 2 → epic 2"},
		{"It has one", "It has one\nDepends on: 1-1", "roadmap.md:13: these would wait for each other: story 1-1 → story 1-2 → story 1-1"},
		{"It has one\n## Later", "It has one\n### Epic 3: Lists\nGoal: All\nDepends on: 4\n#### Story 3-1: List\nAcceptance: Sorted\n" +
			"### Epic 4: Find\nGoal: One\n#### Story 4-1: Find\nAcceptance: Found\nDepends on: 3-1\n## Later", "roadmap.md:29: these would wait for each other: story 4-1 → story 3-1 → epic 4 → story 4-1"},
		{"Requirements: R1", "Requirements: R1\nDepends on: 2", "roadmap.md:7: epic 1 is in the first milestone, and depends on epic 2"},
		{"## Later\n", "", "roadmap.md:20: epic 2 is in the first milestone, and has no story"},
		{"It fits", "{{goal}}", `roadmap.md:22: "{{goal}}" is still to be filled in`},
		{"Cooks.", "TBD", `brief.md:5: "TBD" is still`},
		{"Cooks.", "<!-- who -->", `brief.md:4: the section "Users" is empty`},
		{"Cooks.", "Caf\ufffd", "brief.md:5: this line is not UTF-8"},
		{"## Out of scope", "## Notes", `brief.md:1: the section "## Out of scope" is missing`},
		{"**R2**: ", "", "brief.md:9: this requirement has no id"},
		{"**R2**", "r1", "brief.md:9: requirement r1 is on line 7 already"},
		{"Requirements: R2\n", "", "brief.md:9: no epic of the roadmap lists R2"},
		{"Requirements: R2", "Requirements: R2, R3", `roadmap.md:23: "R3" is no requirement`},
		{"Epic 2", "Epic 01", "roadmap.md:21: epic 01 is on line 3 already"},
		{"Story 1-2: Name", "Story: Name", `roadmap.md:18: write this heading as "Story ID: TITLE"`},
		{"#### Story 1-2", "####Story 1-2", "roadmap.md:18: a heading needs a space"},
		{"v0.1.0", "one", `roadmap.md:2: "one" is no version`},
		{"Points: 3", "Points: few", "roadmap.md:12: points are a whole number"},
		{"Acceptance: It has one", "", `roadmap.md:18: story 1-2 has no "Acceptance:"`},
	} {
		if _, faults := read(strings.Replace(goodBrief, c[0], c[1], 1), strings.Replace(goodRoadmap, c[0], c[1], 1)); !strings.Contains(faults, c[2]) {
			t.Errorf("want %s, got:\n%s", c[2], faults)
		}
	}
}

func TestAFormIsRefusedUntilItIsFilledIn(t *testing.T) {
	form := func(name string) string {
		data, err := Template(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	brief, research, roadmap := form("brief.md"), form("research.md"), form("roadmap.md")
	if _, faults := read(brief, roadmap); strings.Count(faults, "to be filled in") != strings.Count(brief+roadmap, "{{") || len(CheckResearch(Document{Text: research})) != 4 {
		t.Error(faults)
	}
	fill := func(text string) string { return placeholder.ReplaceAllString(text, "R1") }
	if _, faults := read(fill(brief), fill(roadmap)); faults != "" || len(CheckResearch(Document{Text: fill(research)})) > 0 {
		t.Error(faults)
	}
}

func TestWhatPassesCanBeEntered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(goodRoadmap, "\n")
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			lines[rapid.IntRange(0, len(lines)-1).Draw(t, "at")] = rapid.SampledFrom(append(strings.Split(goodRoadmap, "\n"), "```", "---", "<!--", "#", "-")).Draw(t, "line")
		}
		brief, _ := ReadBrief(Document{Text: goodBrief})
		roadmap, faults := ReadRoadmap(Document{Text: strings.Join(lines, "\n")}, brief)
		for _, item := range roadmap.Items {
			if len(faults) == 0 && item.Kind == Story && (item.Parent == nil || item.Parent.Kind != Epic || len(item.DependsOn) != min(1, len(item.needs))) {
				t.Fatalf("%s passes", item)
			}
		}
	})
}
