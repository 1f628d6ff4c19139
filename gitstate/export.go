package gitstate

import (
	"os"
	"path/filepath"
)

// Export checks a tree out into an empty folder, through an index of its own.
func (r *Repo) Export(tree OID, dir string) error {
	scratch, err := os.MkdirTemp("", "git-pf-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	_, err = r.run(call{
		args: []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", string(tree)},
		// A split index would write to the git directory, and a sparse checkout leave files out.
		config: []string{"core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false", "core.hooksPath=" + scratch},
		dir:    dir,
		env:    []string{"GIT_DIR=" + r.GitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + filepath.Join(scratch, "index")},
	})
	return err
}

// Ignored lists the work tree's ignored paths. A folder that is ignored as a whole
// is one entry, with a closing slash.
func (r *Repo) Ignored() ([]string, error) {
	if r.Root == "" {
		return nil, nil
	}
	out, err := r.read("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--full-name", "--", ":/")
	return fields(out), err
}
