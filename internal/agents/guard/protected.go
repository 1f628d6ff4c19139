package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/internal/agents/host"
	"gitpf/internal/secret"
	"gitpf/internal/shell"
)

// protects denies a change of a protected path, and the removal of a folder that holds one.
func (p p) protects(c change) *Objection {
	for _, at := range slices.Compact([]place{c.written, c.resolved}) {
		if why := p.whyProtected(at, c); why != "" {
			return deny("%.200s is protected: %s", at.relative, why)
		}
	}
	if !c.Removes || !c.isFolder {
		return nil
	}
	for _, landmark := range p.landmarks() {
		landmark = filepath.Join(shell.Resolve(filepath.Dir(landmark), "."), filepath.Base(landmark))
		if _, err := os.Lstat(landmark); err != nil || !holds(c.resolved.absolute, landmark) {
			continue
		}
		at := placeFrom(p.root, landmark)
		if why := p.whyProtected(at, c); why != "" {
			return deny("%.200s holds %s, which is protected: %s", c.written.relative, at.relative, why)
		}
	}
	return nil
}

// whyProtected returns the cause and what to do instead, or "".
func (p p) whyProtected(at place, c change) string {
	switch {
	case p.matchesAny(p.Except, at):
		return ""
	case p.matchesAny(p.Also, at), p.matchesAny(p.Protected, at):
		return "the project's policy lists it. Leave it as it is, and tell the person what change you need."
	case p.Protected != nil:
		return ""
	}
	parts := strings.Split(fold(at.relative), "/")
	name, inside := parts[len(parts)-1], parts[0] != ".."
	switch {
	case inside && slices.Contains(parts, ".git"), p.inGitDir(at):
		return "it is git's own. Use a git command, or `git pf doctor --fix` for hooks and stale locks."
	case isPolicy(parts):
		return "it is the policy by which your work is judged. Tell the person what change you need; plans go in .pf/plans/."
	case isHostSetting(at):
		return "it sets your own hooks and permissions. Ask with `git pf grant request`, or tell the person what change you need."
	case inside && p.isDependency(at, c.Removes):
		return "a package manager writes it. Change the manifest and install again, or work round the fault in the project's own code."
	case !c.isFolder && secret.IsEnvFile(name):
		return "it may hold secrets. Add the variable to .env.example, and ask the person to set its value."
	case !c.isFolder && secret.IsCredential(name), p.inSecretFolder(at) && !secret.IsPublicKey(name):
		return "it holds keys or credentials. Ask the person to change it; a test can make its keys when it runs."
	}
	return ""
}

// landmarks are the protected paths that can be named without a search.
func (p p) landmarks() []string {
	paths := slices.DeleteFunc([]string{p.GitDir, p.CommonDir}, func(dir string) bool { return dir == "" })
	for _, pattern := range slices.Concat([]string{".git", ".pf"}, secret.Folders(), host.SettingsPaths(), p.Protected, p.Also) {
		pattern = strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/")
		base := p.root
		if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
			base, pattern = p.home, rest
		}
		// Unlike doublestar's, this glob never walks a whole tree.
		found, _ := filepath.Glob(filepath.Join(base, pattern))
		paths = append(append(paths, filepath.Join(base, pattern)), found...)
		if filepath.IsAbs(pattern) {
			paths = append(paths, pattern)
		}
	}
	return paths
}

// matchesAny reads patterns much as .gitignore does. A folder's pattern covers all in it.
func (p p) matchesAny(patterns []string, at place) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(fold(strings.TrimSpace(pattern)), "/")
		if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
			return p.home != "" && (covers(rest, placeFrom(p.home, at.absolute).relative) ||
				covers(rest, placeFrom(shell.Resolve(p.home, "."), at.absolute).relative))
		}
		if !strings.Contains(pattern, "/") {
			return pattern != "" && covers("**/"+pattern, at.relative)
		}
		return covers(strings.TrimPrefix(path.Clean(pattern), "/"), at.relative) || covers(pattern, at.absolute)
	})
}

func covers(pattern, name string) bool {
	name = fold(name)
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

func (p p) inSecretFolder(at place) bool {
	return strings.Contains(fold(at.absolute), "/.") && p.matchesAny(secret.Folders(), at)
}

// inGitDir leaves out a work tree that lies in its own git directory, as beside a bare clone.
func (p p) inGitDir(at place) bool {
	return slices.ContainsFunc([]string{p.GitDir, p.CommonDir}, func(dir string) bool {
		return holds(dir, at.absolute) && (!holds(dir, p.root) || !holds(p.root, at.absolute))
	})
}

func isPolicy(parts []string) bool {
	at := slices.Index(parts, ".pf")
	return at >= 0 && (at == len(parts)-1 || parts[at+1] != "plans")
}

// isHostSetting matches at any depth, and so also in the home folder.
func isHostSetting(at place) bool {
	name := fold(at.absolute)
	return slices.ContainsFunc(host.SettingsPaths(), func(setting string) bool {
		return strings.HasSuffix(name, "/"+fold(strings.TrimPrefix(setting, "~/")))
	})
}

// isDependency lets the folder or a whole package be removed, and so the caches that tools keep there.
func (p p) isDependency(at place, removes bool) bool {
	parts := strings.Split(at.relative, "/")
	for i, part := range parts[:len(parts)-1] {
		if fold(part) == "node_modules" || fold(part) == "vendor" && (i == 0 || hasManifest(filepath.Join(p.root, path.Join(parts[:i]...)))) {
			return !removes || i+2 < len(parts) && !strings.HasPrefix(parts[i+1], ".")
		}
	}
	return false
}

// hasManifest tells a package manager's vendor folder from one that is about vendors.
func hasManifest(dir string) bool {
	return slices.ContainsFunc([]string{"go.mod", "composer.json", "Gemfile", "Cargo.toml", "package.json", "deno.json"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
