package story

import (
	"strings"
	"testing"
)

func TestStages(t *testing.T) {
	phases := []string{"red", "green", "review"}
	stories := []*Summary{
		{Story: "a", Status: Done, Phase: "review"}, {Story: "b", Status: Open, Phase: "green", Phases: phases},
		{Story: "c", Status: Open, Phase: "red", Phases: phases}, {Story: "d", Status: Open, Phase: "green", Phases: phases}, {Story: "e", Status: Done},
	}
	for backwards, want := range map[bool]string{false: "red:c green:bd :ae", true: "green:bd red:c :ae"} {
		var got string
		for _, stage := range Stages(stories, []Status{Open, Done}, backwards) {
			got += " " + stage.Phase + ":"
			for _, s := range stage.Stories {
				got += s.Story
			}
		}
		if strings.TrimSpace(got) != want {
			t.Errorf("backwards %v: got %q, want %q", backwards, got, want)
		}
	}
}
