package checkout

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/text"
)

// survey lists the user's files at and below the given paths. A path that is itself a link
// stands for what it leads to, or a run would write through the copy.
func survey(ctx context.Context, root string, paths []string) (map[string]source, error) {
	found := map[string]source{}
	var mutex sync.Mutex
	for _, top := range paths {
		top = path.Clean(top)
		info, err := os.Stat(filepath.Join(root, top))
		if err != nil || !filepath.IsLocal(top) {
			continue
		}
		visit := func(below string, info fs.FileInfo) (bool, error) {
			name := path.Join(top, below)
			from := source{Copy: lookOf(info)}
			switch {
			case info.IsDir():
				// Another work tree's .git leads to the user's repository.
				if git, err := os.Lstat(filepath.Join(root, name, ".git")); isToolState(name) || err == nil && !git.IsDir() {
					return false, nil
				}
				from.Copy = look{Mode: fs.ModeDir}
			case info.Mode().Type()&^fs.ModeSymlink != 0:
				return false, nil
			case isBytecode(name) && strings.Contains(info.Name(), "-pytest-"):
				return false, nil // It has the path of its source in it.
			}
			mutex.Lock()
			defer mutex.Unlock()
			found[name] = from
			return true, nil
		}
		if enter, _ := visit("", info); enter && info.IsDir() {
			if err := walk(ctx, filepath.Join(root, top), visit); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// isToolState knows the folders that test runners and bundlers write among the packages.
func isToolState(name string) bool {
	return path.Base(path.Dir(name)) == "node_modules" && isNamed(name, ".cache .vite .vite-temp .vitest* .tmp")
}

func isBytecode(name string) bool { return path.Base(path.Dir(name)) == bytecodeDir }

// copyIn copies one file or link of the user's.
func (c *Checkout) copyIn(name string, original look) error {
	from, to := filepath.Join(c.repo.Root, name), filepath.Join(c.Root, name)
	if original.Mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return nil //nolint:nilerr // the user has just removed it
		}
		return os.Symlink(c.retarget(from, target), to)
	}
	in, err := os.Open(from)
	if isAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer in.Close()
	var content io.Reader = in
	if mayNameProject(name) && original.Size <= largestSetting {
		data, err := io.ReadAll(in)
		if err != nil {
			return err
		}
		whole := string(data)
		if !text.IsBinary(whole) {
			whole = c.move.all(whole)
		}
		content = strings.NewReader(whole)
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, original.Mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	if err = errors.Join(err, out.Close()); err == nil && path.Ext(name) == ".py" && !mayNameProject(name) {
		// Its bytecode holds only for this time. Other copies are new, as make and cargo need.
		err = os.Chtimes(to, time.Time{}, time.Unix(0, original.Modified))
	}
	return err
}

// mayNameProject knows the files in which installers and people write the project's absolute path.
func mayNameProject(name string) bool {
	// A package's own scripts come from its authors, to whom a short path such as /app means something else.
	isLauncher := isNamed(path.Dir(name), "bin Scripts") && !strings.Contains(name, "node_modules/") && !strings.Contains(name, "site-packages/")
	return isLauncher || isNamed(path.Dir(name), ".bin .bundle .dart_tool") || isNamed(name,
		"*.pth *.egg-link __editable__*.py _*editable*.py direct_url.json pyvenv.cfg .modules.yaml .pnpm-workspace-state*.json .env .env.* *.env")
}

// retarget says where the copy of a link leads: into the checkout if the original stays in the project.
func (c *Checkout) retarget(link, target string) string {
	if !filepath.IsAbs(target) {
		if isBelow(c.repo.Root, filepath.Join(filepath.Dir(link), target)) {
			return target
		}
		target = filepath.Join(resolved(filepath.Dir(link)), target)
	}
	for _, spelling := range []string{target, resolved(target)} {
		if name, inside := gitstate.Within(c.repo.Root, spelling); inside {
			return filepath.Join(c.Root, name)
		}
	}
	return target
}

// mover rewrites paths into the user's folder.
type mover struct {
	// from holds the folder's spellings.
	from []string
	to   string
}

func newMover(root, to string) mover {
	m := mover{to: to}
	if root == "" || root == filepath.Dir(root) {
		return m
	}
	m.from = []string{root}
	// The shell may know the folder by way of a link.
	for dir := os.Getenv("PWD"); filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir != root && resolved(dir) == root {
			m.from = append(m.from, dir)
		}
	}
	return m
}

// all rewrites whole paths only: /app is not in /srv/app, or in /apple.
func (m mover) all(content string) string {
	var out strings.Builder
	for done := 0; ; {
		start, end := len(content), len(content)
		for _, from := range m.from {
			if at := indexOfPath(content, from, done); at >= 0 && at < start {
				start, end = at, at+len(from)
			}
		}
		out.WriteString(content[done:start])
		if start == len(content) {
			return out.String()
		}
		out.WriteString(m.to)
		done = end
	}
}

func indexOfPath(content, folder string, from int) int {
	const separators = " \t\r\n\"'`=:;,()[]{}<>|&"
	for {
		at := strings.Index(content[from:], folder)
		if at < 0 {
			return -1
		}
		at += from
		before, after := cmp.Or(content[:at], " "), cmp.Or(content[at+len(folder):], " ")
		begins := strings.ContainsAny(before[len(before)-1:], separators+"!") || strings.HasSuffix(before, "://") || strings.HasSuffix(before, ":///") ||
			strings.HasSuffix(before, "-I") || strings.HasSuffix(before, "-L")
		if begins && strings.ContainsAny(after[:1], separators+`/\`) {
			return at
		}
		from = at + 1
	}
}
