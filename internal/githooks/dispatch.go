package githooks

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"gitpf/internal/refusal"
)

// Call is one run of a hook by git.
type Call struct {
	Name           string
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// runningVariable names the hook file whose scripts are being run, so that a
// script that itself calls `git pf hook` does not start them again.
const runningVariable = "GIT_PF_RUNNING_HOOK"

// Dispatch runs the kept hook, the executables in <hook>.d and then own, each
// with the same arguments and input. It stops at the first failure.
func Dispatch(site Site, call Call, own func(stdin []byte) error) error {
	if !filepath.IsLocal(call.Name) || strings.ContainsAny(call.Name, `/\.`) {
		return refusal.BadUsage("%q is not the name of a git hook", call.Name).WithFix("git pf doctor")
	}
	site = site.resolved()
	running := filepath.Join(site.HooksDir, call.Name)
	var scripts []string
	if os.Getenv(runningVariable) != running {
		scripts = chainedScripts(site, call.Name)
	}
	var input []byte
	if call.Stdin != nil && (readsStdin(call.Name) || len(scripts) > 0 && !isTerminal(call.Stdin)) {
		var err error
		if input, err = io.ReadAll(call.Stdin); err != nil {
			return refusal.CannotCheck("HOOK_INPUT", "cannot read the input of the %s hook: %v", call.Name, err).
				WithFix("run the git command again")
		}
	}
	if len(scripts) > 0 && inside(site.CommonDir, site.HooksDir) && exists(keptDir(site.HooksDir)) {
		// Picks up files added since the install. A hook that misses one says so itself.
		_, _ = linkNeighbours(site.HooksDir)
	}
	for _, script := range scripts {
		if err := runScript(script, running, call, input); err != nil {
			return refusal.New("HOOK_FAILED", "the %s hook %s failed: %v", call.Name, site.show(script), err).
				WithFix("mend what %s reported, then run the git command again", site.show(script))
		}
	}
	return own(input)
}

// chainedScripts lists what runs before our own check, in order.
func chainedScripts(site Site, hook string) []string {
	var scripts []string
	if kept, ok := keptHook(site.HooksDir, hook); ok && executable(kept) {
		if scripts = append(scripts, kept); runsScriptFolder(kept, hook) {
			return scripts
		}
	}
	dir := site.HooksDir
	if filepath.Base(dir) == huskyShims {
		dir = filepath.Dir(dir) // husky generates and ignores this folder
	}
	dir = filepath.Join(dir, hook+".d")
	for _, name := range entryNames(dir) {
		if script := filepath.Join(dir, name); !isLeftover(name) && executable(script) {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// runsScriptFolder recognises a hook that goes through <hook>.d itself, by that name or by its own.
func runsScriptFolder(script, hook string) bool {
	folder := regexp.MustCompile(`(` + regexp.QuoteMeta(hook) + `|\$\{?0(##\*/)?\}?"?\)?|\$\{?(?i:hook_?(name|type)?)\}?)"?\.d(["/;\s]|$)`)
	return slices.ContainsFunc(splitLines(peek(script)).text, func(line string) bool { return holdsData(line) && folder.MatchString(line) })
}

// ChainsLFS reports whether Dispatch runs the pre-push hook of Git LFS among the user's scripts.
func ChainsLFS(site Site) bool {
	return slices.ContainsFunc(chainedScripts(site.resolved(), "pre-push"), func(script string) bool {
		return strings.HasSuffix(strings.TrimSpace(peek(script)), "\ngit lfs pre-push \"$@\"")
	})
}

// isLeftover recognises samples and the files that editors and merges leave behind.
func isLeftover(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".sample", ".bak", ".old", ".orig", ".rej", ".swp", ".swo", ".tmp", ".disabled"},
			strings.ToLower(filepath.Ext(name)))
}

func runScript(script, running string, call Call, input []byte) error {
	run := func(program string, args ...string) error {
		command := exec.Command(program, append(args, call.Args...)...)
		command.Env = append(os.Environ(), runningVariable+"="+running)
		command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), call.Stdout, call.Stderr
		return command.Run()
	}
	if runtime.GOOS == "windows" {
		// Only git's own shell understands a #! line there.
		return run("sh", "-c", `"$0" "$@"`, filepath.ToSlash(script))
	}
	err := run(script)
	if errors.Is(err, syscall.ENOEXEC) {
		// Git, too, gives a script without a #! line to the shell.
		return run("sh", script)
	}
	return err
}

func isTerminal(input io.Reader) bool {
	file, ok := input.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
