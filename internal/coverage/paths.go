package coverage

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// place is what a report's paths are resolved against.
type place struct {
	// root has no links in it.
	root string
	// bases are the folders from which a relative path may start, the likeliest first.
	bases []string
	// sources are the roots that a Cobertura report names.
	sources []string
}

// placeOf takes the command's folder and the report's path. A tool writes into the folder that it runs in, or one below.
func placeOf(root, dir, report string) place {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	p := place{root: root}
	if !strings.HasPrefix(report, path.Clean(dir)+"/") && path.Clean(dir) != "." {
		p.bases = append(p.bases, filepath.Join(root, dir))
	}
	for above := report; above != "."; {
		above = path.Dir(above)
		p.bases = append(p.bases, filepath.Join(root, above))
	}
	return p
}

// resolve gives a file's path from the root. It is "" for one that is elsewhere or missing, or that two sources have.
func (p place) resolve(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if filepath.IsAbs(name) || len(p.sources) == 0 {
		return p.find(name)
	}
	var files []string
	for _, source := range p.sources {
		if file := p.find(filepath.Join(strings.ReplaceAll(source, `\`, "/"), name)); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	if len(files) != 1 {
		return ""
	}
	return files[0]
}

func (p place) find(name string) string {
	if filepath.IsAbs(name) {
		return p.inside(name)
	}
	for _, base := range p.bases {
		if file := p.inside(filepath.Join(base, name)); file != "" {
			return file
		}
	}
	return ""
}

func (p place) inside(full string) string {
	resolved, err := filepath.EvalSymlinks(full)
	if err != nil {
		return ""
	}
	name, err := filepath.Rel(p.root, resolved)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || info.IsDir() || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.ToSlash(name)
}
