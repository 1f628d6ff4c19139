package planfile

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
)

var (
	numberedTask   = lazy.Regexp(`(?i)^task +#?(?:\d[\w.-]*?|[a-z])(?: *[(\[][^)\]]*[)\]])?(?:\s*:\s*|\s*[.—–-]\s+|$)`)
	stepNumber     = lazy.Regexp(`(?i)^(?:task *:|(?:step +|t)?\d[\d.]*\s*[:.)—–-])\s+`)
	checkpointKind = lazy.Regexp(`checkpoint:[a-z-]+`)
)

// headedTasks reads tasks that are written as headings, as if they were tags: those like "### Task 1: Name",
// or in a plan with none, the headings right under "Tasks".
func headedTasks(page string) []*element {
	if tasks := tasksUnder(page, numberedTask, func(line peers.Line) bool { return line.Level > 1 && numberedTask.MatchString(titleOf(line)) }); len(tasks) > 0 {
		return tasks
	}
	list := 0
	return tasksUnder(page, stepNumber, func(line peers.Line) bool {
		if line.Level > 0 && (list == 0 || line.Level <= list) {
			if list = 0; slices.Contains([]string{"tasks", "implementation tasks", "task breakdown"}, peers.Word(line.Title)) {
				list = line.Level
			}
			return false
		}
		label, _ := partOf(line)
		return list > 0 && line.Level == list+1 && label == ""
	})
}

func titleOf(line peers.Line) string {
	return strings.TrimSpace(strings.ReplaceAll(line.Title, "**", ""))
}

// tasksUnder makes a task of each heading that opens one, and takes its number off.
// A part such as "**Verify:** …" or "#### Verify" stands for the tag of that name.
func tasksUnder(page string, number lazy.Regexp, opens func(peers.Line) bool) []*element {
	var tasks []*element
	var task, part *element
	level, end := 0, -1
	begin := func(name string, start int) {
		part = &element{name: name, start: start}
		task.children = append(task.children, part)
	}
	for line := range peers.EachLine(page) {
		start := end + 1
		end = start + len(line.Text)
		switch label, rest := partOf(line); {
		case opens(line):
			task, level = &element{name: "task", line: line.Number, start: end}, line.Level
			tasks = append(tasks, task)
			task.children = []*element{{name: "name", inner: number.ReplaceAllString(titleOf(line), "")}}
			if kind := checkpointKind.FindString(line.Title); kind != "" {
				task.attributes = "type=" + kind
			}
			begin("action", end)
		case level == 0:
			continue
		case line.Level > 0 && line.Level <= level, !line.Code && strings.TrimSpace(line.Text) == "---":
			level = 0
			continue
		case label != "":
			begin(label, start+strings.LastIndex(line.Text, rest))
		}
		task.inner, part.inner = page[task.start:end], page[part.start:end]
		// That is enough to have the plan refused.
		if len(tasks) > maxItems || len(task.inner) > maxPart {
			break
		}
	}
	return tasks
}

// partOf gives the tag for which a line's label stands, if any, and the text after it.
func partOf(line peers.Line) (name, rest string) {
	label, rest := line.Field()
	if line.Level > 0 && label == "" {
		label = strings.ToLower(line.Title)
	}
	switch label {
	case "files", "action", "verify", "verification", "done":
		return label, rest
	case "acceptance criteria", "done when":
		return "done", rest
	}
	return "", ""
}
