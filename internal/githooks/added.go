package githooks

import (
	"slices"
	"strings"
)

// People add lines to our stub, as Git LFS and other tools tell them to. These marked
// lines give theirs and ours each the whole of git's input.
const (
	saveInput   = `pf_input=$(mktemp) && cat >"$pf_input" || exit; trap 'rm -f "$pf_input"' EXIT; exec <"$pf_input"` + lineMark
	rewindInput = `exec <"$pf_input"; rm -f "$pf_input"` + lineMark
)

// runKept takes the stub's place among a person's lines, where a kept hook has to go on running.
func runKept(hook string) string {
	return `kept=$(dirname -- "$0")` + keptSuffix + "/" + hook + `; [ ! -x "$kept" ] || exec "$kept" "$@"` + lineMark
}

// stubFile is a hook file that holds every line of our stub, and perhaps more.
type stubFile struct {
	hook  string
	lines []string
	// ours are the places of the stub's lines, but for its #! line, which a person may change.
	ours []int
}

// readStub reports false for any other text, such as a stub with one of our lines changed.
func readStub(content, hook string) (stubFile, bool) {
	body := splitLines(stub(hook)).text[1:]
	content = strings.Replace(strings.ReplaceAll(content, "\r\n", "\n"), runKept(hook), strings.Join(body, "\n"), 1)
	file := stubFile{hook: hook, lines: splitLines(content).text}
	for i, line := range file.lines {
		if next := len(file.ours); next < len(body) && strings.TrimSpace(line) == strings.TrimSpace(body[next]) {
			file.ours = append(file.ours, i)
		}
	}
	return file, len(file.ours) == len(body)
}

// theirs is the file without the stub, or nil if nobody has added anything.
func (f stubFile) theirs() []string {
	var rest []string
	for i, line := range f.lines {
		if !slices.Contains(f.ours, i) {
			rest = append(rest, line)
		}
	}
	if !slices.ContainsFunc(rest, func(line string) bool { return !isBlank(line) && !isMarked(line) && !strings.HasPrefix(line, "#!") }) {
		return nil
	}
	return rest
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// arranged is the file in a form in which all of it runs. Added lines stay where they are,
// since they may set PATH for us, but for those below the stub, which never returns.
func (f stubFile) arranged() []string {
	if f.theirs() == nil {
		return splitLines(stub(f.hook)).text
	}
	first, end := f.ours[0], f.ours[len(f.ours)-1]+1
	lines := slices.Clone(f.lines)
	if below := f.lines[end:]; slices.ContainsFunc(below, holdsData) {
		closing := ") || exit"
		if readsStdin(f.hook) {
			closing = `) <"$pf_input" || exit`
		}
		// In a subshell, their exit or exec ends only their own part.
		lines = slices.Concat(f.lines[:first], []string{"(" + lineMark}, below, []string{closing + lineMark}, f.lines[first:end])
	}
	if readsStdin(f.hook) {
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == saveInput || line == rewindInput })
		lookup := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == findProgram })
		lines = slices.Insert(lines, lookup+1, rewindInput)
		top := 0
		if strings.HasPrefix(lines[0], "#!") {
			top = 1
		}
		lines = slices.Insert(lines, top, saveInput)
	}
	return lines
}

// withoutStub is the hook that remains of a file with added lines.
func (f stubFile) withoutStub(hasKept bool) []string {
	if !hasKept {
		return slices.DeleteFunc(f.theirs(), isMarked)
	}
	whole, _ := readStub(joinLines(f.arranged()), f.hook)
	return append(whole.theirs(), runKept(f.hook))
}

func joinLines(lines []string) string { return strings.Join(lines, "\n") + "\n" }
