package testrun

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

func wantUnchecked(t *testing.T, err error, code string) {
	t.Helper()
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok || refused.Kind != refusal.Unchecked || refused.Code != code || refused.Fix == "" {
		t.Fatalf("want %s with a fix, got %#v", code, err)
	}
}

func TestCouldNotCheck(t *testing.T) {
	testkit.Needs(t, "go", "make", "npm", "python3")
	files := tree{
		"Makefile":     "test:\n\tno-such-runner\nkilled:\n\tkill -9 $$$$\n",
		"package.json": `{"scripts": {"unit": "no-such-runner"}}`,
		"plain.sh":     "true", "old.xml": "<testsuite/>",
	}
	for suite, code := range map[Suite]string{
		{Command: " "}:                                           codeNotFound,
		{Command: "no-such-runner"}:                              codeNotFound,
		{Command: "no-such-runner || true"}:                      codeNotFound,
		{Command: "./plain.sh"}:                                  codeNotFound,
		{Command: "make test"}:                                   codeNotFound,
		{Command: "go test ./..."}:                               codeNotFound,
		{Command: "make absent"}:                                 codeNotFound,
		{Command: "npm test"}:                                    codeNotFound,
		{Command: "npm run unit"}:                                codeNotFound,
		{Command: "python3 -S -m pytest"}:                        codeNotFound,
		{Command: "true", Dir: "absent"}:                         codeNotFound,
		{Command: "kill -9 $$"}:                                  codeKilled,
		{Command: "sh -c 'kill -9 $$'; exit $?"}:                 codeKilled,
		{Command: "make killed"}:                                 codeKilled,
		{Command: "true", Report: "absent.xml"}:                  codeReport,
		{Command: "true", Report: "old.xml"}:                     codeReport,
		{Command: "echo '<testsuite>' > r.xml", Report: "r.xml"}: codeReport,
		{Command: ": > r.xml", Report: "r.xml"}:                  codeReport,
	} {
		t.Run(suite.Command, func(t *testing.T) {
			result, err := Run(t.Context(), suite, lay(t, files))
			wantUnchecked(t, err, code)
			if result.Passed() {
				t.Error("the result reads as a pass")
			}
		})
	}
}

func TestStoppingEndsEveryChild(t *testing.T) {
	testkit.Needs(t, "mkfifo")
	o := lay(t, nil)
	mustRun(t, "mkfifo held", o)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		// Opening waits for the child, and reading ends only when it is gone.
		if held, err := os.Open(filepath.Join(o.Root, "held")); err == nil {
			defer held.Close()
			cancel()
			_, _ = io.ReadAll(held)
			_ = os.WriteFile(filepath.Join(o.Root, "gone"), nil, 0o666)
		}
	}()
	_, err := Run(ctx, Suite{Command: "(trap '' TERM; sleep 600 > held) & wait"}, o)
	wantUnchecked(t, err, codeKilled)
	o.Timeout = time.Minute
	mustRun(t, "until [ -e gone ]; do sleep 0.05; done", o)

	o.Timeout = 50 * time.Millisecond
	_, err = Run(t.Context(), Suite{Command: "sleep 600"}, o)
	wantUnchecked(t, err, codeTimeout)
}

func TestLeftoverChildAndStdinDoNotHang(t *testing.T) {
	if result := mustRun(t, "sleep 600 & cat", lay(t, nil)); !result.Passed() || result.Named {
		t.Errorf("got %+v", result)
	}
}

func TestProgressWhileSilent(t *testing.T) {
	o := lay(t, nil)
	o.Timeout = time.Minute
	o.Progress = func(p Progress) {
		if p.Passed == 1 && p.Attempt == 1 {
			_ = os.WriteFile(filepath.Join(o.Root, "seen"), nil, 0o666)
		}
	}
	wantTests(t, mustRun(t, "echo 1..1; echo ok 1 a; until [ -e seen ]; do sleep 0.05; done", o), "passed a")
}

func TestHugeOutputIsBounded(t *testing.T) {
	result := mustRun(t, "head -c 50000000 /dev/zero; echo; echo the end", lay(t, nil))
	if len(result.Output) > maxTail || !strings.HasSuffix(result.Output, "the end") {
		t.Errorf("kept %d bytes", len(result.Output))
	}
}

func TestParallelRunsAndOldLogs(t *testing.T) {
	o := lay(t, nil)
	var group sync.WaitGroup
	for i := range keptLogs + 5 {
		group.Go(func() {
			name := strings.Repeat("x", i+1)
			result, err := Run(t.Context(), Suite{Command: "echo 1..1; echo ok 1 " + name}, o)
			if err != nil || len(result.Tests) != 1 || result.Tests[0].Name() != name {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	group.Wait()
	mustRun(t, "true", o)
	if entries, _ := os.ReadDir(o.ScratchDir); len(entries) != keptLogs {
		t.Errorf("%d files are left", len(entries))
	}
}

func TestQuarantine(t *testing.T) {
	const tap = `printf '    not ok 1 - [1]\n    not ok 2 - b\nnot ok 1 - a\n1..1\n'; `
	for _, c := range []struct {
		exit    string
		entries []string
		passes  bool
	}{
		{"exit 0", nil, false},
		{"exit 1", []string{"a"}, true},
		{"exit 1", []string{"a/[1]"}, false},
		{"exit 1", []string{"a/[1]", "*/b"}, true},
		{"exit 7", []string{"a"}, false},
		{"echo Bail out!; exit 1", []string{"a"}, false},
	} {
		o := lay(t, nil)
		o.Quarantine = c.entries
		result := mustRun(t, tap+c.exit, o)
		var cached Result
		encoded, _ := json.Marshal(result)
		result.Output = ""
		if err := json.Unmarshal(encoded, &cached); err != nil || !reflect.DeepEqual(cached, result) || cached.Passed() != c.passes {
			t.Errorf("%+v: got %+v, cached as %s", c, result, encoded)
		}
	}
}

func TestRetryThatSkipsClearsNothing(t *testing.T) {
	o := lay(t, nil)
	o.Retries = 2
	wantTests(t, mustRun(t, "echo 1..1; if mkdir once; then echo not ok 1 a; else echo 'ok 1 a # skip'; fi", o), "failed a")
}
