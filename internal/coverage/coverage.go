// Package coverage finds the LCOV and Cobertura reports that a command writes, and reads which lines ran.
package coverage

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// maxBytes is for all of a run's reports together.
	maxBytes = 128 << 20
	maxLines = 1_000_000
)

// Lines are those of a file that can run, in order.
type Lines struct {
	Ran   []int `json:"ran,omitempty"`
	Unrun []int `json:"unrun,omitempty"`
}

// Found is what one run's reports say. Paths are relative to the root.
type Found struct {
	Reports []string         `json:"reports,omitempty"`
	Files   map[string]Lines `json:"files,omitempty"`
	// Problem says why there are no Files. Some of the reports would make lines look as if they never ran.
	Problem string `json:"problem,omitempty"`
}

// Watch knows the reports that were there before a command.
type Watch struct {
	root    string
	written map[string]time.Time
	// old holds their contents' sums: to touch or copy a report is not to write one.
	old map[[sha256.Size]byte]bool
}

// Start is called right before the command.
func Start(root string) *Watch {
	w := &Watch{root: root, written: map[string]time.Time{}, old: map[[sha256.Size]byte]bool{}}
	w.walk(func(name string, info fs.FileInfo) {
		w.written[name] = info.ModTime()
		if data, _ := w.load(name, maxBytes); data != nil {
			w.old[sha256.Sum256(data)] = true
		}
	})
	return w
}

// Read takes the reports written since Start by a command that ran in dir, and keeps what they say of the wanted files.
func (w *Watch) Read(dir string, wanted func(path string) bool) (found Found) {
	all, room := tally{files: map[string]map[int]bool{}}, int64(maxBytes)
	w.walk(func(name string, info fs.FileInfo) {
		if found.Problem != "" || info.ModTime().Equal(w.written[name]) {
			return
		}
		data, err := w.load(name, room)
		if err == nil && (data == nil || w.old[sha256.Sum256(data)]) {
			return
		}
		found.Reports, room = append(found.Reports, name), room-int64(len(data))
		if err == nil {
			err = formatOf(data)(data, &reading{tally: &all, place: placeOf(w.root, dir, name), wanted: wanted})
		}
		if err != nil {
			found.Problem = fmt.Sprintf("%s cannot be read: %v", name, err)
		}
	})
	if found.Problem == "" && len(all.files) > 0 {
		found.Files = all.lines()
	}
	return found
}

// walk visits the files that may be reports by their names. What cannot be listed holds none.
func (w *Watch) walk(visit func(name string, info fs.FileInfo)) {
	_ = fs.WalkDir(os.DirFS(w.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() && slices.Contains([]string{".git", "node_modules", ".venv"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && mayBeReport(name):
			if info, err := entry.Info(); err == nil {
				visit(name, info)
			}
		}
		return nil
	})
}

func mayBeReport(name string) bool {
	name = strings.ToLower(name)
	switch path.Ext(name) {
	case ".info", ".lcov":
		return true
	case ".xml", ".dat", ".txt", ".out":
		return strings.Contains(name, "cov") || strings.Contains(name, "cobertura")
	}
	return false
}

// load gives nil for a file that is no report.
func (w *Watch) load(name string, room int64) ([]byte, error) {
	file, err := os.Open(filepath.Join(w.root, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, startSize))
	if err != nil || formatOf(start) == nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || info.Size() > room {
		return nil, fmt.Errorf("the reports are over %d MB", maxBytes>>20)
	}
	return io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), file), room))
}

// tally holds, by file and line, whether any report has it as run.
type tally struct {
	files map[string]map[int]bool
	count int
}

func (t *tally) add(file string, line int, ran bool) error {
	if t.files[file] == nil {
		t.files[file] = map[int]bool{}
	}
	before, known := t.files[file][line]
	if t.files[file][line] = before || ran; !known {
		t.count++
	}
	if t.count > maxLines {
		return fmt.Errorf("the reports have over %d lines of code", maxLines)
	}
	return nil
}

func (t *tally) lines() map[string]Lines {
	files := map[string]Lines{}
	for file, ran := range t.files {
		var lines Lines
		for _, line := range slices.Sorted(maps.Keys(ran)) {
			if ran[line] {
				lines.Ran = append(lines.Ran, line)
			} else {
				lines.Unrun = append(lines.Unrun, line)
			}
		}
		files[file] = lines
	}
	return files
}
