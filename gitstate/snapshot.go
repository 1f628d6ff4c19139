package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot makes a tree of the work tree, with the untracked files that neither git nor the
// patterns ignore. All that it writes goes into store. The tree can be read through r afterwards.
func (r *Repo) Snapshot(store string, ignored []string) (OID, error) {
	objects := filepath.Join(store, "objects")
	if err := os.MkdirAll(objects, 0o777); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(store, "index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(r.GitDir, "index"), index); err != nil {
		return "", err
	}
	aside := func(stdin string, args ...string) (string, error) {
		return r.run(call{
			args: args, stdin: stdin,
			env: []string{"GIT_INDEX_FILE=" + index, "GIT_OBJECT_DIRECTORY=" + objects, alternate(filepath.Join(r.CommonDir, "objects"))},
			// Each of these would write in the git directory, or refuse a file for its line ends.
			config: []string{"core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=" + scratch, "lfs.storage=" + filepath.Join(store, "lfs"), "core.safecrlf=false"},
		})
	}
	if _, err := aside("", "add", "--update", "--sparse"); err != nil {
		return "", err
	}
	out, err := aside("", append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, excluding(ignored)...)...)
	// What ends in a slash is another repository.
	if fresh := slices.DeleteFunc(fields(out), func(path string) bool { return strings.HasSuffix(path, "/") }); len(fresh) > 0 {
		_, err = aside(strings.Join(fresh, "\x00")+"\x00", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return "", err
	}
	out, err = aside("", "write-tree", "--missing-ok")
	if err == nil && r.snapshots != objects {
		r.snapshots = objects
		r.Close() // The next read starts a process that sees them.
	}
	return OID(strings.TrimSpace(out)), err
}

// copyIndex keeps the file's time, by which git knows which entries it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o666), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// onlyReads names the commands that see a snapshot. One that writes must not: it would
// leave out of the repository every object that the snapshot happens to have.
func onlyReads(command string) bool {
	return slices.Contains([]string{"cat-file", "ls-tree", "diff", "diff-tree", "diff-index", "grep", "rev-parse", "check-attr"}, command)
}

// alternate is the variable that lets git read one more folder of objects.
func alternate(objects string) string {
	const name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
	if others := os.Getenv(name); others != "" {
		return name + "=" + quoted(objects) + string(os.PathListSeparator) + others
	}
	return name + "=" + quoted(objects)
}

// quoted writes text as git reads it in a list of alternates and in a config file.
func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}
