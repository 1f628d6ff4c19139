package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"gitpf/internal/testkit"

	"github.com/rogpeppe/go-internal/testscript"
)

type testKey struct{}

// scriptCommands are what a script can say beyond testscript's own commands.
func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"git":     command("git ARG...", 1, cmdGit),
		"exits":   command("exits STATUS PROGRAM [ARG...]", 2, cmdExits),
		"needs":   command("needs PROGRAM...", 1, cmdNeeds),
		"repo":    command("repo [GIT-INIT-FLAG...]", 0, cmdRepo),
		"sample":  command("sample [GIT-INIT-FLAG...]", 0, cmdSample),
		"walk":    command("walk FROM TO", 2, cmdWalk),
		"phase":   command("phase NAME [STORY]", 1, cmdPhase),
		"json":    command("json PATH VALUE [PATH VALUE]...", 2, cmdJSON),
		"replace": command("replace FILE OLD NEW", 3, cmdReplace),
		"hook":    command("hook EVENT [FIELD=VALUE]...", 1, cmdHook),
		"tokens":  command("tokens N", 1, cmdTokens),
		"gitea":   command("gitea VERB [ARG...]", 1, cmdGitea),
		"serve":   command("serve FOLDER", 1, cmdServe),
		"host":    command("host FOLDER", 1, cmdHost),
	}
}

func command(usage string, minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("usage: %s", usage)
		}
		run(ts, args)
	}
}

// cmdGit runs git, which must succeed.
func cmdGit(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("git", args...))
}

// cmdExits runs a program, which must end with exactly this status.
func cmdExits(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func cmdNeeds(ts *testscript.TestScript, programs []string) {
	testkit.Needs(ts.Value(testKey{}).(testscript.T), programs...)
}

// cmdRepo makes the current folder a repository, with its files as the first commit.
func cmdRepo(ts *testscript.TestScript, flags []string) {
	ts.Check(makeRepo(ts.Exec, flags))
}

// cmdSample is repo with the sample project's files added, and then git pf init.
func cmdSample(ts *testscript.TestScript, flags []string) {
	ts.Check(makeSample(ts.Exec, ts.MkAbs("."), flags))
}

// cmdWalk takes the sample's story 5-2 honestly from one of setup, red, green,
// review, finish and done to a later one.
func cmdWalk(ts *testscript.TestScript, args []string) {
	ts.Check(walk(ts.Exec, ts.MkAbs("."), args[0], args[1]))
}

// cmdPhase asserts the phase of the active story, or of the one named. It replaces stdout.
func cmdPhase(ts *testscript.TestScript, args []string) {
	cmdGit(ts, append([]string{"pf", "status", "--json"}, args[1:]...))
	cmdJSON(ts, []string{"phase", args[0]})
}

// cmdJSON asserts values in the one object on stdout. A path has dots between its
// keys and indexes; -1 is a list's last item and "length" its length. Strings are unquoted.
func cmdJSON(ts *testscript.TestScript, args []string) {
	if len(args)%2 != 0 {
		ts.Fatalf("%s has no value", args[len(args)-1])
	}
	for ; len(args) > 0; args = args[2:] {
		value := json.RawMessage(ts.ReadFile("stdout"))
		for key := range strings.SplitSeq(args[0], ".") {
			if value = member(value, key); value == nil {
				ts.Fatalf("stdout has no %s", args[0])
			}
		}
		got := string(value)
		if value[0] == '"' {
			ts.Check(json.Unmarshal(value, &got))
		}
		if got != args[1] {
			ts.Fatalf("%s is %q, want %q", args[0], got, args[1])
		}
	}
}

func member(value json.RawMessage, key string) json.RawMessage {
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) == nil {
		return object[key]
	}
	var list []json.RawMessage
	if json.Unmarshal(value, &list) != nil {
		return nil
	}
	if key == "length" {
		return json.RawMessage(strconv.Itoa(len(list)))
	}
	i, err := strconv.Atoi(key)
	if i < 0 {
		i += len(list)
	}
	if err != nil || i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}

// cmdReplace edits the first OLD in a file, which must have one. In both texts \n is a line break.
func cmdReplace(ts *testscript.TestScript, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n"))
	if !found {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+strings.ReplaceAll(args[2], `\n`, "\n")+after), 0o666))
}
