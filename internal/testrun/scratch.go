package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"gitpf/internal/refusal"
)

const (
	keptLogs = 20
	// abandonedAfter is the age at which a run's folder must be a killed run's.
	abandonedAfter = 24 * time.Hour
	runPrefix      = "run-"
)

// scratch is one attempt's private folder, and the log that outlives it.
type scratch struct {
	dir string
	log *os.File
}

func newScratch(parent string) (*scratch, error) {
	if parent == "" {
		parent = filepath.Join(os.TempDir(), "git-pf-tests")
	}
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	prune(parent)
	dir, err := os.MkdirTemp(parent, runPrefix+time.Now().UTC().Format("20060102-150405.000000-"))
	if err != nil {
		return nil, err
	}
	log, err := os.Create(dir + ".log")
	return &scratch{dir: dir, log: log}, err
}

func (s *scratch) path(name string) string { return filepath.Join(s.dir, name) }

func (s *scratch) write(contents map[string]string) error {
	// A child forked while a script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for name, content := range contents {
		if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(s.path(name), []byte(content), 0o700); err != nil {
			return err
		}
	}
	return nil
}

func (s *scratch) close() {
	s.log.Close()
	os.RemoveAll(s.dir)
}

// prune keeps the newest logs, and those of runs that are still going.
func prune(parent string) {
	entries, _ := os.ReadDir(parent)
	finished := 0
	for _, entry := range slices.Backward(entries) {
		if !strings.HasPrefix(entry.Name(), runPrefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		if dir, isLog := strings.CutSuffix(path, ".log"); isLog {
			if _, err := os.Stat(dir); err == nil {
				continue
			}
			if finished++; finished >= keptLogs {
				os.Remove(path)
			}
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			os.RemoveAll(path)
		}
	}
}

// keepLastWrite is collectWrites without a named pipe. A runner may have written nothing.
func keepLastWrite(path, target string) (stop func()) {
	return func() { _ = os.Rename(path, target) }
}

func scratchError(err error) error {
	return refusal.CannotCheck(codeNotRun, "cannot write the test log: %v", err).
		WithFix("make the git directory writable, with free space, and run the command again")
}
