package shell

import (
	"os"
	"path/filepath"
	"testing"
)

func TestResolve(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"link": "a/b", "absolute": dir + "/link", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"": dir, "x//./y/": dir + "/x/y", "link/../x": dir + "/a/x", "absolute/c": dir + "/a/b/c",
		"missing/../link": dir + "/a/b", dir + "/link": dir + "/a/b", "loop/x": "", "a\x00": "",
	} {
		if got := Resolve(dir, path); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}
