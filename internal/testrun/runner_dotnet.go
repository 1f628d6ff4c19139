package testrun

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

// dotnet is VSTest or Microsoft.Testing.Platform, told apart by global.json or the project files. Only VSTest is narrowed, for C#.
var dotnet = runner{
	detect:  detectors{sure: detectDotnet, likely: detectLoneTestProject},
	prepare: prepareDotnet,
	ask:     askDotnet,
	narrow:  narrowDotnet,
	read:    func() reader { return &dotnetReader{reading: reading{certain: true}} },
	says: []message{
		{missing, "error ", `(?:^|: )error (?:NU1[01238]\d\d|NETSDK\d+|MSB(?:100[0-9]|1011|3644|4019|4236)): `},
		{missing, ".NET", `^\s*(?:A compatible \.NET SDK was not found|No \.NET SDKs were found|(?:Testhost process .*: )?You must install (?:or update )?\.NET)`},
		{rejected, "-trx'", `Unknown option '--report-(?:xunit-)?trx'`},
	},
}

const (
	dotnetSolutions = "*.{sln,slnx}"
	dotnetProjects  = "*.{cs,fs,vb}proj"
	dotnetResults   = "dotnet-results"
	dotnetOptions   = "dotnet-options.sh"

	dotnetTestProject = lazy.Regexp(`(?i)Microsoft\.NET\.Test\.Sdk|"(?:xunit|NUnit|MSTest|TUnit)\b|<IsTestProject>\s*true`)
	dotnetNewMode     = lazy.Regexp(`(?i)"runner"\s*:\s*"Microsoft\.Testing\.Platform"`)
	dotnetBridge      = lazy.Regexp(`(?i)<TestingPlatformDotnetTestSupport>\s*true|Include="TUnit"|Sdk="MSTest\.Sdk`)
	dotnetError       = lazy.Regexp(`^\s*(?:(\S.*?)\(\d+,\d+(?:,\d+,\d+)?\)|\S.*? ?): error ([A-Za-z]+)\d+: `)
)

func detectDotnet(p project) Detection {
	solutions, projects := glob(string(p), dotnetSolutions), glob(string(p), dotnetProjects)
	switch all := slices.Concat(solutions, projects); {
	case len(solutions) == 0 && !slices.ContainsFunc(projects, p.isDotnetTestProject):
		return Detection{}
	case len(all) == 1:
		return Detection{Command: "dotnet test", Because: "found " + all[0]}
	case len(solutions) > 0: // dotnet refuses to choose. Variants of a solution have longer names.
		return dotnetTest(p, "--solution", slices.MinFunc(solutions, func(a, b string) int { return len(a) - len(b) }))
	}
	return dotnetTest(p, "--project", projects[slices.IndexFunc(projects, p.isDotnetTestProject)])
}

func detectLoneTestProject(p project) Detection {
	if tests := p.dotnetTestProjects(); len(tests) == 1 {
		return dotnetTest(p, "--project", tests[0])
	}
	return Detection{}
}

func dotnetTest(p project, option, name string) Detection {
	words := []string{"dotnet test", option, refusal.ShellWord(name)}
	if !dotnetNewMode.MatchString(string(p.read("global.json"))) {
		words = slices.Delete(words, 1, 2)
	}
	return Detection{Command: strings.Join(words, " "), Because: "found " + name}
}

// isDotnetTestProject goes by the name too, since the references may be in a shared file.
func (p project) isDotnetTestProject(name string) bool {
	return strings.Contains(path.Base(name), "Test") || dotnetTestProject.MatchString(string(p.read(name)))
}

func (p project) dotnetTestProjects() []string {
	return slices.DeleteFunc(glob(string(p), "{,*/,*/*/,*/*/*/}"+dotnetProjects), func(name string) bool {
		return strings.Contains(name, "node_modules/") || !p.isDotnetTestProject(name)
	})
}

// dotnetSettings joins the files that say how the tests run.
func dotnetSettings(q *request) string {
	var all [][]byte
	for _, name := range slices.Concat(q.project.dotnetTestProjects(), glob(string(q.project), "{,*/}Directory.Build.{props,targets}")) {
		all = append(all, q.project.read(name))
	}
	return string(bytes.Join(all, []byte("\n")))
}

func prepareDotnet(q *request) {
	if !q.mayRun(dotnetSolutions, "dotnet") && !q.mayRun(dotnetProjects) {
		return
	}
	// Build servers would outlive the run, and keep files of the checkout open.
	q.env = append(q.env, "MSBUILDDISABLENODEREUSE=1", "DOTNET_CLI_USE_MSBUILD_SERVER=0", "UseSharedCompilation=false", "DOTNET_CLI_UI_LANGUAGE=en")
	platform, settings := "vstest", dotnetSettings(q)
	if dotnetNewMode.MatchString(string(q.project.read("global.json")) + string(project(q.root).read("global.json"))) {
		platform = "mtp"
	} else if dotnetBridge.MatchString(settings) && !strings.Contains(settings, "<UseVSTest>true") {
		platform = "bridge"
	}
	q.files[dotnetOptions] = assign("platform", platform)
	q.standIn("dotnet", "dotnet", helper("dotnet.sh"))
}

func askDotnet(q *request) {
	if q.files[dotnetOptions] == "" {
		return
	}
	option := "--report-trx"
	if settings := dotnetSettings(q); strings.Contains(settings, "xunit.v3") && !strings.Contains(settings, "Extensions.TrxReport") {
		option = "--report-xunit-trx"
	}
	q.files[dotnetOptions] += assign("report", option)
	q.expect(dotnetResults+"/**/*.trx", readTRX)
}

func narrowDotnet(q *request) {
	// A filter would replace the project's own, and run NUnit's explicit tests.
	if q.files[dotnetOptions] == "" || strings.Contains(dotnetSettings(q), "VSTestTestCaseFilter") {
		return
	}
	var sources classFiles
	for _, name := range q.project.dotnetTestProjects() {
		sources = append(sources, readClassFiles(filepath.Join(string(q.project), path.Dir(name)), "**/*.cs")...)
	}
	if wanted, _, ok := sources.split(string(q.project), q.only); ok && len(wanted) > 0 && !sources.contain("[Explicit", ", Explicit") {
		q.files[dotnetOptions] += assign("filter", "FullyQualifiedName~"+strings.Join(wanted, "|FullyQualifiedName~"))
	}
}

// dotnetReader finds the projects that did not build or finish, and reports that went to a folder of the user's.
type dotnetReader struct {
	reading
	seen map[string]bool // MSBuild repeats its errors at the end
}

func (r *dotnetReader) line(line string) {
	if strings.HasPrefix(line, "The active test run was aborted") {
		r.failOutside(line)
	}
	if file, ok := strings.CutPrefix(strings.TrimSpace(line), "Results File: "); ok && path.Ext(file) == ".trx" && !strings.Contains(file, dotnetResults) {
		if err := readFile(&r.findings, r.place, file, readTRX); err != nil {
			r.failOutside("cannot read a report: " + err.Error())
		}
	}
	match := matchIf(len(line) <= maxClue && strings.HasSuffix(line, "]") && strings.Contains(line, "proj"), dotnetError, line)
	if line = strings.TrimSpace(line); match == nil || r.seen[line] {
		return
	}
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	r.seen[line] = true
	// Only a compiler's error in a source file is a red. Analyzers have codes of their own.
	if match[1] != "" && slices.Contains([]string{"CS", "FS", "BC"}, match[2]) {
		r.failBuild(r.place.relative(match[1]), line)
	} else {
		r.failOutside(line)
	}
}
