// Package planfile reads a PAN or GSD plan into a story.
package planfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/planyaml"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// File is a plan as it was read. Its Plan is never nil.
type File struct {
	peers.Story
	Leftovers []peers.Leftover
	Lines     Lines
	// Phases are those that depends_on names as a whole. The caller knows their stories.
	Phases []string
}

// Lines says where things stand in the file, and is zero for what it lacks.
type Lines struct {
	DependsOn, Files int
	// Items has the tasks and checkpoints, by key.
	Items map[string]int
}

// Parse reads a plan. The path gives the story its id, and is named in errors.
func Parse(path string, data []byte) (File, error) {
	path = filepath.ToSlash(path)
	if len(data) > peers.MaxFile {
		return File{}, refusal.New(peers.CodeTooLarge, "%s is over %d MB", path, peers.MaxFile>>20).WithFix("split it into smaller plans")
	}
	file, err := Read(path, data)
	if located, ok := errors.AsType[*planyaml.Error](err); ok {
		code := "BAD_PLAN"
		if located.TooLarge {
			code = peers.CodeTooLarge
		}
		return File{}, refusal.New(code, "%s:%d: %v", path, located.Line, located.Err).
			WithFix("mend that line; git pf plan check %s reads it again", refusal.ShellWord(path))
	}
	return file, err
}

// Read is Parse for a caller that lists faults: its error is a *planyaml.Error, which has the line.
func Read(path string, data []byte) (File, error) {
	text := peers.Text(data)
	if strings.Contains(text, "\x00") {
		return File{}, planyaml.ErrorAt(1, "this is not UTF-8 text")
	}
	if strings.TrimSpace(text) == "" {
		return File{}, planyaml.ErrorAt(1, "the file is empty")
	}
	return read(path, text)
}

// Named is what a plan's path alone says of it.
func Named(path string) File {
	// No text has no faults.
	file, _ := read(filepath.ToSlash(path), "")
	return file
}

func read(path, text string) (File, error) {
	digest := sha256.Sum256([]byte(text))
	file := File{Lines: Lines{Items: map[string]int{}}}
	file.Plan = &story.Plan{Source: filepath.ToSlash(path), Digest: hex.EncodeToString(digest[:])}

	front, body, err := readFrontmatter(text)
	if err != nil {
		return File{}, err
	}
	root, err := scan(body)
	if err != nil {
		return File{}, err
	}
	if root.child("task") == nil && root.child("feature") == nil {
		root.children = append(root.children, headedTasks(body)...)
	}
	if root.text("success-criteria") == "" {
		criteria, line := sectionAt(body, "success criteria", "acceptance criteria")
		root.children = append(root.children, &element{name: "success-criteria", inner: criteria, line: line})
	}
	if err := root.checkParts(); err != nil {
		return File{}, err
	}
	if file.Plan.MustHaves, err = mustHaves(front, body, root); err != nil {
		return File{}, err
	}
	file.takeFrontmatter(front.Value)
	file.takeProse(front.Value, body, root)
	return file, file.takeItems(root)
}

func (f *File) leave(line int, format string, args ...any) {
	reason := planyaml.OneLine(fmt.Sprintf(format, args...), planyaml.LongestExcerpt)
	f.Leftovers = append(f.Leftovers, peers.Leftover{Path: f.Plan.Source, Line: line, Reason: reason})
}

func (f *File) takeFrontmatter(front planyaml.Value) {
	f.ID, f.Card.Epic = identify(f.Plan.Source, front.Get("phase").String(), front.Get("plan").String())
	switch peers.Word(front.Get("type").String()) {
	case "tdd":
		f.Card.Workflow = "tdd"
	case "execute":
		f.Card.Workflow = "trivial"
	}
	if wave := front.Get("wave"); wave.String() != "" {
		if number, err := strconv.Atoi(wave.String()); err == nil && number >= 0 {
			f.Plan.Wave = number
		} else {
			f.leave(wave.Line, "the wave %q is no whole number", wave)
		}
	}
	f.Plan.Requirements = peers.Distinct(front.Get("requirements").Words())
	for _, key := range []string{"filesmodified", "filescreated", "filesdeleted"} {
		f.Lines.Files = cmp.Or(f.Lines.Files, front.Get(key).Line)
		f.Plan.Files = peers.Distinct(append(f.Plan.Files, paths(front.Get(key).Words())...))
	}
	f.Lines.DependsOn = front.Get("dependson").Line
	for _, written := range front.Get("dependson").Words() {
		if id := f.dependency(written); id != "" {
			f.Card.DependsOn = append(f.Card.DependsOn, id)
		} else if phase := wholePhase.FindStringSubmatch(strings.ToLower(written)); phase != nil {
			f.Phases = peers.Distinct(append(f.Phases, phase[1]))
		} else if !saysNothing(written) {
			f.leave(f.Lines.DependsOn, "depends_on has %q, which names no plan", written)
		}
	}
	f.Card.DependsOn = peers.Distinct(f.Card.DependsOn)
	if setup := front.Get("usersetup"); setup.String() != "" {
		f.leave(setup.Line, "user_setup is not read: add a human-action checkpoint for it")
	}
}

func (f *File) takeProse(front planyaml.Value, page string, root *element) {
	const longestTitle = 120
	f.Plan.Objective = cmp.Or(root.text("objective"), section(page, "objective", "goal"), front.Get("objective").String(), front.Get("goal").String())
	title := cmp.Or(front.Get("title").String(), firstSentence(root.text("objective")), heading(page), firstSentence(f.Plan.Objective))
	if title == "" {
		title = strings.TrimSpace("Plan " + f.ID)
	}
	f.Card.Title = planyaml.OneLine(title, longestTitle-1)
	f.Card.Acceptance = listItems(entryTag.ReplaceAllString(root.text("success-criteria"), ""))
}
