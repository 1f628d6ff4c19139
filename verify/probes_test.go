package verify_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gitpf/internal/testkit"
	"gitpf/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shell(t *testing.T, files map[string][]byte, dir, command string) (string, error) {
	t.Helper()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := exec.CommandContext(t.Context(), "sh", "-c", command)
	run.Dir = dir
	output, err := run.CombinedOutput()
	return strings.ReplaceAll(string(output), " \n", "\n"), err
}

func TestProbesAndKnockOutsWithRealToolchains(t *testing.T) { trySamples(t, "testdata/probes-*.txtar") }

// A sample starts with the commands that build and run it. Each line that takes a probe ends in "ran" or "unrun".
// Its file "knocked" has, for each function with a switch, a line that it prints when armed; or none if it gives no wrong answer.
func trySamples(t *testing.T, glob string) {
	for _, name := range must(filepath.Glob(glob)) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive := must(txtar.ParseFile(name))
			build, command, _ := strings.Cut(string(archive.Comment), "\n")
			testkit.Needs(t, strings.Fields(build)[0])
			if !strings.HasPrefix(command, "./") {
				testkit.Needs(t, strings.Fields(command)[0])
			}
			sample, marks := trees{{}, {}}, map[string]string{}
			for _, file := range archive.Files[1:] {
				sample[verify.After][file.Name] = bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))
				for i, line := range strings.Split(string(file.Data), "\n") {
					if mark := line[strings.LastIndex(line, " ")+1:]; mark == "ran" || mark == "unrun" {
						marks[fmt.Sprint(file.Name, ":", i+1)] = mark
					}
				}
			}
			root, dir := t.TempDir(), filepath.Join(t.TempDir(), `a "b' \é$N`)
			run := func(files map[string][]byte, command string, armed int) (string, verify.Trace) {
				t.Helper()
				if err := verify.Arm(dir, armed); err != nil {
					t.Fatal(err)
				}
				output, err := shell(t, files, root, command)
				if err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				return output, must(verify.ReadTrace(dir))
			}
			plain, _ := run(sample[verify.After], build+" && "+command, -1)
			made := must(verify.Instrument(sample.change(), dir, true))
			probed, trace := run(made.Files, build+" && "+command, -1)
			if probed != plain || trace.KnockedOut || len(made.Gaps) > 0 {
				t.Errorf("unarmed, with gaps %v, it prints\n%s\nand not\n%s", made.Gaps, probed, plain)
			}
			for i, probe := range made.Probes {
				place := fmt.Sprint(probe.Path, ":", probe.Line)
				if ran := slices.Contains(trace.Ran, i); marks[place] == "" || ran != (marks[place] == "ran") {
					t.Errorf("%s is marked %q, and its probe tells ran=%v", place, marks[place], ran)
				}
				delete(marks, place)
			}
			if len(marks) > 0 {
				t.Errorf("no probes on %v", slices.Sorted(maps.Keys(marks)))
			}

			switches := map[string]int{}
			for i, function := range made.Functions {
				if function.KnockOut && !strings.HasSuffix(function.Name, "main") {
					switches[function.Name] = i
				}
			}
			for line := range strings.Lines(string(archive.Files[0].Data)) {
				function, want, _ := strings.Cut(strings.TrimSpace(line), ":")
				index, found := switches[function]
				if delete(switches, function); !found {
					t.Errorf("%s has no switch", function)
					continue
				}
				output, trace := run(nil, command, index)
				if want = strings.TrimSpace(want); trace.KnockedOut != (want != "") || want == "" && output != plain || !slices.Contains(strings.Split(output, "\n"), want) {
					t.Errorf("%s: want %q; knocked out: %v\n%s", function, want, trace.KnockedOut, output)
				}
			}
			if len(switches) > 0 {
				t.Errorf("these should have no switch: %v", switches)
			}

			if err := os.RemoveAll(dir); err != nil {
				t.Fatal(err)
			}
			if output, err := shell(t, nil, root, command); err != nil || output != plain {
				t.Errorf("with nowhere to log: %v\n%s", err, output)
			}
		})
	}
}

// changeOf reads an archive whose names start with "-" for before, "+" for after, or "=" for both.
func changeOf(archive string) verify.Change {
	both := trees{{}, {}}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		for side, other := range map[verify.Side]byte{verify.Before: '+', verify.After: '-'} {
			if file.Name[0] != other {
				both[side][file.Name[1:]] = file.Data
			}
		}
	}
	return both.change()
}

func TestOnlyChangedLinesGetProbes(t *testing.T) {
	made := must(verify.Instrument(changeOf(`
-- -a.js --
function kept(n) {
  log(n, 'a'); // why
  return sum(n,
    0,
    1);
}
function moved(n) {
  return n ? moved(n - 1) : 0;
}
-- +a.js --
function kept(n) {
  if (n) {
    log(
      n, "a"); // because
  }
  return sum(n,
    0,
    2);
}
-- +b.js --
function renamed(n) {
  return n ? renamed(n - 1) : 0;
}
function fresh() {
  each(() => {
    work();
  });
}
-- +vendor/c.js --
work();
-- +d.py --
# Code generated by a tool. DO NOT EDIT.
work()
-- +e.sh --
work
-- +f.json --
{}
`), "/", false))
	got := fmt.Sprint(made.Probes, made.Functions, slices.Sorted(maps.Keys(made.Files)), len(made.Gaps))
	const want = "[{a.js 2 0} {a.js 8 0} {b.js 2 1} {b.js 5 2} {b.js 6 2}] " +
		"[{a.js kept 1 9 false false} {b.js renamed 1 3 false false} {b.js fresh 4 8 true false}] [a.js b.js] 3"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestProbesKeepAFilesBytes(t *testing.T) {
	for _, start := range []string{"\ufeff# é\r\n", "# coding: latin-1 \xe9\r\n"} {
		source := start + "import os\r\nos.getcwd()\r\n"
		got := string(must(verify.Instrument(trees{{}, {"a.py": []byte(source)}}.change(), "/", true)).Files["a.py"])
		if !strings.HasPrefix(got, start) || !strings.HasSuffix(got, ".hit(0); os.getcwd()\r\n") || strings.Count(got, "\r\n") != 3 {
			t.Errorf("%q became %q", source, got)
		}
	}
}
