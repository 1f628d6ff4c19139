package workspace

import (
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/lazy"
)

const symbolicLink = "120000"

// reach spreads a change over the packages of its base and its head together, so what either says of them counts.
type reach struct {
	trees    []*tree
	packages []Package
	aliases  []alias
	// reached holds folders. One outside every package is a top folder with shared code. fresh are those still to follow.
	reached map[string]bool
	fresh   []string
	all     bool
}

// reachOf returns a test of whether a change to some paths can alter what a package's tests do.
func reachOf(trees []*tree, packages []Package, changed []string) (func(Package) bool, error) {
	r := reach{trees: trees, packages: packages, reached: map[string]bool{}}
	for _, name := range changed {
		// No test reads the policy or a story's plans.
		if !within(".pf", name) {
			r.change(name)
		}
	}
	for _, t := range trees {
		if !r.all {
			r.aliases = append(r.aliases, t.aliases()...)
		}
	}
	for len(r.fresh) > 0 && !r.all {
		if err := r.follow(); err != nil {
			return nil, err
		}
	}
	return func(p Package) bool { return r.all || r.reached[p.Dir] }, nil
}

func (r *reach) add(dir string) {
	if !r.reached[dir] {
		r.reached[dir], r.fresh = true, append(r.fresh, dir)
	}
}

// owner is the folder of the innermost package that holds a path, or the root.
func (r *reach) owner(name string) string {
	owner := "."
	for _, p := range r.packages {
		if p.Holds(name) && depth(p.Dir) > depth(owner) {
			owner = p.Dir
		}
	}
	return owner
}

// change reaches the packages around a file, and those below its own, for which it may be a lock file or a shared setting.
func (r *reach) change(name string) {
	owner := r.owner(name)
	r.all = r.all || owner == "."
	for _, p := range r.packages {
		if p.Holds(name) || within(owner, p.Dir) {
			r.add(p.Dir)
		}
	}
}

// follow adds what uses the fresh folders.
func (r *reach) follow() error {
	dirs := r.fresh
	r.fresh = nil
	var texts []string
	for _, dir := range dirs {
		texts = append(texts, waysTo(dir)...)
	}
	for _, p := range r.packages {
		// A workspace's own command may run its members' tests.
		if p.heads && p.Command != "" && slices.ContainsFunc(dirs, p.Holds) {
			r.add(p.Dir)
		}
		if !slices.Contains(dirs, p.Dir) {
			continue
		}
		for _, user := range r.packages {
			if user.kind == p.kind && (p.kind.describe == nil || p.name != "" && slices.Contains(user.uses, p.name)) {
				r.add(user.Dir)
			}
		}
		if p.kind.imports != nil && p.name != "" {
			texts = append(texts, p.kind.imports(p.name)...)
		}
		for _, a := range r.aliases {
			if name := a.nameFor(p); name != "" {
				texts = append(texts, npmImports(name)...)
			}
		}
	}
	slices.Sort(texts)
	for _, t := range r.trees {
		r.followLinks(t, dirs)
		if len(texts) == 0 {
			continue
		}
		users, err := t.repo.Search(t.id, slices.Compact(slices.Clone(texts)))
		if err != nil {
			return err
		}
		for _, name := range users {
			r.use(name)
		}
	}
	return nil
}

// waysTo lists the texts with which a file elsewhere would name a folder by its path.
func waysTo(dir string) (texts []string) {
	if dir == "." || strings.Contains(dir, "\n") {
		return nil
	}
	ends := []string{"/", `"`, "'", "`", " "}
	for rest, more := dir, true; more; _, rest, more = strings.Cut(rest, "/") {
		for _, end := range ends {
			texts = append(texts, "../"+rest+end)
		}
		top, _, _ := strings.Cut(rest, "/")
		for _, quote := range []string{`"`, "'"} {
			// The parts of a path that is joined in code.
			if top == rest {
				texts = append(texts, ".."+quote+", "+quote+top+quote, " / "+quote+top+quote)
			}
		}
	}
	for _, end := range ends {
		if parent := path.Base(path.Dir(dir)); parent != "." {
			texts = append(texts, dir+end, parent+end+", "+end+path.Base(dir)+end)
		} else {
			texts = append(texts, "./"+dir+end)
		}
	}
	return texts
}

const (
	proseFile = lazy.Regexp(`(?i)\.(?:md|markdown|rst|adoc)$`)
	// sharedCode can be loaded by a package's tests, unlike a list of members, a lock file or CI.
	sharedCode = lazy.Regexp(`\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|sh)$`)
	testSetUp  = lazy.Regexp(`(?i)test|jest|vite|babel|mocha|setup`)
)

// use is for a file that names something which the change reaches.
func (r *reach) use(name string) {
	owner := r.owner(name)
	top, _, inFolder := strings.Cut(name, "/")
	switch {
	case proseFile.MatchString(name):
	case owner != ".":
		r.add(owner)
		// A workspace's own code is its members' to share.
		if sharedCode.MatchString(name) && slices.ContainsFunc(r.packages, func(p Package) bool { return p.Dir == owner && p.heads }) {
			r.change(name)
		}
	case !sharedCode.MatchString(name):
	case inFolder:
		r.add(".")
		r.add(top)
	case testSetUp.MatchString(name):
		r.all = true
	default:
		r.add(".")
		r.add(name)
		r.add(strings.TrimSuffix(name, path.Ext(name)))
	}
}

func (r *reach) followLinks(t *tree, dirs []string) {
	for _, file := range t.files {
		if file.Mode != symbolicLink {
			continue
		}
		target := path.Join(path.Dir(file.Path), string(t.read(".", file.Path)))
		if slices.ContainsFunc(dirs, func(dir string) bool { return dir != "." && (within(dir, target) || within(target, dir)) }) && !proseFile.MatchString(file.Path) {
			r.add(r.owner(file.Path))
		}
	}
}

func pathsOf(changes []gitstate.FileChange) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Old.Path, change.New.Path)
	}
	return slices.DeleteFunc(paths, func(name string) bool { return name == "" })
}
