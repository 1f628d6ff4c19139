package host

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// Change is what Install or Uninstall did.
type Change struct {
	// Files were written or removed, and are named from the project's root.
	Files []string `json:"files"`
	// Notes say what is left for a person to do.
	Notes []string `json:"notes"`
}

// installer edits the text of the one file through which a host calls git pf.
// An empty text stands for no file.
type installer interface {
	file() string
	added(text []byte) ([]byte, error)
	removed(text []byte) ([]byte, error)
}

// SettingsPaths are globs, from a project's root, of the files that can turn the hooks off.
func SettingsPaths() []string {
	paths := []string{".claude/settings.local.json", ".codex/config.toml"}
	for _, h := range all() {
		paths = append(paths, h.hooks.file())
	}
	return paths
}

// Install makes the host call git pf in the project at root. A second time it changes nothing.
func (h Host) Install(root string) (Change, error) {
	change, err := rewrite(root, h.hooks.file(), h.hooks.added)
	if err == nil {
		change.Notes = append(change.Notes, h.note)
	}
	return change, err
}

// Uninstall takes out what Install put in.
func (h Host) Uninstall(root string) (Change, error) {
	return rewrite(root, h.hooks.file(), h.hooks.removed)
}

// InstalledIn names the hosts that call git pf in the project at root.
func InstalledIn(root string) []string {
	var names []string
	for _, h := range all() {
		data, err := readIn(root, h.hooks.file())
		if err != nil {
			continue
		}
		if without, err := h.hooks.removed(data); err == nil && !bytes.Equal(data, without) {
			names = append(names, h.name)
		}
	}
	return names
}

// HooksDigest tells one version of the host's hook file from the next, which may need trust again.
func (h Host) HooksDigest(root string) string {
	data, _ := readIn(root, h.hooks.file())
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text.Decode(data))))
}

// maxFile is the most bytes of a host's file that are read.
const maxFile = 10 << 20

func readIn(root, name string) ([]byte, error) {
	return text.ReadFile(filepath.Join(root, name), maxFile)
}

func rewrite(root, name string, edit func([]byte) ([]byte, error)) (Change, error) {
	change := Change{Files: []string{}, Notes: []string{}}
	before, err := readIn(root, name)
	if errors.Is(err, text.ErrTooLarge) {
		return change, refusal.New("TOO_LARGE", "%v", err).WithFix("shorten %s; nothing was changed", name)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return change, cannotWrite(name, err)
	}
	after, err := edit(before)
	if err != nil || bytes.Equal(before, after) {
		return change, err
	}
	if len(after) == 0 {
		err = removeFile(root, name)
	} else {
		err = replaceFile(filepath.Join(root, name), after)
	}
	if err != nil {
		return change, cannotWrite(name, err)
	}
	change.Files = append(change.Files, name)
	return change, nil
}

func cannotWrite(name string, err error) error {
	return refusal.New("CANNOT_WRITE", "cannot update %s: %v", name, err).
		WithFix("make %s a file that you can read and write", name)
}

// replaceFile writes in one step, through any link, and keeps the file's mode.
func replaceFile(path string, text []byte) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, text, 0o666)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	temporary := target + "." + rand.Text() + ".tmp"
	defer os.Remove(temporary)
	if err := errors.Join(os.WriteFile(temporary, text, 0o600), os.Chmod(temporary, info.Mode())); err != nil {
		return err
	}
	return os.Rename(temporary, target)
}

// removeFile also removes the folders that this leaves empty.
func removeFile(root, name string) error {
	path := filepath.Join(root, name)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		// The link is somebody's. An empty object is valid both as settings and as a script.
		if filepath.Ext(name) == ".md" {
			return replaceFile(path, nil)
		}
		return replaceFile(path, []byte("{}\n"))
	}
	err := os.Remove(path)
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && info.IsDir() {
			_ = os.Remove(filepath.Join(root, dir)) // refused unless it is empty
		}
	}
	return err
}

// plugin is a script that the host loads, and that is ours as a whole.
type plugin struct{ path, source string }

const pluginHeader = "// Written by git pf agent install."

func (p plugin) file() string { return p.path }

func isOurPlugin(data []byte) bool {
	return strings.HasPrefix(text.Decode(data), pluginHeader)
}

func (p plugin) added(data []byte) ([]byte, error) {
	if len(data) > 0 && !isOurPlugin(data) {
		return nil, refusal.New("FOREIGN_PLUGIN", "%s was not written by git pf", p.path).
			WithFix("rename %s, then install again", p.path)
	}
	if text.Decode(data) == p.source {
		return data, nil
	}
	return []byte(p.source), nil
}

func (p plugin) removed(data []byte) ([]byte, error) {
	if isOurPlugin(data) {
		return nil, nil
	}
	return data, nil
}
