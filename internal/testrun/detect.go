package testrun

import (
	"path/filepath"

	"gitpf/internal/text"
)

// Detection is a test command that suits a project, and the evidence for it.
type Detection struct{ Command, Report, Because string }

// detectors are a runner's, by the weight of their evidence. One that finds none gives no command.
type detectors [farFetched + 1]func(project) Detection

const (
	sure = iota
	likely
	farFetched
)

// Detect chooses a test command from the files at the top of a project.
func Detect(root string) (Detection, bool) {
	for weight := range len(detectors{}) {
		for _, r := range runners {
			if detect := r.detect[weight]; detect != nil {
				if found := detect(project(root)); found.Command != "" {
					return found, true
				}
			}
		}
	}
	return Detection{}, false
}

type project string

const maxManifest = 10 << 20

// first returns the first of the patterns that matches a file.
func (p project) first(patterns ...string) string {
	for _, pattern := range patterns {
		if matches := glob(string(p), pattern); len(matches) > 0 {
			return matches[0]
		}
	}
	return ""
}

// marked gives a detection where one of the patterns matches a file.
func (p project) marked(command, report string, patterns ...string) Detection {
	if name := p.first(patterns...); name != "" {
		return Detection{Command: command, Report: report, Because: "found " + name}
	}
	return Detection{}
}

// read treats a file that cannot be read as empty: it is no evidence.
func (p project) read(name string) []byte {
	content, _ := text.ReadFile(filepath.Join(string(p), name), maxManifest)
	return []byte(text.Decode(content))
}
