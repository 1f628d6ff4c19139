package scope

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/gitstate"
	"gitpf/internal/shell"
	"gitpf/internal/tool"
)

// glob is a path scope: a folder, "" for the root, and a pattern below it.
type glob struct{ base, pattern string }

func parseGlob(scope string) (glob, error) {
	scope = filepath.ToSlash(scope)
	switch {
	case !doublestar.ValidatePattern(scope) || strings.ContainsRune(scope, 0):
		return glob{}, errors.New("it is not a valid glob")
	case slices.Contains(strings.Split(scope, "/"), ".."):
		return glob{}, errors.New(`it has ".."; write an absolute path instead`)
	case scope == everything:
		return glob{pattern: "**"}, nil
	case strings.HasSuffix(scope, "/"):
		scope += "**"
	}
	scope = path.Clean(filepath.ToSlash(fromHome(scope)))
	if !filepath.IsAbs(scope) {
		return glob{pattern: scope}, nil
	}
	base, pattern := doublestar.SplitPattern(scope)
	return glob{base: base, pattern: pattern}, nil
}

func fromHome(name string) string {
	if rest, found := strings.CutPrefix(name, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return home + "/" + rest
		}
	}
	return name
}

func matchesBelow(folder, pattern, name string) bool {
	relative, inside := gitstate.Within(folder, name)
	return inside && doublestar.MatchUnvalidated(pattern, relative)
}

// meanings returns the files that a tool may touch for a path: a link and its target, with
// ".." taken before or after links, and with ~ as the home. "" stands for one that is unknown.
func (j *judge) meanings(name string) []string {
	if name == "" {
		return []string{""}
	}
	name = fromHome(name)
	parent, base := filepath.Split(name)
	found := []string{shell.Resolve(j.dir, name), shell.Resolve(j.dir, filepath.Clean(name))}
	if folder := shell.Resolve(j.dir, parent); folder != "" {
		found = append(found, filepath.Join(folder, base))
	}
	return slices.Compact(found)
}

func (j *judge) needPath(name tool.Name, file string) {
	if j.doubted {
		return
	}
	for _, meaning := range j.meanings(file) {
		j.need(name, func(scope string) bool {
			g, err := parseGlob(scope)
			return err == nil && meaning != "" && (g.base != "" || j.root != "") && matchesBelow(shell.Resolve(j.root, g.base), g.pattern, meaning)
		})
	}
}

// refusePath ignores letter case, and takes a denied folder for all that is in it.
func (j *judge) refusePath(name tool.Name, file string, removes bool) {
	var meanings []string
	for i, rule := range j.deny {
		g, err := parseGlob(rule.Scope)
		if rule.Tool != name || err != nil {
			continue
		}
		if meanings == nil {
			meanings = j.meanings(file)
		}
		fixed, pattern := doublestar.SplitPattern(g.pattern)
		folder := strings.ToLower(shell.Resolve(j.root, path.Join(g.base, fixed)))
		// The scope may itself name a link.
		target := strings.ToLower(shell.Resolve(j.root, path.Join(g.base, g.pattern)))
		pattern = strings.ToLower(pattern)
		asWritten := file
		if !filepath.IsAbs(file) {
			asWritten = filepath.Join(j.dir, file)
		}
		named := rule.Scope == everything || matchesBelow(strings.ToLower(filepath.Join(j.root, fixed)), pattern, strings.ToLower(asWritten)) && g.base == ""
		for _, meaning := range meanings {
			meaning = strings.ToLower(meaning)
			_, inTarget := gitstate.Within(target, meaning)
			_, holdsFolder := gitstate.Within(meaning, folder)
			named = named || inTarget || removes && holdsFolder || matchesBelow(folder, pattern, meaning) || matchesBelow(folder, pattern+"/**", meaning)
		}
		j.refuse(i, likelihoodOf(named))
	}
}
