package testrun

import (
	"os"

	"github.com/bmatcuk/doublestar/v4"
)

// glob lists the files under dir that match. A malformed pattern matches nothing.
func glob(dir, pattern string) []string {
	matches, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return matches
}
