package scope

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/internal/testkit"
	"gitpf/internal/tool"
)

const (
	added   = "touch marker"
	allowed = "Bash(echo *), Bash(cat *), Bash(false), Bash(sh *), Bash(bash *), Bash(eval *), Bash(env *), Bash(xargs *), " +
		"Bash(find *), Bash(command *), Bash(nice *), Bash(trap *), Bash(export *), Bash(printf *), Bash(test *), Bash(source *)"
)

// plainConstructs run CODE, or its quoted form WORD, and are allowed when that is.
var plainConstructs = []string{
	"echo a; CODE", "echo a && CODE", "false || CODE", "echo a | CODE", "echo a |& CODE", "echo a & CODE", "echo a\nCODE", "echo a # b\nCODE",
	"( CODE\n)", "{ CODE\n}", "! CODE", "time CODE", "echo $( CODE\n)", `echo "a$( CODE` + "\n" + `)"`, "cat <( CODE\n)", "echo ${u:-$( CODE\n)}",
	"cat <<<$( CODE\n)", "if echo a; then CODE\nfi", "if CODE\nthen echo a; fi", "if false; then echo a; else CODE\nfi",
	"while CODE\nfalse; do echo a; done", "case a in a) CODE\n;; esac", "case $( CODE\n) in a) echo a;; esac",
	"bash -c WORD", "eval WORD", "command eval WORD", "env CI=1 nice bash -c WORD", "bash <<<WORD", "echo a | xargs bash -c WORD",
	"find . -maxdepth 0 -exec bash -c WORD ';'", "( trap WORD EXIT )",
}

// obscureConstructs run the simple command CODE, some where a parser would not expect it.
var obscureConstructs = []string{
	"echo `CODE`", "echo `echo \\`CODE\\``", "echo `echo '`; CODE; `'`", "echo `echo #`; CODE", "CI=$(CODE) echo a", "export CI=$(CODE)",
	"cat <<E\n$(CODE)\nE", "cat <<E\n`CODE`\nE", "cat <<EF\nE\\\nF\nCODE\nEF", "echo $(cat <<E\nE)\nCODE\nE\n)", "cat <<E\n$(echo '\nE\nCODE\n')\nE",
	"cat <<E\n${u:-'$(CODE)'}\nE", "cat <<E\"\"F\nEF\nCODE\nEF", "cat <<$'E'\nE\nCODE\nE", "cat <<'E'F\na\\\nEF\nCODE\nEF", "cat <<\"E\\$\"\nE$\nCODE\nE\\$",
	"echo a\r#; CODE", "echo \\\r\nCODE", "echo a # b\\\nCODE", "echo a && echo b # c\\\nCODE", "echo $(echo a # b\\\nCODE\n)", "echo a\\\\\nCODE",
	`echo ""#; CODE`, "echo $(echo)#; CODE", "echo $u#; CODE", "echo a\\\n#; CODE", "echo \"$\\\n(CODE)\"", "echo $'\\''; CODE #'",
	`echo "${u:-'$(CODE)'}"`, "cat ${u:-<(CODE)}", "echo $(( $(CODE) 1 ))", "echo ${u[$(CODE)0]}", "echo $[ $(CODE) 1 ]", "echo $((CODE) )",
	"echo 'a[$(CODE)]'; echo $((_))", "echo '$(CODE)'; echo ${_@P}", "echo 'a[$(CODE)]'; echo ${!_}", "[[ 'a[$(CODE)]' -eq 1 ]]",
	"test -v 'a[$(CODE)]'", "printf -v 'a[$(CODE)]' b", "echo() { CODE; }; echo a", "for a in b; do CODE; done", "echo CODE | sh",
	"source <(echo CODE)", "$(echo CODE)", "env -S 'CODE'", "echo CODE | xargs env", "find . -maxdepth 0 $(echo -exec CODE ';')", "echo a <$(CODE)",
}

func fill(construct, code string) string {
	return strings.NewReplacer("CODE", code, "WORD", "'"+strings.ReplaceAll(code, "'", `'\''`)+"'").Replace(construct)
}

func decide(dir, line string) Decision {
	return Decide(dir, CallOf(tool.Bash, line, dir), rules(allowed), nil).Decision
}

// runsAdded asks bash itself.
func runsAdded(t *testing.T, line string) bool {
	t.Helper()
	if exec.Command("bash", "-c", "((BASH_VERSINFO >= 5))").Run() != nil {
		testkit.Missing(t, "bash 5")
	}
	bash := exec.Command("bash", "-c", line)
	bash.Dir, bash.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH")}
	// Reading all output waits for jobs in the background. Many lines fail after they ran the command.
	_, _ = bash.CombinedOutput()
	_, err := os.Stat(filepath.Join(bash.Dir, "marker"))
	return err == nil
}

// lines draws a line with the added command, and the same nesting around an allowed one.
func lines() *rapid.Generator[[2]string] {
	return rapid.Custom(func(t *rapid.T) [2]string {
		line, control := added, "echo a"
		if rapid.Bool().Draw(t, "obscure") {
			line = fill(rapid.SampledFrom(obscureConstructs).Draw(t, "innermost"), line)
		}
		for _, construct := range rapid.SliceOfN(rapid.SampledFrom(plainConstructs), 1, 4).Draw(t, "constructs") {
			line, control = fill(construct, "{ "+line+"\n}"), fill(construct, "{ "+control+"\n}")
		}
		return [2]string{line, control}
	})
}

func TestNoAddedCommandIsAllowed(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		for _, pair := range rapid.SliceOfN(lines(), 10, 10).Draw(t, "lines") {
			if decide(dir, pair[0]) == Allow {
				t.Fatalf("allowed %q", pair[0])
			}
			if decide(dir, pair[1]) != Allow {
				t.Fatalf("did not allow %q", pair[1])
			}
		}
	})
}

func TestEachPairOfConstructsAsks(t *testing.T) {
	dir := t.TempDir()
	for _, inner := range append(obscureConstructs, plainConstructs...) {
		for _, outer := range append([]string{"CODE"}, plainConstructs...) {
			if line := fill(outer, fill(inner, added)); decide(dir, line) != Ask {
				t.Errorf("allowed %q", line)
			}
		}
	}
}

func TestBashRunsTheAddedCommand(t *testing.T) {
	var sample []string
	for _, construct := range append(obscureConstructs, plainConstructs...) {
		sample = append(sample, fill(construct, added))
	}
	for seed := 0; len(sample) < len(obscureConstructs)+len(plainConstructs)+30; seed++ {
		// Some obscure constructs leave a syntax error behind, which stops an enclosing command before it starts.
		if pair := lines().Example(seed); strings.ReplaceAll(pair[1], "{ echo a\n}", "{ "+added+"\n}") == pair[0] {
			sample = append(sample, pair[0])
		}
	}
	for _, line := range sample {
		if !runsAdded(t, line) {
			t.Errorf("bash did not run the command in %q", line)
		}
	}
}
