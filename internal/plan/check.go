package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/peers/planfile"
	"gitpf/internal/story"
)

// Fault is something that is wrong with a plan before work on it begins.
type Fault struct {
	Rule  string `json:"rule"`
	Story string `json:"story"`
	Path  string `json:"path"`
	// Line is 0 where it is not known.
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Subject is a story that Check knows of. Its Plan is nil if it has none.
type Subject struct {
	planfile.File
	// Judged is false for one that is only there to be depended on, or to cover a requirement.
	Judged bool
	// Closed means that it is done or abandoned, so that it runs beside no other.
	Closed bool
}

func (s Subject) fault(rule string, line int, format string, args ...any) Fault {
	return Fault{Rule: rule, Story: s.ID, Path: s.Plan.Source, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (s Subject) epic() string {
	if s.Card.Epic == "" {
		return ""
	}
	return Epic.Key(s.Card.Epic)
}

// Check lists the faults of the judged subjects. requirements are by the epics' keys.
func Check(subjects []Subject, requirements map[string][]string) []Fault {
	dependsOn := map[string][]string{}
	for _, s := range subjects {
		if _, known := dependsOn[s.ID]; s.ID != "" && (!known || s.Judged) {
			dependsOn[s.ID] = s.Card.DependsOn
		}
	}
	faults := []Fault{}
	for _, s := range subjects {
		if s.Judged {
			faults = append(faults, s.ownFaults(dependsOn)...)
		}
	}
	faults = append(faults, slices.Concat(cycles(subjects, dependsOn), sharedFiles(subjects), uncovered(subjects, requirements))...)
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Or(story.CompareIDs(a.Story, b.Story), cmp.Compare(a.Line, b.Line)) })
	return faults
}

func (s Subject) ownFaults(known map[string][]string) []Fault {
	var faults []Fault
	for _, id := range s.Card.DependsOn {
		if _, exists := known[id]; !exists {
			faults = append(faults, s.fault("unknown-dependency", s.Lines.DependsOn, "it depends on %s, which is no plan or story", id))
		}
	}
	for _, task := range s.Tasks {
		if task.FromPlan && task.Status != story.Done && task.Status != story.Dropped && task.Check+task.Verify == "" {
			faults = append(faults, s.fault("no-check", s.Lines.Items[task.Key], "the task %.70q has no check: add <verify>", task.Text))
		}
	}
	for _, checkpoint := range s.Checkpoints {
		if checkpoint.SelectsUnknown() && checkpoint.Status != story.Done && checkpoint.Status != story.Dropped {
			faults = append(faults, s.fault("unknown-auto-select", s.Lines.Items[checkpoint.Key], "auto_select is %.40q, which is no option's id", checkpoint.AutoSelect))
		}
	}
	return faults
}

// cycles names each cycle once.
func cycles(subjects []Subject, dependsOn map[string][]string) []Fault {
	var faults []Fault
	stuck := neverReady(dependsOn)
	for _, s := range subjects {
		if !s.Judged || !stuck[s.ID] {
			continue
		}
		cycle := story.Cycle(func(id string) []string { return dependsOn[id] }, s.ID)
		for _, id := range cycle {
			delete(stuck, id)
		}
		if cycle != nil {
			faults = append(faults, s.fault("dependency-cycle", s.Lines.DependsOn, "it waits for itself: %s", strings.Join(cycle, " → ")))
		}
	}
	return faults
}

// neverReady finds the ids in or behind a cycle, so that sound plans cost no search.
func neverReady(dependsOn map[string][]string) map[string]bool {
	stuck, waits, neededBy := map[string]bool{}, map[string]int{}, map[string][]string{}
	var ready []string
	for id, needs := range dependsOn {
		for _, need := range needs {
			if _, known := dependsOn[need]; known {
				waits[id]++
				neededBy[need] = append(neededBy[need], id)
			}
		}
		if stuck[id] = waits[id] > 0; !stuck[id] {
			ready = append(ready, id)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		for _, id := range neededBy[ready[0]] {
			if waits[id]--; waits[id] == 0 {
				stuck[id], ready = false, append(ready, id)
			}
		}
	}
	return stuck
}

// sharedFiles finds plans that would run side by side and change one file.
func sharedFiles(subjects []Subject) []Fault {
	type claim struct {
		epic, file string
		wave       int
	}
	var faults []Fault
	owners := map[claim]int{}
	// Those that are not judged claim first, so that the fault falls on one that is.
	for _, judged := range []bool{false, true} {
		for at, s := range subjects {
			if s.Judged != judged || s.Closed || s.Plan == nil || s.Plan.Wave == 0 || s.epic() == "" {
				continue
			}
			for _, file := range s.Plan.Files {
				key := claim{s.epic(), file, s.Plan.Wave}
				if owner, taken := owners[key]; !taken {
					owners[key] = at
				} else if judged && subjects[owner].ID != s.ID {
					faults = append(faults, s.fault("shared-file", s.Lines.Files, "%s, also in wave %d, changes %s too", subjects[owner].ID, s.Plan.Wave, file))
				}
			}
		}
	}
	return faults
}

// uncovered holds an epic's requirements against all its plans, and blames the first that is judged.
func uncovered(subjects []Subject, requirements map[string][]string) []Fault {
	covered := map[[2]string]bool{}
	for _, s := range subjects {
		if s.Plan != nil {
			for _, requirement := range s.Plan.Requirements {
				covered[[2]string{s.epic(), requirementID(requirement)}] = true
			}
		}
	}
	var faults []Fault
	seen := map[string]bool{}
	for _, s := range subjects {
		if !s.Judged || seen[s.epic()] {
			continue
		}
		seen[s.epic()] = true
		missing := slices.DeleteFunc(slices.Clone(requirements[s.epic()]), func(r string) bool { return covered[[2]string{s.epic(), requirementID(r)}] })
		if len(missing) > 0 {
			faults = append(faults, s.fault("uncovered-requirement", 0, "no plan of epic %s lists %s under requirements", s.Card.Epic, strings.Join(missing, ", ")))
		}
	}
	return faults
}

// requirementID drops the words after an id, as in "AUTH-01: sign in" or "AUTH-01 (partly)".
func requirementID(written string) string {
	if id, _, _ := strings.Cut(written, " "); strings.ContainsAny(id, "0123456789") {
		written = strings.TrimRight(id, ":")
	}
	return strings.ToLower(written)
}
