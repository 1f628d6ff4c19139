package testrun

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// scriptBook has the commands that a project has named: package.json's scripts and the Makefile's targets.
type scriptBook struct {
	manager string
	scripts map[string]string
	// A target's prerequisites are written into its recipe, as calls of make.
	targets, variables map[string]string
}

const (
	makeAssignment = lazy.Regexp(`^(?:export +)?([\w.-]+) *(?:[?+]|::?)?= *(.*)`)
	makeRule       = lazy.Regexp(`^([\w./-]+(?: +[\w./-]+)*) *::?([^;=#]*)(?:;(.*)|#.*)?$`)
	makeVariable   = lazy.Regexp(`\$[({][\w.-]+[)}]`)
)

func (p project) scriptBook() scriptBook {
	manifest := p.packageJSON()
	book := scriptBook{manager: p.packageManager(manifest), scripts: manifest.Scripts, targets: map[string]string{}, variables: map[string]string{"MAKE": "make"}}
	file := p.first("GNUmakefile", "makefile", "Makefile")
	if file == "" {
		return book
	}
	var current []string
	recipes := map[string][]string{}
	for line := range strings.SplitSeq(strings.ReplaceAll(string(p.read(file)), "\\\n", " "), "\n") {
		recipe, isRecipe := strings.CutPrefix(line, "\t")
		if !isRecipe {
			if set := makeAssignment.FindStringSubmatch(line); set != nil {
				book.variables[set[1]] += " " + set[2]
				continue
			}
			rule := makeRule.FindStringSubmatch(line)
			if rule == nil {
				continue
			}
			current, recipe = strings.Fields(rule[1]), "make "+strings.ReplaceAll(rule[2], "|", " ")+"\n"+rule[3]
		}
		for _, target := range current {
			recipes[target] = append(recipes[target], strings.TrimLeft(recipe, "@+- \t"))
		}
	}
	for target, lines := range recipes {
		book.targets[target] = strings.Join(lines, "\n")
	}
	return book
}

// offers lists the commands for those of the names that the project has: make's, then the package manager's.
func (b scriptBook) offers(names []string) [2][]string {
	var commands [2][]string
	for _, name := range names {
		if _, found := b.targets[name]; found {
			commands[0] = append(commands[0], "make "+name)
		}
		if _, found := b.scripts[name]; found {
			commands[1] = append(commands[1], b.manager+" run "+name)
		}
	}
	return commands
}

// step is the words of one command.
type step []string

func (s step) equal(other step) bool { return slices.Equal(s, other) }

// has finds one of the words, or a path that ends in one.
func (s step) has(words ...string) bool {
	return slices.ContainsFunc(s, func(word string) bool { return slices.Contains(words, path.Base(word)) })
}

// begins finds one of the words as the program or its subcommand. Further on, or in a path, it would be a folder's name.
func (s step) begins(words ...string) bool {
	s = slices.DeleteFunc(slices.Clone(s), func(word string) bool { return word == "npx" || strings.Contains(word, "=") })
	return len(s) > 0 && s[:1].has(words...) || len(s) > 1 && slices.Contains(words, s[1])
}

// steps lists what a command comes to, through the scripts and targets that it calls.
func (b scriptBook) steps(command string) []step {
	var all []step
	seen := map[string]bool{}
	var follow func(script string)
	follow = func(script string) {
		if seen[script] {
			return
		}
		seen[script] = true
		script = makeVariable.ReplaceAllStringFunc(script, func(use string) string {
			return cmp.Or(b.variables[use[2:len(use)-1]], use[2:len(use)-1])
		})
		for part := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune("&;|\n", r) }) {
			words := step(strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(" \t\r\"'()", r) }))
			if len(words) == 0 || words[0][0] == '#' || words[:1].has("echo", "printf", "true", "exit") {
				continue
			}
			called := b.calledBy(words)
			// A call may hand its script more to do, as in npm run lint -- --fix.
			if len(called) == 0 && !words.equal(step{"make"}) || !onlyChecks([]step{words}) {
				all = append(all, words)
			}
			for _, inner := range called {
				follow(inner)
			}
		}
	}
	follow(command)
	return all
}

// calledBy returns the texts of the scripts and targets that a command starts.
func (b scriptBook) calledBy(words step) (called []string) {
	var names []string
	switch at := slices.IndexFunc(words, func(word string) bool { return step{word}.has("npm", "pnpm", "yarn", "bun") }); {
	case words.has("make", "gmake"):
		for _, word := range words {
			if recipe, found := b.targets[word]; found {
				called = append(called, recipe)
			}
		}
	case words.has("run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently"):
		for _, name := range slices.Sorted(maps.Keys(b.scripts)) {
			if slices.ContainsFunc(words, func(word string) bool {
				matched, _ := path.Match(strings.TrimPrefix(strings.TrimPrefix(word, "pnpm:"), "npm:"), name)
				return matched
			}) {
				names = append(names, name)
			}
		}
	case at >= 0 || words.has("--run"):
		if rest := slices.DeleteFunc(slices.Clone(words[max(at, 0)+1:]), func(word string) bool { return word[0] == '-' || word == "run" || word == "run-script" }); len(rest) > 0 {
			names = rest[:1]
		}
	}
	for _, name := range names {
		if script, found := b.scripts[name]; found {
			called = append(called, b.scripts["pre"+name], script, b.scripts["post"+name])
		}
	}
	return called
}

// onlyChecks holds for steps that do something, come to an end, and leave the sources and the machine as they are.
func onlyChecks(steps []step) bool {
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(s step) bool { return s.watches() || s.fixes() || s.reachesOut() })
}

func (s step) watches() bool {
	return s.has("--watch", "--watch=true", "--serve", "nodemon", "watchexec", "chokidar", "onchange", "entr", "tsc-watch") || s.begins("watch") ||
		s.has("-w") && s.has("tsc", "vue-tsc", "rollup", "webpack", "babel", "swc", "vite", "sass", "tailwindcss", "pyright")
}

func (s step) fixes() bool {
	formats := s.has("black", "isort", "rustfmt") || s.has("ruff") && s.has("format") || s.has("fmt") && s.has("go", "cargo", "deno", "dprint", "golangci-lint")
	return s.has("--fix", "--fix=true", "--fix-only", "--write", "--apply", "--apply-unsafe", "--in-place", "--autocorrect", "pre-commit", "lint-staged") ||
		s.has("-w") && s.has("prettier", "gofmt", "gofumpt", "goimports", "shfmt") ||
		formats && !s.has("--check", "--check-only", "--diff", "check", "install")
}

func (s step) reachesOut() bool {
	return s.begins("docker", "docker-compose", "podman", "sudo", "publish", "deploy", "push", "upload") ||
		s.has("install") && (s.has("go", "cargo", "pip", "pip3", "brew", "apt-get") || s.has("-g", "--global"))
}
