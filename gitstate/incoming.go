package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Incoming lists the commits that a merge under way in this work tree brings in.
func (r *Repo) Incoming() (commits []OID, err error) {
	// It is a file with reftable too, since it may name several.
	data, err := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for id := range strings.FieldsSeq(string(data)) {
		commits = append(commits, OID(id))
	}
	return commits, err
}
