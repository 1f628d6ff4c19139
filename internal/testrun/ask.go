package testrun

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/secret"
)

//go:embed helpers
var helpers embed.FS

// request is the command about to be run, for the runners to adjust.
type request struct {
	*scratch
	project   project
	names     bool // false with a configured report: the user has seen to them
	root      string
	only      []string // absolute paths
	trace     string
	goSkip    string // a pattern for the Go tests that ended their process
	narrowed  bool   // by a runner that cannot say so while it runs
	otherwise bool   // this runner objected to the way it was asked

	command   string
	env       []string
	additions map[string]string // to variables, after the user's own value
	files     map[string]string // to write in the scratch folder
	reports   []report
}

// report is a file in the scratch folder that a runner was asked to write.
type report struct {
	name string
	read reportReader
	pipe string // if set, the name that the runner writes, perhaps more than once
}

// ask returns the request that makes runners name their tests.
func (a *attempt) ask(files *scratch) (*request, error) {
	q := &request{
		scratch: files, project: project(a.place.dir), names: a.suite.Report == "" && !a.rejected,
		root: a.place.root, trace: a.options.Trace, goSkip: a.goSkip,
		command: a.suite.Command, env: secret.WithoutHostTokens(a.options.Env),
		additions: map[string]string{}, files: map[string]string{"restore.sh": ""},
	}
	for _, name := range a.options.Only {
		q.only = append(q.only, filepath.Join(q.root, name))
	}
	for _, r := range runners {
		if r.prepare != nil {
			r.prepare(q)
		}
		if r.narrow != nil && len(q.only) > 0 {
			r.narrow(q)
		}
	}
	if err := q.steer(a.options); err != nil {
		return nil, err
	}
	for _, r := range runners {
		if q.otherwise = r == a.objector; q.names && r.ask != nil {
			r.ask(q)
		}
	}
	// The helpers take the additions out again, so that tests see the user's environment.
	for _, name := range slices.Sorted(maps.Keys(q.additions)) {
		value, isSet := q.lookup(name)
		extended := strings.TrimLeft(value+" "+q.additions[name], " ")
		q.env = append(q.env, name+"="+extended)
		q.files["added-"+name] = q.additions[name]
		undo := "unset " + name
		if isSet {
			undo = name + "=" + refusal.ShellWord(value)
		}
		q.files["restore.sh"] += `if [ "$` + name + `" = ` + refusal.ShellWord(extended) + " ]; then " + undo + "; fi\n"
	}
	additions, err := json.Marshal(q.additions)
	q.files["additions.json"] = string(additions)
	return q, cmp.Or(err, q.write(q.files))
}

// add puts words after a variable's value, for the command but not for its tests.
func (q *request) add(name, words string) {
	q.additions[name] = strings.TrimLeft(q.additions[name]+" "+words, " ")
}

// expect has a report read after the run.
func (q *request) expect(name string, read reportReader) {
	q.reports = append(q.reports, report{name: name, read: read})
}

// expectRuns reads the reports of a runner that the command may start many times. Each start adds
// a line to the file "NAME.runs": the name of its report, a space, and the folder in which it ran.
func (q *request) expectRuns(name string, read func(found *findings, where place, report string) error) {
	q.expect(name+".runs", func(found *findings, where place, source io.Reader) error {
		lines := bufio.NewScanner(source)
		for lines.Scan() {
			report, dir, _ := strings.Cut(lines.Text(), " ")
			if err := read(found, place{root: where.root, dir: dir}, q.path(report)); err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

// install puts a helper in the scratch folder, and returns its path.
func (q *request) install(name string) string {
	q.files[name] = helper(name)
	return q.path(name)
}

func helper(name string) string {
	content, _ := helpers.ReadFile("helpers/" + name)
	return string(content)
}

func (q *request) lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(q.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}
