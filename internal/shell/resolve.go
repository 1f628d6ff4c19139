package shell

import (
	"os"
	"path/filepath"
	"strings"
)

// Linux gives up at these limits too.
const (
	maxLinks     = 40
	maxPathBytes = 4096
)

// Resolve returns the absolute path of the file that the system would open for path, starting
// in dir. The file need not exist. It returns "" for a path that can name no file, as in a loop of links.
func Resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		// filepath.Join would drop "link/..", which leads to the parent of the link's target.
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return ""
		}
		if !filepath.IsAbs(dir) {
			dir = absolute
		}
		path = dir + string(filepath.Separator) + path
	}
	if strings.ContainsRune(path, 0) || len(path) > 2*maxPathBytes {
		return ""
	}
	resolved, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return ""
		}
		if filepath.IsAbs(target) {
			resolved, target = splitRoot(target)
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	return resolved
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}
