// Package gitstate is the one door to git: the user's repository, the ledger,
// notes and the lock. It runs the git program, using plumbing that the user's
// settings cannot change.
package gitstate

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// OID is an object id in hexadecimal, of either hash. The empty one means none.
type OID string

// Short abbreviates the id for display.
func (id OID) Short() string { return string(id[:min(len(id), 8)]) }

// Valid reports whether id has the form of a full object id.
func (id OID) Valid() bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(string(id), "0123456789abcdef") == ""
}

// Repo is an open repository. Calls that only read may run beside each other, but for Head, HooksDir and Settings.
type Repo struct {
	// Root is the top of the work tree, and empty in a bare repository.
	Root string
	// Prefix leads from Root to the directory that was opened, with a closing slash.
	Prefix    string
	GitDir    string
	CommonDir string

	hooksDir string
	git      string
	dir      string
	env      []string
	head     Head
	// current means that head is up to date.
	current bool
	// reading guards objects and blobs.
	reading  sync.Mutex
	objects  *objectReader
	blobs    keptBlobs
	settings []Setting
	diffed   lastDiff
	searched searches
	// snapshots is the folder of objects that Snapshot wrote, or "".
	snapshots string

	alwaysSign bool
	// onMasked is nil until MaskSecrets.
	onMasked func()
}

// Head says where a work tree stands.
type Head struct {
	// Branch is empty when HEAD is detached or unborn.
	Branch string
	// Commit is empty when HEAD is unborn.
	Commit OID
}

var headArgs = []string{"--revs-only", "HEAD", "--symbolic-full-name", "HEAD"}

// Open finds the repository that holds dir. The caller must Close it.
func Open(dir string) (*Repo, error) {
	return open(dir, func(r *Repo) error { return r.locate() })
}

func open(dir string, locate func(*Repo) error) (*Repo, error) {
	r, err := unopened(dir)
	if err != nil {
		return nil, err
	}
	// Nearly every caller reads an object, so let that process start meanwhile.
	if err := r.startReader(); err != nil {
		return nil, err
	}
	err = locate(r)
	if tooOld := r.requireVersion(); tooOld != nil {
		err = tooOld
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Init creates a repository in dir, with HEAD on the given branch, and opens it.
func Init(dir, branch string) (*Repo, error) {
	r, err := unopened(dir)
	if err != nil {
		return nil, err
	}
	if _, err := r.read("init", "--quiet", "--template=", "--initial-branch="+branch); err != nil {
		return nil, err
	}
	return Open(dir)
}

func unopened(dir string) (*Repo, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, ErrNoGit
	}
	return &Repo{git: git, dir: dir, env: os.Environ()}, nil
}

// Close ends the process that reads objects.
func (r *Repo) Close() {
	r.reading.Lock()
	defer r.reading.Unlock()
	r.stopReader()
}

func (r *Repo) stopReader() {
	if r.objects != nil {
		r.objects.close()
		r.objects = nil
	}
}

func (r *Repo) locate(config ...string) error {
	args := []string{"rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--git-path", "hooks"}
	out, err := r.run(call{args: slices.Concat(args, []string{"--show-toplevel", "--show-prefix"}, headArgs), config: config})
	paths := 5
	if failure, ok := errors.AsType[*CommandError](err); ok && strings.Contains(failure.Stderr, "work tree") {
		out, err = r.run(call{args: slices.Concat(args, headArgs), config: config})
		paths = 3
	}
	// An empty core.hooksPath, which Gemini CLI sets, turns the hooks off, and git cannot make it absolute.
	if failure, ok := errors.AsType[*CommandError](err); ok && config == nil && strings.Contains(failure.Stderr, "empty string") {
		return r.locate("core.hooksPath=" + os.DevNull)
	}
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) != paths && len(lines) != paths+2 {
		return fmt.Errorf("cannot read the repository's location from %q", out)
	}
	r.GitDir, r.CommonDir, r.hooksDir = filepath.Clean(lines[0]), filepath.Clean(lines[1]), filepath.Clean(lines[2])
	r.head, r.current = parseHead(lines[paths:]), true
	if paths == 5 {
		r.Root, r.Prefix = filepath.Clean(lines[3]), lines[4]
		r.dir = r.Root
		// These may be relative to the directory that was opened.
		if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
			r.env = append(r.env, "GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+r.Root)
		}
	}
	return nil
}

// Head returns HEAD as of the last Refresh, Lock or change made through r.
func (r *Repo) Head() (Head, error) {
	if r.current {
		return r.head, nil
	}
	if tip := r.tipIfStillOn(r.head.Branch); tip != "" {
		r.head.Commit, r.current = tip, true
		return r.head, nil
	}
	out, err := r.read(append([]string{"rev-parse"}, headArgs...)...)
	if err != nil {
		return Head{}, err
	}
	r.head, r.current = parseHead(strings.Split(strings.TrimSpace(out), "\n")), true
	return r.head, nil
}

// tipIfStillOn spares a process in the usual case. With reftable the file names no branch.
func (r *Repo) tipIfStillOn(branch string) (tip OID) {
	if text, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD")); string(text) == "ref: "+BranchRef(branch)+"\n" {
		tip, _ = r.Lookup(BranchRef(branch))
	}
	return tip
}

// Refresh makes Head look again.
func (r *Repo) Refresh() { r.current = false }

func parseHead(lines []string) Head {
	if len(lines) != 2 {
		return Head{}
	}
	head := Head{Commit: OID(lines[0])}
	if branch, attached := strings.CutPrefix(lines[1], branchPrefix); attached {
		head.Branch = branch
	}
	return head
}

// LocalPath names a file of git pf's that all worktrees share and git never publishes.
func (r *Repo) LocalPath(elem ...string) string {
	return filepath.Join(append([]string{r.CommonDir, "pf"}, elem...)...)
}

// WorktreePath is LocalPath for a file that belongs to this worktree alone.
func (r *Repo) WorktreePath(elem ...string) string {
	return filepath.Join(append([]string{r.GitDir, "pf"}, elem...)...)
}
