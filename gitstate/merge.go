package gitstate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Merged is the result of a merge that touched no work tree.
type Merged struct {
	Tree      OID
	Conflicts []string
	// Clean is false on any conflict, also one that names no path.
	Clean bool
}

// Merge merges two commits under the user's settings, as git merge would.
func (r *Repo) Merge(ours, theirs OID) (Merged, error) {
	return r.mergeTree(call{}, ours, theirs)
}

func (r *Repo) mergeTree(c call, ours, theirs OID) (Merged, error) {
	c.args = []string{"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", string(ours), string(theirs)}
	out, err := r.run(c)
	parts := fields(out)
	if len(parts) == 0 || err != nil && !answeredNo(err) {
		return Merged{}, err
	}
	return Merged{Tree: OID(parts[0]), Conflicts: parts[1:], Clean: err == nil}, nil
}

// Replay applies the change from tree base to tree changed onto another tree.
// Every clone gets the same answer: the merge runs in a scratch repository that
// shares this one's objects, but no setting, attribute or merge driver.
func (r *Repo) Replay(base, changed, onto OID) (Merged, error) {
	switch base {
	case onto:
		return Merged{Tree: changed, Clean: true}, nil
	case changed:
		return Merged{Tree: onto, Clean: true}, nil
	}
	if err := r.fetchMissingBlobs(base, changed, onto); err != nil {
		return Merged{}, err
	}
	dir, err := scratchRepository(base)
	defer os.RemoveAll(dir)
	if err != nil {
		return Merged{}, err
	}
	scratch := call{dir: dir, config: []string{"core.attributesFile=" + os.DevNull}, env: []string{
		"GIT_DIR=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=",
	}}
	scratch.env = append(append(scratch.env, r.objectEnv()...), fixedIdentity...)

	// Before 2.40, merge-tree takes no explicit base, so give it a history that has one.
	var ids [3]OID
	for i, tree := range []OID{base, onto, changed} {
		commit := scratch
		commit.args, commit.stdin = commitTreeArgs(tree, ids[:min(i, 1)]), "replay\n"
		if ids[i], err = r.oid(commit); err != nil {
			return Merged{}, err
		}
	}
	return r.mergeTree(scratch, ids[1], ids[2])
}

var fixedIdentity = []string{
	"GIT_AUTHOR_NAME=git pf", "GIT_AUTHOR_EMAIL=pf@invalid", "GIT_AUTHOR_DATE=@1 +0000",
	"GIT_COMMITTER_NAME=git pf", "GIT_COMMITTER_EMAIL=pf@invalid", "GIT_COMMITTER_DATE=@1 +0000",
}

// objectEnv keeps a pre-receive hook's quarantine, where there is one.
func (r *Repo) objectEnv() []string {
	if dir := os.Getenv("GIT_OBJECT_DIRECTORY"); dir != "" {
		return []string{"GIT_OBJECT_DIRECTORY=" + dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + os.Getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES")}
	}
	return []string{"GIT_OBJECT_DIRECTORY=" + filepath.Join(r.CommonDir, "objects")}
}

func scratchRepository(sample OID) (string, error) {
	dir, err := os.MkdirTemp("", "git-pf-merge-")
	if err != nil {
		return "", err
	}
	format := "sha1"
	if len(sample) == 64 {
		format = "sha256"
	}
	config := fmt.Sprintf("[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = %s\n", format)
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600); err != nil {
		return dir, err
	}
	if err := os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/scratch\n"), 0o600); err != nil {
		return dir, err
	}
	return dir, os.Mkdir(filepath.Join(dir, "refs"), 0o700)
}

// fetchMissingBlobs lets a partial clone get what the scratch repository cannot ask for.
func (r *Repo) fetchMissingBlobs(base OID, sides ...OID) error {
	settings, err := r.Settings()
	if err != nil {
		return err
	}
	for _, setting := range settings {
		if strings.HasSuffix(setting.Key, ".promisor") || setting.Key == "extensions.partialclone" {
			for _, side := range sides {
				if _, err := r.read("diff-tree", "-r", "--shortstat", string(base), string(side)); err != nil {
					return err
				}
			}
			break
		}
	}
	return nil
}
