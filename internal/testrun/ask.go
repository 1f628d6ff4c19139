package testrun

import (
	"embed"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/text"
)

//go:embed helpers
var helpers embed.FS

// Files in an attempt's folder.
const (
	eventsFile = "events.jsonl"
	jestReport = "jest.json"
	// pytest expands variables in this path, and this one is set only inside a
	// test: a pytest that a test starts reports elsewhere.
	pytestReport  = "pytest${PYTEST_CURRENT_TEST}.xml"
	pytestReports = "pytest-all.xml"
)

// pnpmShorthand keeps flags for itself, where "pnpm run test" hands them to the script.
var pnpmShorthand = lazy.Regexp(`(\bpnpm +(?:-\S+ +)*)(test(?: [^;&|]*)?)$`)

// asking holds the adjustments that a runner's complaints have called for.
type asking struct {
	// Node wants a destination for each reporter once there are two.
	extraDestination bool
	notAtAll         bool
}

func (a asking) after(seen clues) asking {
	a.notAtAll = a.notAtAll || seen.rejectedOption || seen.wantsDestination && a.extraDestination
	a.extraDestination = a.extraDestination || seen.wantsDestination
	return a
}

// ask returns the command and environment that make runners name their tests.
// With a configured report the user has already seen to that.
func (a *attempt) ask(files *scratch) (command string, env []string, err error) {
	command, env = a.suite.Command, slices.Clone(a.options.Env)
	env = append(env, "PYTHONDONTWRITEBYTECODE=1")
	var goFlags []string
	if a.number > 1 {
		goFlags = append(goFlags, "-count=1")
	}
	additions := map[string]string{}
	if a.suite.Report == "" && !a.asking.notAtAll {
		goFlags = append(goFlags, "-json")
		command = strings.TrimSpace(command)
		if flags := scriptFlags(command, project(a.place.dir), files); flags != "" {
			command = pnpmShorthand.ReplaceAllString(command, "${1}run $2") + flags
		}
		reporter := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(files.path("node.mjs")), "/")}
		additions["NODE_OPTIONS"] = "--test-reporter=" + reporter.String() + " --test-reporter-destination=stdout"
		if a.asking.extraDestination {
			additions["NODE_OPTIONS"] += " --test-reporter-destination=stdout"
		}
		additions["PYTEST_ADDOPTS"] = "-o junit_family=xunit1 --junitxml=" + quote(files.path(pytestReport))
	}

	// The helpers take the additions out again, so that tests see the user's environment.
	var restore strings.Builder
	for _, name := range slices.Sorted(maps.Keys(additions)) {
		value, isSet := lookup(env, name)
		extended := strings.TrimLeft(value+" "+additions[name], " ")
		env = append(env, name+"="+extended)
		undo := "unset " + name
		if isSet {
			undo = name + "=" + quote(value)
		}
		restore.WriteString(`if [ "$` + name + `" = ` + quote(extended) + " ]; then " + undo + "; fi\n")
	}
	additionsJSON, err := json.Marshal(additions)
	if err != nil {
		return "", nil, err
	}
	contents := map[string]string{
		"restore.sh": restore.String(), "additions.json": string(additionsJSON),
		"node.mjs": helper("node.mjs"), "mocha.cjs": helper("mocha.cjs"),
	}
	if path, _ := lookup(env, "PATH"); len(goFlags) > 0 && hasGo(path) && !strings.ContainsRune(files.dir, os.PathListSeparator) {
		contents["bin/go"] = strings.ReplaceAll(helper("go.sh"), "@FLAGS@", strings.Join(goFlags, " "))
		env = append(env, "PATH="+files.path("bin")+string(os.PathListSeparator)+path)
	}
	return command, env, files.write(contents)
}

func helper(name string) string {
	content, _ := helpers.ReadFile("helpers/" + name)
	return text.Decode(content)
}

func lookup(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

func hasGo(path string) bool {
	return slices.ContainsFunc(filepath.SplitList(path), func(dir string) bool {
		return project(dir).first("go", "go.exe") != ""
	})
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// scriptFlags returns what to append to a command that ends in jest, vitest or
// mocha, directly or through a package script. They take no reporter from the environment.
func scriptFlags(command string, p project, files *scratch) string {
	words := lastCommand(command)
	separator := " "
	if len(words) > 1 && slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, words[0]) {
		rest := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool {
			return slices.Contains([]string{"run", "run-script", "-s", "--silent"}, word)
		})
		ownRunner := words[0] == "bun" && words[1] == "test"
		if len(rest) > 0 && !ownRunner && !strings.Contains(command, "cd ") {
			if script, ok := p.packageJSON().Scripts[rest[0]]; ok {
				if words[0] == "npm" && !slices.Contains(words, "--") {
					separator = " -- "
				}
				words = append(lastCommand(script), rest[1:]...)
			}
		}
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--outputFile") }) {
		return ""
	}
	switch program(words) {
	case "jest":
		return separator + "--json --outputFile=" + quote(files.path(jestReport))
	case "vitest":
		return separator + "--reporter=default --reporter=json --outputFile.json=" + quote(files.path(jestReport))
	case "mocha", "_mocha":
		return separator + "--reporter " + quote(files.path("mocha.cjs"))
	}
	return ""
}

// lastCommand returns the words of the command that appended flags would reach.
func lastCommand(script string) []string {
	last := script[strings.LastIndexAny(script, "&;|\n")+1:]
	if strings.ContainsAny(last, "#)}`") {
		return nil
	}
	return strings.Fields(last)
}

// program looks past variables and launchers.
func program(words []string) string {
	launchers := []string{"npx", "pnpm", "yarn", "bunx", "exec", "env", "cross-env", "node", "nyc", "c8"}
	for _, word := range words {
		if !strings.Contains(word, "=") && !strings.HasPrefix(word, "-") && !slices.Contains(launchers, word) {
			return strings.TrimSuffix(filepath.Base(word), ".js")
		}
	}
	return ""
}
