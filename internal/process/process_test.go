package process_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitpf/internal/process"
	"gitpf/internal/testkit"
)

func TestRunPassesSurroundingsAndStatus(t *testing.T) {
	t.Parallel()
	var out, errs bytes.Buffer
	dir := t.TempDir()
	status, err := process.Command{
		Args: process.Shell(`read -r line; echo "$line $WORD" | tee here; echo oops >&2; exit 7`),
		Dir:  dir, Env: append(os.Environ(), "WORD=there"), Stdin: strings.NewReader("hello\n"), Stdout: &out, Stderr: &errs,
	}.Run(t.Context())
	testkit.NoError(t, err)
	testkit.Equal(t, "status", status, 7)
	testkit.Equal(t, "streams", []string{out.String(), errs.String()}, []string{"hello there\n", "oops\n"})
	written, _ := os.ReadFile(filepath.Join(dir, "here"))
	testkit.Equal(t, "the file in its folder", string(written), "hello there\n")
}

func TestATimeOutIsToldFromTheCallersDeadline(t *testing.T) {
	t.Parallel()
	command := process.Command{Args: process.Shell("exec sleep 60"), Env: os.Environ(), Timeout: 20 * time.Millisecond}
	_, err := command.Run(t.Context())
	testkit.Equal(t, "its own time-out", err, process.ErrTimeout)

	ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, errors.New("the caller's"))
	defer cancel()
	command.Timeout = time.Hour
	_, err = command.Run(ctx)
	testkit.Equal(t, "the caller's", err, context.DeadlineExceeded)
}

func TestTailKeepsTheEnd(t *testing.T) {
	t.Parallel()
	var tail process.Tail
	var all bytes.Buffer
	for i := range 50_000 {
		_, _ = fmt.Fprintln(&tail, i)
		fmt.Fprintln(&all, i)
	}
	if len(tail) < 64<<10 || len(tail) > 128<<10 || !bytes.HasSuffix(all.Bytes(), tail) {
		t.Errorf("kept %d bytes, which begin %.20q", len(tail), tail)
	}
}
