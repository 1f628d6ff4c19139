//go:build unix

package gitstate_test

import (
	"os"
	"path/filepath"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

func TestReplaceFileKeepsTheModeAndTheLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	testkit.NoError(t, os.WriteFile(file, []byte("old"), 0o600))
	testkit.NoError(t, os.Symlink("file", link))
	testkit.NoError(t, gitstate.ReplaceFile(link, []byte("new"), 0o666))
	data, _ := os.ReadFile(file)
	info, err := os.Stat(file)
	testkit.NoError(t, err)
	if left, _ := os.ReadDir(dir); string(data) != "new" || info.Mode() != 0o600 || len(left) != 2 {
		t.Errorf("the file holds %q with mode %v, among %v", data, info.Mode(), left)
	}
}
