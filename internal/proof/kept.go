package proof

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/verify"
)

const (
	passLifetime = 14 * 24 * time.Hour
	// A failure may be the machine's, as when a database is down, and must not excuse the same test for long.
	failureLifetime = 15 * time.Minute
)

// kept names the files that hold a job's result for one suite. Their names bind them to all that the run depends on.
type kept struct {
	// whole is for a run of every test, which also answers for some of them. narrow is for just the job's.
	whole, narrow string
	// notBefore rules out what earlier commands kept.
	notBefore time.Time
}

func (b *Bench) keptFor(j job, suite policy.Suite) (kept, error) {
	dir, err := checkout.KeptDir(b.Repo)
	if err != nil {
		return kept{}, err
	}
	stamp, err := b.stamp()
	if err != nil {
		return kept{}, err
	}
	key := sha256.New()
	fmt.Fprintf(key, "%q %q %q %q %d %q %s\n", suite.Dir, suite.Command, suite.Report, b.Config.Test.Quarantine, b.Config.Test.Retries, b.provision.Build, stamp)
	if j.appeal {
		fmt.Fprintln(key, "appeal")
	}
	if j.probes != nil {
		j.files.Written = j.probes.Files
		fmt.Fprintln(key, "armed", j.armed)
	}
	if err := describe(key, b.Repo, j.files, suite.Paths); err != nil {
		return kept{}, err
	}
	name := func() string { return filepath.Join(dir, hex.EncodeToString(key.Sum(nil))+".json") }
	k := kept{whole: name()}
	if b.Fresh {
		k.notBefore = b.started
	}
	if len(j.only) > 0 {
		fmt.Fprintf(key, "%q", j.only)
		k.narrow = name()
	}
	return k, nil
}

// keptAbout names the file for what all suites' runs of a job show about some files.
func (b *Bench) keptAbout(j job, files []string) (about kept, err error) {
	key := sha256.New()
	fmt.Fprintf(key, "%q\n", files)
	for _, suite := range b.Config.Test.AllSuites() {
		if about, err = b.keptFor(j, suite); err != nil {
			return about, err
		}
		fmt.Fprintln(key, about.whole)
	}
	about.whole = filepath.Join(filepath.Dir(about.whole), hex.EncodeToString(key.Sum(nil))+".json")
	return about, nil
}

// stamp stands for the dependencies, the copied files and the environment.
func (b *Bench) stamp() (stamp string, err error) {
	extras := strings.Join(b.provision.Extras, "\x00")
	if b.stamps == nil {
		b.stamps = map[string]string{}
	}
	if b.stamps[extras] == "" {
		b.stamps[extras], err = b.folder().Stamp(b.provision.Extras)
	}
	return b.stamps[extras], err
}

// describe writes what tells these files from others, as far as a suite's paths reach.
func describe(key io.Writer, repo *gitstate.Repo, files checkout.Files, paths []string) error {
	var covered []gitstate.File
	if len(paths) > 0 {
		all, err := repo.Files(files.Tree)
		if err != nil {
			return err
		}
		covered = slices.DeleteFunc(all, func(file gitstate.File) bool { return !verify.InScope(paths, file.Path) })
	}
	// Paths that match nothing must not make one pass stand for ever.
	if len(covered) == 0 {
		fmt.Fprintln(key, files.Tree)
		paths = nil
	}
	reaches := func(path string) bool { return len(paths) == 0 || verify.InScope(paths, path) }
	for _, file := range slices.Concat(covered, files.Overlay) {
		if reaches(file.Path) {
			fmt.Fprintf(key, "%s %s %q\n", file.Mode, file.ID, file.Path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files.Written)) {
		if reaches(path) {
			fmt.Fprintf(key, "%q %x\n", path, sha256.Sum256(files.Written[path]))
		}
	}
	return nil
}

func (k kept) read(j job) (SuiteResult, bool) {
	for _, path := range []string{k.whole, k.narrow} {
		info, err := os.Stat(path)
		data, _ := os.ReadFile(path)
		var result SuiteResult
		if err != nil || json.Unmarshal(data, &result) != nil || j.lint && result.LintSkipped {
			continue
		}
		lifetime := failureLifetime
		if result.Passed() {
			lifetime = passLifetime
		}
		if k.lasts(info, lifetime) {
			result.Reused = true
			return result, true
		}
	}
	return SuiteResult{}, false
}

func (k kept) lasts(info os.FileInfo, lifetime time.Duration) bool {
	return time.Since(info.ModTime()) < lifetime && !info.ModTime().Before(k.notBefore)
}

func (k kept) readLoaded() (loaded map[string]bool, found bool) {
	info, err := os.Stat(k.whole)
	data, _ := os.ReadFile(k.whole)
	found = err == nil && k.lasts(info, passLifetime) && json.Unmarshal(data, &loaded) == nil
	return loaded, found
}

// writeLoaded only saves time, so it may fail.
func (k kept) writeLoaded(loaded map[string]bool) {
	if data, err := json.Marshal(loaded); err == nil {
		_ = gitstate.WriteLocal(k.whole, data)
	}
}

// write keeps a result. That only saves time, so it may fail.
func (k kept) write(result SuiteResult) {
	path := k.whole
	if k.narrow != "" && (result.Narrowed || result.Hung) {
		path = k.narrow
	}
	// A run with no tests may be a sandbox's doing.
	if data, err := json.Marshal(result); err != nil || result.ranNothing() || gitstate.WriteLocal(path, data) != nil {
		_ = os.Remove(path)
	}
}

// Forget drops every kept result of a repository.
func Forget(repo *gitstate.Repo) error {
	dir, err := checkout.KeptDir(repo)
	results, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for _, path := range results {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
