package gitstate

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
)

// HoldsLargeFiles reports whether Git LFS has stored anything for this repository.
func (r *Repo) HoldsLargeFiles() (bool, error) {
	setting, err := r.Setting("lfs.storage")
	storage := cmp.Or(setting.Value, "lfs")
	if !filepath.IsAbs(storage) {
		storage = filepath.Join(r.CommonDir, storage)
	}
	objects, _ := os.ReadDir(filepath.Join(storage, "objects"))
	return len(objects) > 0, err
}

// PushLargeFiles runs the pre-push step of Git LFS, given that hook's arguments and input.
func (r *Repo) PushLargeFiles(args []string, input []byte, output io.Writer) error {
	cmd := r.command(call{args: append([]string{"lfs", "pre-push"}, args...), asUser: true})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), output, output
	return cmd.Run()
}
