package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

// TestGuideExamples holds each guide's code blocks to the program.
//
// The console blocks of a guide run in order, in one shell, in the sample project before git pf init.
// "<!-- example: NAME -->" runs testdata/guides/NAME.sh there, unseen. The git pf lines of an sh block
// must parse, and a yaml block that names its file in .pf/ must load.
func TestGuideExamples(t *testing.T) {
	t.Parallel()
	for _, page := range append(guides(t), "../../docs/reference/settings.md", "../../docs/reference/json.md") {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			p := emptyProject(t)
			text, err := os.ReadFile(page)
			p.check(err)
			var session []example
			for _, part := range guidePart.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
				switch unseen, language, code := part[1], part[3], unindent(part[4], part[2]); {
				case unseen != "":
					session = append(session, example{command: fmt.Sprintf(`set -e; . "$GUIDES/%s.sh"; set +e`, unseen)})
				case language == "console":
					session = append(session, examplesIn(t, code)...)
				case language == "sh":
					p.wantLinesToParse(code)
				case language == "yaml":
					wantPolicyToLoad(t, code)
				}
			}
			if len(session) > 0 {
				p.play(session)
			}
		})
	}
}

var guidePart = regexp.MustCompile("(?ms)<!-- example: (\\S+) -->|^( *)```(\\w*)\n(.*?)^ *```$")

func guides(t *testing.T) []string {
	pages, err := filepath.Glob("../../docs/*.md")
	testkit.NoError(t, err)
	return pages
}

// The guides are for reading, so they stay few and short. Detail belongs in the reference.
func TestTheGuidesStaySmall(t *testing.T) {
	const mostGuides, mostWords = 16, 22_000
	pages, words := guides(t), 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		testkit.NoError(t, err)
		words += len(strings.Fields(string(text)))
	}
	if len(pages) == 0 || len(pages) > mostGuides || words > mostWords {
		t.Errorf("docs/ has %d guides and %d words, and may have %d and %d", len(pages), words, mostGuides, mostWords)
	}
}

func unindent(code, indent string) string {
	return strings.ReplaceAll("\n"+code, "\n"+indent, "\n")[1:]
}

// example is a command, and the lines of its output that a guide shows.
type example struct {
	command string
	shown   []string
}

func examplesIn(t *testing.T, block string) (examples []example) {
	for line := range strings.Lines(block) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch last := len(examples) - 1; {
		case last >= 0 && goesOn(examples[last].command):
			examples[last].command += line
		case isCommand:
			examples = append(examples, example{command: command})
		case last < 0:
			t.Fatalf("a console block starts with a command:\n%s", block)
		default:
			examples[last].shown = append(examples[last].shown, line)
		}
	}
	return examples
}

// goesOn is true after a backslash, and inside quotes or a here-document.
func goesOn(command string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return strings.HasSuffix(command, "\\\n") || syntax.IsIncomplete(err)
}

// missing gives the first shown line that is not a line of the output after those before it.
// Spacing is free, and … stands for any text.
func (e example) missing(output string) string {
	for _, line := range e.shown {
		words := strings.Fields(regexp.QuoteMeta(line))
		if len(words) == 0 || len(words) == 1 && words[0] == "…" {
			continue
		}
		at := regexp.MustCompile(`(?m)^ *` + strings.ReplaceAll(strings.Join(words, `[ \t]+`), "…", ".*") + ` *$`).FindStringIndex(output)
		if at == nil {
			return line
		}
		output = output[at[1]:]
	}
	return ""
}

func (p project) play(session []example) {
	testkit.Needs(p, "make", "npm")
	p.check(os.CopyFS(p.dir, os.DirFS(filepath.Join(sampleDir, "base"))))
	p.check(os.WriteFile(filepath.Join(p.dir, "Makefile"), []byte("test:\n\t@sh upload_test.sh\n"), 0o666))
	p.check(makeRepo(p.run, nil))
	unseen, err := filepath.Abs("testdata/guides")
	p.check(err)
	results := p.TempDir()
	script := "GUIDES=" + refusal.ShellWord(unseen) + "\n"
	for i, e := range session {
		script += fmt.Sprintf("{ %s\n} >%[2]s/%[3]d.out 2>&1; echo $? >%[2]s/%[3]d.status\n", e.command, refusal.ShellWord(results), i)
	}
	ended := p.run("sh", "-c", script)
	for i, e := range session {
		output, _ := os.ReadFile(fmt.Sprintf("%s/%d.out", results, i))
		status, err := os.ReadFile(fmt.Sprintf("%s/%d.status", results, i))
		switch missing := e.missing(string(output)); {
		case err != nil:
			p.Fatalf("$ %s\nended the shell: %v\n%s", e.command, ended, output)
		case string(status) != "0\n" && !strings.Contains(strings.Join(e.shown, ""), "✗"):
			p.Fatalf("$ %sexits %sand the guide shows no ✗ line. It prints:\n%s", e.command, status, output)
		case missing != "":
			p.Errorf("$ %sdoes not print this line, or not in this order:\n%sIt prints:\n%s", e.command, missing, output)
		}
	}
}

// wantLinesToParse runs each git pf line outside a repository, where it stops once it is parsed.
func (p project) wantLinesToParse(block string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(block), "")
	if err != nil {
		p.Errorf("%s\nis not sh: %v", block, err)
		return
	}
	anyValue := &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if name == "IFS" {
				return " "
			}
			return "1"
		}),
		CmdSubst: func(out io.Writer, _ *syntax.CmdSubst) error { _, err := io.WriteString(out, "1"); return err },
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) < 3 || call.Args[0].Lit() != "git" || call.Args[1].Lit() != "pf" || call.Args[2].Lit() == "demo" {
			continue
		}
		args, err := expand.Fields(anyValue, call.Args[2:]...)
		p.check(err)
		cmd := p.command("git-pf", args...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() == int(refusal.Usage) {
			p.Errorf("git pf %q\n%s", args, out)
		}
	}
}

func wantPolicyToLoad(t *testing.T, block string) {
	first, _, _ := strings.Cut(block, "\n")
	var warnings []string
	var err error
	switch path := strings.TrimPrefix(first, "# "); {
	case path == policy.ConfigPath:
		_, warnings, err = policy.ParseConfig([]byte(block))
	case strings.HasPrefix(path, policy.WorkflowsDir):
		var catalog policy.Catalog
		catalog, err = policy.LoadWorkflows([]policy.File{{Path: path, Data: []byte(block)}})
		read := false
		for _, workflow := range catalog.All() {
			read, warnings = read || workflow.Source == path, append(warnings, workflow.Warnings...)
		}
		if err == nil && !read {
			warnings = append(warnings, "it is not read as a workflow")
		}
	}
	if err != nil || len(warnings) > 0 {
		t.Errorf("%s\ndoes not load: %v %q", block, err, warnings)
	}
}

func TestAGuideMustShowWholeLinesInOrder(t *testing.T) {
	const output = "✓ 2 tests pass\n  upload.sh   proven\nNext: git pf next\n"
	for shown, want := range map[string]string{
		"✓ 2 tests pass\n…\nNext: …\n":         "",
		"upload.sh proven\n":                   "",
		"✓ 2 tests\n":                          "✓ 2 tests\n",
		"Next: git pf next\n✓ … tests pass\n":  "✓ … tests pass\n",
		"upload.sh proven\nupload.sh proven\n": "upload.sh proven\n",
	} {
		examples := examplesIn(t, "$ cat <<END\n$ text\nEND\n$ git pf \\\n  check\n"+shown)
		testkit.Equal(t, "commands", []string{examples[0].command, examples[1].command}, []string{"cat <<END\n$ text\nEND\n", "git pf \\\n  check\n"})
		testkit.Equal(t, "missing of "+shown, examples[1].missing(output), want)
	}
}
