package testrun

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/gitstate"
)

// place is where a suite runs. Both paths are absolute, with links resolved.
type place struct{ root, dir string }

func locate(root, dir string) (place, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return place{}, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return place{}, err
	}
	dir = filepath.Join(root, dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return place{}, errors.New("there is no such folder")
	}
	return place{root: root, dir: dir}, nil
}

// relative turns a runner's path into one from the root. It is empty unless
// the path exists inside the root.
func (p place) relative(path string) string {
	if path == "" {
		return ""
	}
	candidates := []string{path}
	if !filepath.IsAbs(path) {
		candidates = []string{filepath.Join(p.dir, path), filepath.Join(p.root, path)}
	}
	for _, candidate := range candidates {
		if _, err := os.Lstat(candidate); err != nil {
			continue
		}
		if relative, inside := gitstate.Within(p.root, candidate); inside {
			return relative
		}
	}
	return ""
}

// group names a file's tests alike in every checkout, even if the file is gone or outside.
func (p place) group(file string) string {
	if inside := p.relative(file); inside != "" || file == "" {
		return inside
	}
	if relative, inside := gitstate.Within(p.root, file); inside {
		return relative
	}
	return filepath.Base(file)
}

// scriptNamed returns the file that a JavaScript runner has reported as if it were a test.
func (p place) scriptNamed(name string) string {
	if !slices.Contains([]string{".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx"}, strings.ToLower(filepath.Ext(name))) {
		return ""
	}
	return p.relative(name)
}

// glob lists the files under dir that match. A malformed pattern matches nothing.
func glob(dir, pattern string) []string {
	matches, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return matches
}
