package githooks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const stubMark = "# Written by git pf; `git pf uninstall` removes it."

// findProgram sets $pf to our program, or to nothing. Other programs are called
// pf too, so that name has to identify itself. The text has no single quote,
// brace or colon, so that it can stand in a manager's configuration.
const findProgram = `pf=$(command -v git-pf || (pf --version </dev/null 2>/dev/null | grep -q "^git.pf" && echo pf) || true)`

// readsStdin reports whether git writes to the hook's standard input.
func readsStdin(hook string) bool {
	return slices.Contains([]string{"pre-push", "pre-receive", "post-receive", "post-rewrite", "reference-transaction"}, hook)
}

// whenMissing is the shell code for a machine without the program. Of a commit's
// hooks only prepare-commit-msg warns, as it alone runs for every commit. A
// server must not accept what it could not check.
func whenMissing(hook string) string {
	switch hook {
	case "prepare-commit-msg", "pre-push":
		return `echo "git pf is not on PATH, so its hooks were skipped" >&2`
	case "pre-receive":
		return `echo "git pf is not on the PATH of this server, so the push cannot be checked" >&2; exit 1`
	}
	return ""
}

// handOver is one line of shell that runs our hook with args and exits if it fails.
func handOver(hook, args string) string {
	line := fmt.Sprintf(`%s; if [ -n "$pf" ]; then "$pf" hook %s || exit; `, findProgram, strings.TrimSpace(hook+" "+args))
	if missing := whenMissing(hook); missing != "" {
		line += "else " + missing + "; "
	}
	return line + "fi"
}

// stub is the hook file that we install.
func stub(hook string) string {
	return strings.NewReplacer("@HOOK@", hook, "@MISSING@\n", strings.TrimLeft(whenMissing(hook)+"\n", "\n")).Replace(`#!/bin/sh
` + stubMark + `
# Put scripts of your own in @HOOK@.d/, beside this file.
kept() {
	script=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)` + keptSuffix + `/$1
	shift
	if [ -f "$script" ] && [ -x "$script" ]; then exec "$script" "$@"; fi
	exit 0
}
` + findProgram + `
case ${0##*/} in
@HOOK@) ;;
*.legacy) # pre-commit has adopted this file, and may call git pf itself.
	if grep -qs 'id: git-pf-@HOOK@ ' ` + preCommitConfig + `; then
		[ -n "$pf" ] || kept @HOOK@ "$@"
		exit 0
	fi ;;
*) # Another hook is a link to the one that was here.
	if [ -L "$0" ]; then kept "${0##*/}" "$@"; fi ;;
esac
if [ -n "$pf" ]; then exec "$pf" hook @HOOK@ "$@"; fi
@MISSING@
kept @HOOK@ "$@"
`)
}

func isStub(path string) bool { return strings.Contains(peek(path), stubMark) }

// sharingInput is a line for the top of someone else's script. It runs our hook
// and leaves git's input there for the rest of the script to read.
func sharingInput(hook string) string {
	if !readsStdin(hook) {
		return handOver(hook, `"$@"`)
	}
	return `pf_input=$(mktemp) && cat >"$pf_input" || exit; exec <"$pf_input" 9<"$pf_input"; rm -f "$pf_input"; ` +
		handOver(hook, `"$@" <&9`) + `; exec 9<&-`
}

// callsUs reports whether a script has a command that runs our hook, be it our line or the user's.
func callsUs(script, hook string) bool {
	return slices.ContainsFunc(strings.Split(script, "\n"), func(line string) bool {
		words := strings.Join(strings.Fields(strings.ReplaceAll(line, `"`, "")), " ")
		return !strings.HasPrefix(words, "#") && strings.Contains(words+" ", "pf hook "+hook+" ")
	})
}

// quote makes a path safe to paste into a shell.
func quote(path string) string {
	if quoted, err := syntax.Quote(path, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return strconv.Quote(path)
}
