package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/peers"
	"gitpf/internal/peers/planfile"
	"gitpf/internal/peers/planning"
	"gitpf/internal/planyaml"
	"gitpf/internal/refusal"
)

// planFiles gathers the plans that were named, and the plans and roadmap around them.
type planFiles struct {
	dir          string
	seen         map[string]bool
	subjects     []Subject
	unreadable   []Fault
	requirements map[string][]string
}

func (f *planFiles) read(paths []string) error {
	var homes []string
	for _, name := range paths {
		path := filepath.Clean(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(f.dir, path)
		}
		found, err := plansAt(path)
		if located, ok := errors.AsType[*fs.PathError](err); ok {
			return refusal.New("NO_PLAN", "cannot read %s: %v", f.shown(located.Path), located.Err).WithFix("git pf plan check FILE|DIR")
		} else if len(found) == 0 {
			return refusal.New("NO_PLAN", "%s holds no file named as a plan is, such as 02-01-PLAN.md", name).WithFix("git pf plan check FILE")
		}
		for _, file := range found {
			f.add(file, true)
			homes = append(homes, filepath.Dir(file))
		}
	}
	slices.Sort(homes)
	for _, home := range slices.Compact(homes) {
		f.addNeighbours(home)
	}
	return nil
}

// plansAt takes a file whatever its name, and from a folder those that are named as plans.
func plansAt(root string) (found []string, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && planfile.IsPlan(path):
			found = append(found, path)
		}
		return nil
	})
	return found, err
}

// addNeighbours reads the whole .planning folder that a folder lies in, or else that folder alone.
func (f *planFiles) addNeighbours(home string) {
	root := home
	for !strings.EqualFold(filepath.Base(root), ".planning") && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	inPlanning := root != filepath.Dir(root)
	if !inPlanning {
		root = home
	}
	if f.seen[root] {
		return
	}
	f.seen[root] = true
	// What cannot be read here was not asked about. A plan that needs it gets a fault.
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		switch path := filepath.Join(root, entry.Name()); {
		case entry.IsDir() && inPlanning:
			nested, _ := plansAt(path)
			for _, file := range nested {
				f.add(file, false)
			}
		case planfile.IsPlan(path):
			f.add(path, false)
		case strings.EqualFold(entry.Name(), "roadmap.md"):
			roadmap, err := peers.ReadFile(os.DirFS(root), entry.Name())
			if err != nil {
				f.refuse(path, err)
			}
			for _, epic := range planning.Epics(roadmap) {
				f.require(epic.ID, epic.Requirements)
			}
		}
	}
}

func (f *planFiles) add(path string, judged bool) {
	if f.seen[path] {
		return
	}
	f.seen[path] = true
	var file planfile.File
	read, err := peers.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err == nil {
		file, err = planfile.Read(path, read.Data)
	}
	if err != nil {
		if judged {
			f.refuse(path, err)
		}
		// Its name still answers those that depend on it.
		file = planfile.Named(path)
	}
	file.Plan.Source = f.shown(path)
	f.subjects = append(f.subjects, Subject{File: file, Judged: judged && err == nil})
}

func (f *planFiles) refuse(path string, err error) {
	fault := Fault{Rule: "unreadable", Path: f.shown(path), Message: err.Error()}
	if located, ok := errors.AsType[*planyaml.Error](err); ok {
		fault.Line, fault.Message = located.Line, located.Err.Error()
	} else if unread, ok := errors.AsType[*fs.PathError](err); ok {
		fault.Message = unread.Err.Error()
	}
	f.unreadable = append(f.unreadable, fault)
}

func (f *planFiles) require(epic string, requirements []string) {
	key := Epic.Key(epic)
	all := slices.Concat(f.requirements[key], requirements)
	slices.Sort(all)
	f.requirements[key] = slices.Compact(all)
}

func (f *planFiles) shown(path string) string {
	if relative, inside := gitstate.Within(f.dir, path); inside {
		return relative
	}
	return filepath.ToSlash(path)
}
