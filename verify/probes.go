package verify

import (
	"cmp"
	"fmt"
	"slices"

	"gitpf/verify/internal/probe"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

type (
	// Instrumented is a change's code with a probe on each changed line that can run.
	Instrumented = probe.Instrumented
	// Probe is such a line.
	Probe = probe.Probe
	// Function is a named function with such lines.
	Function = probe.Function
	// Unprobed is a changed file in a language without probes.
	Unprobed = probe.Unprobed
	// Trace is what the probes logged.
	Trace = probe.Trace
)

// Instrument takes every file of a change for code. The probes log to a file in dir, and the switches
// of the knock-outs are read from one. Probes and functions are in the order of their files and lines.
func Instrument(change Change, dir string, knockOuts bool) (Instrumented, error) {
	repo := review.NewRepository(change.Source)
	loader, placer := newLoader(repo), probe.NewPlacer(dir, knockOuts)
	var files []*review.File
	for _, changed := range change.Files {
		if !syntax.LanguageOf(cmp.Or(changed.NewPath, changed.OldPath)).Has(syntax.Grammar | syntax.Code) {
			continue
		}
		if file := loader.load(changed); file != nil {
			placer.Recall(file)
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b *review.File) int { return cmp.Compare(a.Path, b.Path) })
	for i, file := range files {
		// Trees are large.
		files[i] = nil
		if added, _ := file.Counts(); added == 0 {
			continue
		}
		data, err := change.Source.Read(After, file.Path)
		if err != nil {
			return Instrumented{}, err
		}
		file.New = syntax.Verbatim(file.Path, data)
		switch {
		case !file.New.TakesProbes():
			reason := "there are no probes for its language"
			if file.New.Language.Probing.Probe != nil {
				reason += " in a script, or on this platform"
			}
			repo.NotChecked(file.Path, reason)
			placer.List(file)
		case file.New.Root() == nil:
			repo.NotChecked(file.Path, file.New.Problem())
		case firstChangedError(file) > 0:
			repo.NotChecked(file.Path, fmt.Sprintf("the part from line %d does not parse", firstChangedError(file)))
		default:
			placer.Place(file, data)
		}
	}
	placer.Gaps = repo.Gaps()
	return placer.Instrumented, repo.Err()
}

// NeedsCoverage reports whether a path is code that takes no probes, so that only a coverage report can tell which of its lines ran.
func NeedsCoverage(path string) bool {
	file := syntax.NewFile(path, "")
	return file.Has(syntax.Grammar|syntax.Code) && !file.TakesProbes()
}

// Arm empties the log in dir, and sets the switch to an index in Functions, or to -1 for none.
func Arm(dir string, function int) error { return probe.Arm(dir, function) }

// ReadTrace tells what the probes have logged in dir since Arm.
func ReadTrace(dir string) (Trace, error) { return probe.ReadTrace(dir) }
