// Package packaging turns a release's archives into its other ways in: an install script, npm packages, and a
// repository that is a GitHub Action, a Homebrew tap and a source of hooks for pre-commit and lefthook.
// goreleaser makes none of these: its npm packages are paid for, and its formulas deprecated.
package packaging

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

//go:embed all:files
var files embed.FS

const description = "Keeps coding agents honest by running the tests with and without their change"

// Release is what goreleaser left in a folder.
type Release struct {
	Dir     string `json:"-"`
	Version string
	// URL is the folder in which the release's files will be served, or empty.
	URL      string    `json:"-"`
	Archives []Archive `json:"-"`
}

// Archive holds the program for one platform, in Go's words.
type Archive struct{ Name, OS, Arch, Sum string }

// CheckAddress refuses what could not stand as it is in shell and Ruby. A release may have no address.
func CheckAddress(address string) error {
	if !regexp.MustCompile(`^(https?://[\w.~:/%+-]+)?$`).MatchString(address) {
		return fmt.Errorf("%q is not the plain http or https address of a folder", address)
	}
	return nil
}

// Open reads the release in dir.
func Open(dir string) (r Release, err error) {
	metadata, err := os.ReadFile(filepath.Join(dir, "metadata.json"))
	if err != nil {
		return r, fmt.Errorf("%w; first run: go run ./internal/packaging/release -snapshot", err)
	}
	if err := json.Unmarshal(metadata, &r); err != nil {
		return r, err
	}
	if r.Dir, err = filepath.Abs(dir); err != nil {
		return r, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return r, err
	}
	archive := regexp.MustCompile(`^git-pf_` + regexp.QuoteMeta(r.Version) + `_(\w+)_(\w+)\.(tar\.gz|zip)$`)
	for _, entry := range entries {
		if found := archive.FindStringSubmatch(entry.Name()); found != nil {
			sum, err := r.sum(entry.Name())
			if err != nil {
				return r, err
			}
			r.Archives = append(r.Archives, Archive{entry.Name(), found[1], found[2], sum})
		}
	}
	if len(r.Archives) == 0 {
		return r, fmt.Errorf("%s has no archive of version %s", dir, r.Version)
	}
	return r, nil
}

// Pack writes the packages beside the archives, and the checksums of them all.
func (r Release) Pack(address string) error {
	if err := CheckAddress(address); err != nil {
		return err
	}
	r.URL = strings.TrimRight(address, "/")
	if err := r.packNpm(); err != nil {
		return err
	}
	for _, name := range []string{"install.sh", "integrations/install.sh"} {
		if err := r.write(name, "files/install.sh"); err != nil {
			return err
		}
	}
	err := fs.WalkDir(files, "files/integrations", func(source string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return r.write(strings.TrimPrefix(source, "files/"), source)
	})
	if err != nil {
		return err
	}
	return r.writeChecksums()
}

func (r Release) write(name, source string) error {
	// Double braces belong to GitHub's expressions.
	text, err := template.New(filepath.Base(source)).Delims("<<%", "%>>").ParseFS(files, source)
	if err != nil {
		return err
	}
	var filled bytes.Buffer
	if err := text.Execute(&filled, r); err != nil {
		return err
	}
	path, mode := filepath.Join(r.Dir, name), fs.FileMode(0o644)
	if strings.HasSuffix(name, ".sh") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, filled.Bytes(), mode)
}

// Description says what the program is, in one line.
func (Release) Description() string { return description }

// Address is where an archive is fetched from: the release's URL, or else this machine's disk.
func (r Release) Address(a Archive) string {
	if r.URL != "" {
		return r.URL + "/" + a.Name
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(r.Dir, a.Name))}).String()
}

func (r Release) sum(name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(r.Dir, name))
	return fmt.Sprintf("%x", sha256.Sum256(content)), err
}

func (r Release) writeChecksums() error {
	names, err := fs.Glob(os.DirFS(r.Dir), "git-pf*")
	if err != nil {
		return err
	}
	var list bytes.Buffer
	for _, name := range append(names, "install.sh") {
		sum, err := r.sum(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&list, "%s  %s\n", sum, name)
	}
	return os.WriteFile(filepath.Join(r.Dir, "checksums.txt"), list.Bytes(), 0o644)
}
