package check

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

const passLifetime = 14 * 24 * time.Hour

// passFile holds a suite's pass. Its name binds it to the suite's settings and content.
type passFile string

func (r Runner) passFile(suite policy.Suite) (passFile, error) {
	key := sha256.New()
	fmt.Fprintf(key, "%q %q %q %q %d\n", suite.Dir, suite.Command, suite.Report, r.Config.Quarantine, r.Config.Retries)
	var covered []gitstate.File
	if len(suite.Paths) > 0 {
		files, err := r.Repo.Files(r.Tree)
		if err != nil {
			return "", err
		}
		covered = slices.DeleteFunc(files, func(file gitstate.File) bool { return !verify.InScope(suite.Paths, file.Path) })
	}
	// Paths that match nothing must not make one pass stand for ever.
	if len(covered) == 0 {
		fmt.Fprintln(key, r.Tree)
	}
	for _, file := range covered {
		fmt.Fprintf(key, "%s %s %q\n", file.Mode, file.ID, file.Path)
	}
	return passFile(r.Repo.LocalPath("passes", hex.EncodeToString(key.Sum(nil))+".json")), nil
}

func (p passFile) read() (testrun.Result, bool) {
	var result testrun.Result
	data, err := os.ReadFile(string(p))
	if err != nil || json.Unmarshal(data, &result) != nil {
		return testrun.Result{}, false
	}
	return result, true
}

// write keeps a pass, and forgets it on a failure.
func (p passFile) write(result testrun.Result) error {
	if !result.Passed() {
		return os.RemoveAll(string(p))
	}
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	dir := filepath.Dir(string(p))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > passLifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return gitstate.WriteLocal(string(p), data)
}

// knownToPass reports whether every suite has a pass on these files.
func (r Runner) knownToPass() bool {
	suites := r.Config.AllSuites()
	return len(suites) > 0 && !slices.ContainsFunc(suites, func(suite policy.Suite) bool {
		pass, err := r.passFile(suite)
		_, known := pass.read()
		return err != nil || !known
	})
}
