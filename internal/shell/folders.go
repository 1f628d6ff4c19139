package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folders are those that the shell may be in.
type folders []string

const unknownFolder = ""

// ending is where a command leaves the shell, by its exit status.
type ending struct{ passed, failed folders }

func unmoved(dirs folders) ending { return ending{passed: dirs, failed: dirs} }

func (e ending) either() folders { return e.passed.with(e.failed) }

func (f folders) with(more folders) folders {
	f = slices.Clip(f)
	for _, dir := range more {
		if len(f) >= maxFolders {
			dir = unknownFolder
		}
		if !slices.Contains(f, dir) {
			f = append(f, dir)
		}
	}
	return f
}

// enter follows target both as cd does, by its text, and as the system does, through links.
func (f folders) enter(target Word) (entered folders) {
	for _, dir := range f {
		if filepath.IsAbs(target.Text) {
			dir = filepath.VolumeName(target.Text) + string(filepath.Separator)
		}
		if target.Dynamic || dir == unknownFolder {
			entered = entered.with(folders{unknownFolder})
			continue
		}
		entered = entered.with(folders{filepath.Clean(under(dir, target.Text)), locate(dir, target.Text)})
	}
	return entered
}

func changeFolder(args []Word, dirs folders) ending {
	options, operands := flags{}.leading(args[1:])
	target := Word{Dynamic: true}
	switch name := args[0].Text; {
	case name == "cd" && len(operands) == 0:
		home, err := os.UserHomeDir()
		target = Word{Text: home, Dynamic: err != nil}
	case name != "popd" && len(operands) == 1 && !options.has("n") && operands[0].Text != "-" && !strings.HasPrefix(operands[0].Text, "+"):
		target = operands[0]
	}
	passed := dirs.enter(target)
	if options.has("P") {
		for i, dir := range passed {
			if dir != unknownFolder {
				passed[i] = Resolve(dir, ".")
			}
		}
	}
	return ending{passed: passed, failed: dirs}
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// locate returns a clean absolute path, or "". It follows only the links that a later ".." depends on.
func locate(dir, path string) string {
	if dir == unknownFolder && !filepath.IsAbs(path) {
		return ""
	}
	path = under(dir, path)
	last := strings.LastIndex(filepath.ToSlash(path)+"/", "/../")
	if last < 0 {
		return filepath.Clean(path)
	}
	last += len("/..")
	parent := Resolve(dir, path[:last])
	if parent == "" {
		return ""
	}
	return filepath.Join(parent, path[last:])
}
