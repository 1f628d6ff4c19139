package testrun

import (
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

const (
	classDeclaration = lazy.Regexp(`\b(?:class|interface|object|record|type)\s+([\pL_][\pL\pN_]*)`)
	packageName      = lazy.Regexp(`(?m)^\s*(?:package|namespace)\s+([\w.]+)`)
	identifier       = lazy.Regexp(`[\pL_][\pL\pN_]*`)
)

// classFile is a source file of a language whose runners know tests by their class.
type classFile struct {
	path, text string // the path is absolute
	classes    []string
}

type classFiles []classFile

func readClassFiles(dir, pattern string) (files classFiles) {
	for _, name := range glob(dir, pattern) {
		file := classFile{path: filepath.Join(dir, name), text: string(project(dir).read(name))}
		for _, match := range classDeclaration.FindAllStringSubmatch(file.text, -1) {
			file.classes = append(file.classes, match[1])
		}
		files = append(files, file)
	}
	return files
}

// declaring returns the one file that declares a class such as a.b.Outer$Inner, or nothing.
func (files classFiles) declaring(class string) string {
	if at := strings.IndexAny(class, "$+(<`"); at >= 0 {
		class = class[:at]
	}
	dot := strings.LastIndex(class, ".")
	candidates := slices.DeleteFunc(slices.Clone(files), func(file classFile) bool { return !slices.Contains(file.classes, class[dot+1:]) })
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(file classFile) bool {
			match := packageName.FindStringSubmatch(file.text)
			return (match == nil) != (dot < 0) || match != nil && match[1] != class[:dot]
		})
	}
	if len(candidates) != 1 {
		return ""
	}
	return candidates[0].path
}

// split parts the classes of some files, and of all that may inherit their tests, from the others.
// It fails where a file under dir is none of these, since any class may run it.
func (files classFiles) split(dir string, only []string) (wanted, others []string, ok bool) {
	for _, path := range only {
		if strings.HasPrefix(path, dir+string(filepath.Separator)) && !slices.ContainsFunc(files, func(file classFile) bool { return file.path == path }) {
			return nil, nil, false
		}
	}
	isWanted := map[string]bool{}
	rest := slices.Clone(files)
	for before := -1; before != len(rest); {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(file classFile) bool {
			if !slices.Contains(only, file.path) && !file.mentions(wanted, isWanted) {
				return false
			}
			for _, class := range file.classes {
				if !isWanted[class] {
					wanted, isWanted[class] = append(wanted, class), true
				}
			}
			return true
		})
	}
	for _, file := range rest {
		others = append(others, slices.DeleteFunc(slices.Clone(file.classes), func(class string) bool { return isWanted[class] })...)
	}
	return wanted, others, len(others) > 0
}

func (file classFile) mentions(classes []string, isClass map[string]bool) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return strings.Contains(file.text, class) }) &&
		slices.ContainsFunc(identifier.FindAllString(file.text, -1), func(word string) bool { return isClass[word] })
}

// classFinder finds the files of a report's classes, and reads each folder once.
type classFinder struct {
	place   place
	pattern string
	folders map[string]classFiles
	found   map[[2]string]string
}

func newClassFinder(where place, pattern string) *classFinder {
	return &classFinder{where, pattern, map[string]classFiles{}, map[[2]string]string{}}
}

// fileOf gives a path from the root, and looks in no folder outside it.
func (f *classFinder) fileOf(dir, class string) string {
	file, known := f.found[[2]string{dir, class}]
	if known || dir != f.place.root && f.place.relative(dir) == "" {
		return file
	}
	if _, read := f.folders[dir]; !read {
		f.folders[dir] = readClassFiles(dir, f.pattern)
	}
	file = f.place.relative(f.folders[dir].declaring(class))
	f.found[[2]string{dir, class}] = file
	return file
}

func (files classFiles) contain(texts ...string) bool {
	return slices.ContainsFunc(files, func(file classFile) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(file.text, text) })
	})
}
