package plan_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gitpf/internal/plan"
	"gitpf/internal/story"
)

func TestEpicsAreOrderedByTheirParts(t *testing.T) {
	want := strings.Fields("2 2.1 2.1.1 2.9 2.10 2A 2b 2C 3 08 08.1 9 10")
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, plan.Epic.Compare); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIDAfter(t *testing.T) {
	var epics []plan.Group
	for id := range strings.FieldsSeq("2 02.9 2.1.4 21.30 08") {
		epics = append(epics, plan.Group{ID: id})
	}
	for after, want := range map[string]string{"2": "2.10", "2.1": "2.1.5", "08": "08.1", "2A": "2A.1"} {
		if got := plan.IDAfter(plan.Group{ID: after}, epics); got != want {
			t.Errorf("after %s comes %s, want %s", after, got, want)
		}
	}
}

func TestCycle(t *testing.T) {
	needs := map[string][]string{"a": {"x", "b"}, "b": {"c"}, "c": {"a"}, "d": {"a"}, "e": {"e"}}
	for from, want := range map[string]string{"a": "a b c a", "d": "", "e": "e e", "x": ""} {
		if got := strings.Join(story.Cycle(func(id string) []string { return needs[id] }, from), " "); got != want {
			t.Errorf("from %s got %q, want %q", from, got, want)
		}
	}
}

func planned(id string, dependsOn ...string) story.Summary {
	return story.Summary{Story: id, Status: story.Planned, DependsOn: dependsOn}
}

func openEpic(id string, dependsOn ...string) plan.Group {
	return plan.Group{Kind: plan.Epic, ID: id, Status: story.Open, DependsOn: dependsOn}
}

func TestSchedule(t *testing.T) {
	for name, c := range map[string]struct {
		epics   []plan.Group
		stories []story.Summary
		want    string
	}{
		"the most urgent first": {nil, []story.Summary{{Story: "a", Status: story.Planned, Priority: "P3"}, planned("b"), {Story: "c", Status: story.Planned, Priority: "P0"}}, "1:c 1:b 1:a []"},
		"after the last need":   {nil, []story.Summary{{Story: "a", Status: story.Done}, {Story: "b", Status: story.Open}, planned("c", "a"), planned("d", "b"), planned("e", "c", "d")}, "1:c 2:d 3:e []"},
		"lost needs":            {nil, []story.Summary{{Story: "a", Status: story.Abandoned}, planned("b", "a", "x"), planned("c", "b")}, "b(story a is abandoned; story x is unknown) c(b is blocked) []"},
		"a ring":                {nil, []story.Summary{planned("a", "b"), planned("b", "c"), planned("c", "b")}, "a(b is blocked) b(c is blocked) c(b is blocked) [[b c b]]"},
		"an epic after another": {[]plan.Group{openEpic("1"), openEpic("2", "01")}, []story.Summary{planned("1-1"), planned("1-2", "1-1"), planned("2-1")}, "1:1-1 2:1-2 3:2-1 []"},
		"finished by its stories": {[]plan.Group{openEpic("1"), openEpic("2", "1")},
			[]story.Summary{{Story: "1-1", Status: story.Done}, {Story: "1-2", Status: story.Abandoned}, planned("2-1")}, "1:2-1 []"},
		"empty and unknown epics": {[]plan.Group{openEpic("1"), openEpic("2", "1", "9")}, []story.Summary{planned("2-1")}, "2-1(epic 1 has no stories yet; epic 9 is unknown) []"},
		"a ring through an epic": {[]plan.Group{openEpic("1"), openEpic("2", "1")}, []story.Summary{planned("1-1", "2-1"), planned("2-1")},
			"1-1(2-1 is blocked) 2-1(epic 1 is blocked) [[1-1 2-1 epic 1 1-1]]"},
	} {
		schedule, got := plan.NewRoadmap(c.epics, c.stories).Schedule(nil), ""
		for _, wave := range schedule.Waves {
			for _, s := range wave.Stories {
				got += fmt.Sprintf("%d:%s ", wave.Number, s.Story)
			}
		}
		for _, s := range schedule.Blocked {
			got += fmt.Sprintf("%s(%s) ", s.Story, s.Reason)
		}
		if got += fmt.Sprint(schedule.Cycles); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestScheduleOfALongChain(t *testing.T) {
	stories := []story.Summary{planned("0")}
	for i := range 10_000 {
		stories = append(stories, planned(strconv.Itoa(i+1), strconv.Itoa(i)))
	}
	if got := len(plan.NewRoadmap(nil, stories).Schedule(nil).Waves); got != len(stories) {
		t.Errorf("got %d waves, want %d", got, len(stories))
	}
}
