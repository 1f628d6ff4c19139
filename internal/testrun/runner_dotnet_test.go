package testrun

import (
	"maps"
	"strings"
	"testing"
)

func TestDotnetIsAskedInItsPlatformsWay(t *testing.T) {
	// It writes a report where it is told to, and rejects an option that no extension of its knows.
	const script = `echo "ARGS $*"
case "$(cat known 2>&1) $*" in none*--report-trx*) echo "Unknown option '--report-trx'"; exit 5 ;; esac
for word; do [ "$last" != --results-directory ] || { cp saved "$word/a.trx"; echo "Results File: $(cd "$word"; pwd)/a.trx"; }; last=$word; done`
	newMode := `{"test": {"runner": "Microsoft.Testing.Platform"}}`
	for _, c := range []struct {
		files         tree
		command, want string
		named         bool
	}{
		{nil, "dotnet test", "test --filter FullyQualifiedName~C --logger trx --results-directory", true},
		{nil, "dotnet test --filter Fast --results-directory . -l trx", "test --filter Fast --results-directory . -l trx\n", true},
		{tree{"global.json": newMode}, "dotnet test", "test --report-trx --results-directory", true},
		{tree{"global.json": newMode, "T/T.csproj": `Include="xunit.v3"`}, "dotnet test", "test --report-xunit-trx --results-directory", true},
		{tree{"global.json": newMode, "known": "none"}, "dotnet test", "test\n", false},
		{tree{"T/T.csproj": `<Project Sdk="MSTest.Sdk/3.8.0"/>`}, "dotnet test", "test -- --report-trx --results-directory", true},
	} {
		files := tree{
			"T/T.csproj": `Include="NUnit"`, "T/C.cs": "class C {}", "T/D.cs": "class D {}",
			"saved": trx(`<UnitTestResult testId="1" testName="Adds" outcome="Failed"/>`, ""),
		}
		maps.Copy(files, c.files)
		o := replay(t, "dotnet", script, files)
		o.Only = []string{"T/C.cs"}
		result := mustRun(t, c.command, o)
		if !strings.Contains(result.Output+"\n", "ARGS "+c.want) || result.Named != c.named || (len(result.Failures()) == 1) != c.named {
			t.Errorf("%+v: got %+v", c, result)
		}
	}
}

func TestDotnetErrors(t *testing.T) {
	run := func(said string) (Result, error) {
		o := replay(t, "dotnet", `sed "s|ROOT|$PWD|g" said; exit 1`, tree{"said": said + " [ROOT/T.csproj]\n", "A.cs": ""})
		return Run(t.Context(), Suite{Command: "dotnet test"}, o)
	}
	result, _ := run("ROOT/A.cs(6,47): error CS0117: 'Calc' does not contain a definition for 'Half'")
	wantUnbuilt(t, result, "CS0117", "A.cs")
	for _, said := range []string{"ROOT/T.csproj : error NU1101: Unable to find package xunit.", "/sdk/a.targets(1,5): error NETSDK1045: The current .NET SDK does not support it."} {
		_, err := run(said)
		wantUnchecked(t, err, codeNotFound)
	}
	if result, err := run("ROOT/A.cs(1,1): error SA1600: Elements should be documented"); err != nil || result.BuildFailed || !result.Unexplained {
		t.Errorf("an analyzer's error: got %+v, %v", result, err)
	}
}
