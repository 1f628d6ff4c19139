package testrun

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/refusal"
)

// steering is set for the command's own programs and unset for its tests: a
// linter or a runner that a test starts is neither passed over nor narrowed.
// It names the run, since a test may start a run of its own.
const steering = "GIT_PF_STEERING"

// testMarks lists variables that runners set for their tests. They tell a test's child processes where nothing
// has unset steering. One that is set already tells nothing: a test has started this run.
func (q *request) testMarks() []string {
	return slices.DeleteFunc([]string{"NODE_TEST_CONTEXT", "PYTEST_CURRENT_TEST", "CARGO_PKG_NAME", "BATS_TEST_NAME"}, func(name string) bool {
		_, isSet := q.lookup(name)
		return isSet
	})
}

// steer puts the helpers in place that name tests, and carry out Only, SkipLint and Outside, inside other programs.
func (q *request) steer(o Options) error {
	if o.AllowDeprecated {
		q.add("PYTEST_ADDOPTS", "-W ignore::DeprecationWarning -W ignore::PendingDeprecationWarning -W ignore::FutureWarning")
	}
	adjusted := len(q.only) > 0 || o.SkipLint || o.Outside != ""
	settings := struct {
		Root      string   `json:"root"`
		Only      []string `json:"only,omitempty"`
		SkipLint  bool     `json:"skipLint"`
		Outside   string   `json:"outside,omitempty"`
		Names     bool     `json:"names"`
		Adjusted  bool     `json:"adjusted"`
		TestMarks []string `json:"testMarks"`
	}{Root: q.root, Only: q.only, SkipLint: o.SkipLint, Names: q.names, Adjusted: adjusted, TestMarks: q.testMarks()}
	if o.Outside != "" {
		outside, err := locate(o.Outside, "")
		if err != nil {
			return err
		}
		settings.Outside = outside.root
	}
	encoded, err := json.Marshal(settings)
	q.files["steering.json"] = string(encoded)
	q.env = append(q.env, steering+"="+filepath.Base(q.dir))
	q.files["restore.sh"] += "unset " + steering + "\n"
	q.putOnPath("steering") // for a task runner that filters every other variable
	if preloadNode(q, adjusted); adjusted {
		preloadPython(q)
	}
	if o.SkipLint {
		q.passOverLinters()
	}
	return err
}

func (q *request) passOverLinters() {
	for _, r := range runners {
		for _, l := range r.linters {
			q.standIn("lint", l.program, `[ -z "$`+steering+`" ] || case " $* " in `+l.pattern+") note lint; exit 0 ;; esac\n"+`exec "$program" "$@"`+"\n")
		}
	}
}

// keep puts an entry first in a variable, for tests too. The programs get it
// back where the command sets the variable anew, as in PYTHONPATH=src pytest.
func (q *request) keep(name, entry, separator string, programs ...string) {
	value, _ := q.lookup(name)
	q.env = append(q.env, name+"="+strings.TrimSuffix(entry+separator+value, separator))
	for _, program := range programs {
		q.standIn("keep-"+name, program, assign("entry", entry)+assign("separator", separator)+strings.ReplaceAll(helper("keep.sh"), "VARIABLE", name))
	}
}

// standIn puts a script before a program on the PATH, if the program is there. The scripts of one folder leave the PATH together.
func (q *request) standIn(folder, program, script string) {
	path, _ := q.lookup("PATH")
	has := func(dir string) bool { return project(dir).first(program, program+".exe") != "" }
	if slices.ContainsFunc(filepath.SplitList(path), has) {
		q.files[folder+"/"+program] = helper("stand-in.sh") + script
		q.putOnPath(folder)
	}
}

// putOnPath puts one of the run's folders first on the PATH, for the command but not for its tests.
func (q *request) putOnPath(folder string) {
	path, _ := q.lookup("PATH")
	if path != "" && !strings.ContainsRune(q.dir, os.PathListSeparator) && !slices.Contains(filepath.SplitList(path), q.path(folder)) {
		q.env = append(q.env, "PATH="+q.path(folder)+string(os.PathListSeparator)+path)
		q.files["restore.sh"] += `leave_path "$scratch/` + folder + "\"\n"
	}
}

// assign returns a line of shell that sets a variable.
func assign(name, value string) string { return name + "=" + refusal.ShellWord(value) + "\n" }
