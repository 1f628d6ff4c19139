package gitstate

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Index stands for the index where Paths and Search take a tree.
const Index OID = ""

// Paths lists the files of a tree, or of the Index.
func (r *Repo) Paths(tree OID) ([]string, error) {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", "--name-only", string(tree)}
	if tree == Index {
		args = []string{"ls-files", "-z", "--cached"}
	}
	out, err := r.read(args...)
	return fields(out), err
}

// Search lists the text files of a tree, or of the Index, that hold any of the one-line strings.
func (r *Repo) Search(tree OID, texts []string) ([]string, error) {
	if !tree.Valid() {
		return r.grep(tree, texts)
	}
	r.searched.Lock()
	defer r.searched.Unlock()
	question := string(tree) + "\n" + strings.Join(texts, "\n")
	paths, known := r.searched.answers[question]
	if !known {
		var err error
		if paths, err = r.grep(tree, texts); err != nil {
			return nil, err
		}
		if r.searched.answers == nil {
			r.searched.answers = map[string][]string{}
		}
		r.searched.answers[question] = paths
	}
	return slices.Clone(paths), nil
}

// searches holds what was found in trees, which never change. A gate asks the same several times.
type searches struct {
	sync.Mutex
	answers map[string][]string
}

func (r *Repo) grep(tree OID, texts []string) ([]string, error) {
	where, prefix := string(tree), string(tree)+":"
	if tree == Index {
		where, prefix = "--cached", ""
	}
	out, err := r.run(call{
		args:  []string{"grep", "-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules", "-f", "-", where, "--"},
		stdin: strings.Join(texts, "\n") + "\n",
	})
	if answeredNo(err) {
		return nil, nil
	}
	paths := fields(out)
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, prefix)
	}
	return paths, err
}

// EmptyTree returns the id of the tree with nothing in it.
func (r *Repo) EmptyTree() (OID, error) {
	return r.oid(call{args: []string{"hash-object", "-t", "tree", "--stdin"}})
}

// Recent lists the newest commits that tip reaches, without merges, newest first.
func (r *Repo) Recent(tip OID, count int) ([]OID, error) {
	out, err := r.read("rev-list", "--no-merges", "--max-count="+strconv.Itoa(count), string(tip), "--")
	var ids []OID
	for id := range strings.FieldsSeq(out) {
		ids = append(ids, OID(id))
	}
	return ids, err
}

// FileName names a file of a tree, or of the Index, for Blob.
func FileName(tree OID, path string) string {
	if tree == Index {
		return ":0:" + path
	}
	return string(tree) + ":" + path
}
