package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/internal/testrun"
	"gitpf/internal/text"
)

// rootScript is what the test script at the top of a JavaScript workspace does.
type rootScript struct {
	// runsItself is false where it only hands over to the members, or is missing.
	runsItself bool
	// covers means that the members' tests are part of its run. With runner, only those that use that program are.
	covers bool
	runner string
	// script is the members' script, and filters choose among them.
	script  string
	filters []string
}

func readRootScript(manifest testrun.PackageJSON) rootScript {
	steps := stepsOf(manifest, "test", nil)
	root := rootScript{script: "test"}
	var handOvers int
	for _, words := range steps {
		script, filters, plain := readHandOver(words)
		switch {
		case strings.HasPrefix(script, "test"):
			root.script, root.filters, root.runsItself = script, filters, root.runsItself || !plain || handOvers > 0
			handOvers++
		default:
			root.runsItself = true
			if len(steps) == 1 && findsEveryTest(words) {
				root.runner = words[0]
			}
		}
	}
	root.covers = root.runsItself && handOvers > 0
	return root
}

// leavesTo reports whether a member's tests are a suite of their own.
func (r rootScript) leavesTo(member testrun.PackageJSON, dir string) bool {
	script := member.Script(r.script)
	if script == "" || r.covers || r.runner != "" && strings.Fields(script)[0] == r.runner {
		return false
	}
	chosen := !slices.ContainsFunc(r.filters, func(filter string) bool { return filter[0] != '!' })
	for _, filter := range r.filters {
		filter, excludes := strings.CutPrefix(filter, "!")
		inFolder, _ := doublestar.Match(path.Clean(filter), dir)
		// pnpm lets a name's scope be left out.
		if inFolder && filter[0] == '.' || text.Matches(filter, "*", member.Name) || text.Matches("@*/"+filter, "*", member.Name) {
			if excludes {
				return false
			}
			chosen = true
		}
	}
	return chosen
}

// stepsOf lists the commands that a script comes to. The build and the lint are left out, since they are the policy's checks.
func stepsOf(manifest testrun.PackageJSON, name string, callers []string) (steps [][]string) {
	for _, script := range []string{manifest.Script("pre" + name), manifest.Script(name), manifest.Script("post" + name)} {
		for step := range strings.SplitSeq(script, "&&") {
			words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(step))
			called := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "run" })
			switch {
			case len(words) == 0:
			case len(called) != 2 || !testrun.IsPackageManager(called[0]) || manifest.Script(called[1]) == "" || slices.Contains(callers, called[1]):
				steps = append(steps, words)
			case called[1] != "build" && called[1] != "lint":
				steps = append(steps, stepsOf(manifest, called[1], append(callers, name))...)
			}
		}
	}
	return steps
}

// Words of a command that runs a script in every member. A harmless flag changes neither what runs, nor where.
const (
	handOverVerbs = "npx npm pnpm yarn bun exec run run-script recursive workspaces foreach turbo lerna nx run-many"
	handOverMarks = "-r --recursive recursive --workspaces -ws --ws workspaces turbo lerna run-many --filter -F"
	harmlessFlags = "-r --recursive --workspaces -ws --ws --if-present --parallel --stream --no-bail --bail --color --silent -s --aggregate-output --sequential " +
		"--workspace-concurrency --concurrency --continue --force --all -A -p -t -v -i -pt -Apt -At -Ap --topological --topological-dev --verbose --interlaced " +
		"--no-sort --reporter --log-order --output-logs --output-style --ui --skip-nx-cache --no-cache"
)

// readHandOver finds the script that a command runs in the members. plain means that running it in each of them comes to the same.
func readHandOver(words []string) (script string, filters []string, plain bool) {
	among := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	marked, plain := false, true
	for i := 0; i < len(words); i++ {
		flag, value, hasValue := strings.Cut(words[i], "=")
		marked = marked || among(handOverMarks, flag)
		switch {
		case flag == "--filter" || flag == "-F":
			if !hasValue && i+1 < len(words) {
				i++
				value = words[i]
			}
			if value = strings.TrimSpace(value); strings.Trim(value, "!") == "" || strings.Contains(value, "...") || strings.ContainsAny(value, "[{^$") {
				plain = false
			} else {
				filters = append(filters, value)
			}
		case (flag == "--target" || flag == "--targets") && script == "":
			script = value
		case among(harmlessFlags, flag), among(handOverVerbs, words[i]), strings.Trim(flag, "0123456789") == "":
		case strings.HasPrefix(flag, "test") && script == "" && !hasValue:
			script = flag
		default:
			plain = false
		}
	}
	if !marked {
		return "", nil, false
	}
	return script, filters, plain && !strings.ContainsAny(script, ",;|")
}

// findsEveryTest holds for a runner that looks through all folders, and is not told otherwise.
func findsEveryTest(words []string) bool {
	return (words[0] == "jest" || words[0] == "vitest") && !slices.ContainsFunc(words[1:], func(word string) bool {
		return !slices.Contains([]string{"run", "--run", "--coverage", "--ci", "--runInBand", "--passWithNoTests", "--silent"}, word)
	})
}
