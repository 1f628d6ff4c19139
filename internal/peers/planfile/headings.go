package planfile

import (
	"strings"

	"gitpf/internal/peers"
)

// headedTasks reads tasks that are written as headings, "### Task 1: Name", as if they were tags.
// A part such as "**Verify:** …" or "#### Verify" stands for the tag of that name.
func headedTasks(page string) []*element {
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
		case line.Level > 1 && taskNumber.MatchString(line.Title):
			task, level = &element{name: "task", line: line.Number, start: end}, line.Level
			tasks = append(tasks, task)
			task.children = []*element{{name: "name", inner: line.Title}}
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
