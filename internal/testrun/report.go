package testrun

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

const maxReport = 128 << 20

type reportReader func(*findings, place, io.Reader) error

// stamp tells whether a file was written again, without trusting any clock.
type stamp struct{ modified, size int64 }

func stampReports(dir, pattern string) map[string]stamp {
	stamps := map[string]stamp{}
	if pattern == "" {
		return stamps
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	if !filepath.IsAbs(base) {
		base = filepath.Join(dir, base)
	}
	for _, name := range glob(base, rest) {
		if info, err := os.Stat(filepath.Join(base, name)); err == nil {
			stamps[filepath.Join(base, name)] = stamp{info.ModTime().UnixNano(), info.Size()}
		}
	}
	return stamps
}

func writtenSince(before, after map[string]stamp) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(path string) bool { return before[path] == after[path] })
}

// readReports reads the reports that this run wrote. Older ones may be of tests that are gone.
func readReports(found *findings, where place, pattern string, before map[string]stamp) *refusal.Error {
	const fix = "make test.command write JUnit XML, TRX or TAP there, or correct test.report in .pf/config.yaml"
	after := stampReports(where.dir, pattern)
	if len(after) == 0 {
		return refusal.CannotCheck(codeReport, "no test report matches %q", pattern).WithFix(fix)
	}
	written := writtenSince(before, after)
	if len(written) == 0 {
		return refusal.CannotCheck(codeReport, "the test report %q is stale: this run did not write it", pattern).WithFix(fix)
	}
	for _, path := range written {
		if err := readFile(found, where, path, readAnyFormat); err != nil {
			return refusal.CannotCheck(codeReport, "cannot read the test report %q: %v", where.group(path), err).WithFix(fix)
		}
	}
	return nil
}

func readFile(found *findings, where place, path string, read reportReader) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxReport {
		return fmt.Errorf("it is larger than %d MB", maxReport>>20)
	}
	return read(found, where, text.NewReader(file))
}

// xmlReport finds the start of an XML report, which may follow a banner where the output was redirected.
const xmlReport = lazy.Regexp(`\A\s*<|(?m)^<(?:\?xml |testsuite)`)

func readAnyFormat(found *findings, where place, source io.Reader) error {
	buffered := bufio.NewReader(source)
	peeked, _ := buffered.Peek(buffered.Size())
	start := string(peeked)
	if at := xmlReport.FindStringIndex(start); at != nil && !tapStart.MatchString(start[:at[0]]) {
		_, _ = buffered.Discard(at[0]) // They are in the buffer.
		if strings.Contains(start, "<TestRun ") && !strings.Contains(start, "<testsuite") {
			return readTRX(found, where, buffered)
		}
		return readJUnit(found, where, buffered)
	}
	stream := tapReader{reading: reading{place: where}}
	lines := lineWriter{handle: stream.line}
	for {
		// Line by line, since a report may be large.
		line, err := buffered.ReadBytes('\n')
		_, _ = io.WriteString(&lines, text.Decode(line)) // It never fails.
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	lines.flush()
	stream.declared = stream.declared || stream.total > 0
	stream.finish()
	if !stream.named {
		return errors.New("it is not JUnit XML, TRX or TAP")
	}
	found.merge(&stream.findings)
	return nil
}
