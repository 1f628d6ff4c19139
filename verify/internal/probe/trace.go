package probe

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gitpf/verify/internal/syntax"
)

// Trace is what the probes logged.
type Trace struct {
	// Ran holds indexes in Probes, in order.
	Ran []int
	// KnockedOut means that the armed function really gave a wrong answer.
	KnockedOut bool
}

func logIn(dir string) string    { return filepath.Join(dir, "probes.log") }
func switchIn(dir string) string { return filepath.Join(dir, "probes.switch") }

// Arm empties the log, and sets the switch.
func Arm(dir string, function int) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(logIn(dir), nil, 0o666), os.WriteFile(switchIn(dir), []byte(strconv.Itoa(function)), 0o666))
}

// ReadTrace reads the log.
func ReadTrace(dir string) (trace Trace, err error) {
	log, err := os.ReadFile(logIn(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return trace, err
	}
	for line := range strings.Lines(string(log)) {
		// A line without its end was cut short, and may look like another id.
		digits, whole := strings.CutSuffix(line, "\n")
		switch id, err := strconv.Atoi(strings.TrimSpace(digits)); {
		case err != nil || !whole:
		case id == syntax.WrongAnswer:
			trace.KnockedOut = true
		case id >= 0:
			trace.Ran = append(trace.Ran, id)
		}
	}
	slices.Sort(trace.Ran)
	trace.Ran = slices.Compact(trace.Ran)
	return trace, nil
}
