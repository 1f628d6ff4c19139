package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// replay lays a project whose program is a script, first on the PATH.
func replay(t *testing.T, program, script string, files tree) Options {
	t.Helper()
	files["bin/"+program] = "#!/bin/sh\n" + script
	o := lay(t, files)
	if err := os.Chmod(filepath.Join(o.Root, "bin", program), 0o755); err != nil {
		t.Fatal(err)
	}
	o.Env = append(o.Env, "PATH="+filepath.Join(o.Root, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return o
}

func TestGradleAndDotnetAreDetected(t *testing.T) {
	const newMode = `{"test": {"runner": "Microsoft.Testing.Platform"}}`
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{"settings.gradle.kts": ""}, "gradle test --continue"},
		{tree{"build.gradle": "", "gradlew": ""}, "sh gradlew test --continue"},
		{tree{"A.slnx": ""}, "dotnet test"},
		{tree{"A.csproj": `<PackageReference Include="xunit"/>`}, "dotnet test"},
		{tree{"A.csproj": ""}, ""},
		{tree{"A b.sln": "", "A.Mobile.sln": ""}, "dotnet test 'A b.sln'"},
		{tree{"A.sln": "", "A.csproj": "", "global.json": newMode}, "dotnet test --solution A.sln"},
		{tree{"A.csproj": "", "tests/A.Tests/A.Tests.fsproj": ""}, "dotnet test tests/A.Tests/A.Tests.fsproj"},
	} {
		if got, _ := Detect(lay(t, c.files).Root); got.Command != c.want {
			t.Errorf("%v: got %+v, want %q", c.files, got, c.want)
		}
	}
}

func TestGradleGetsItsInitScriptOnlyWhereItIsStarted(t *testing.T) {
	for command, want := range map[string]string{
		"./gradlew test": "./gradlew! test",
		"chmod +x ./gradlew && CI=1 sh gradlew test": "chmod +x ./gradlew && CI=1 sh gradlew! test",
		"(cd a; ../gradlew check)":                   "(cd a; ../gradlew! check)",
		"cd tools/gradle && make":                    "cd tools/gradle && make",
	} {
		if got := gradleByPath.ReplaceAllString(command, "${1}!${2}"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func gradleFailure(lines ...string) string {
	return "\nFAILURE: Build failed with an exception.\n\n* What went wrong:\n" + strings.Join(lines, "\n") + "\n\n* Try:\n"
}

func TestGradleOutput(t *testing.T) {
	run := func(said, status string) (Result, error) {
		o := replay(t, "gradle", `sed "s|ROOT|$PWD|" said; exit `+status, tree{"said": said, "src/A b.java": "", "src/A b.kt": ""})
		return Run(t.Context(), Suite{Command: "gradle test"}, o)
	}
	const compiling = "Execution failed for task ':compileTestJava'."
	result, _ := run("ROOT/src/A b.java:5: error: cannot find symbol\n"+gradleFailure(compiling, "> Compilation failed; see the compiler output below."), "1")
	wantUnbuilt(t, result, "cannot find symbol", "src/A b.java")
	result, _ = run("e: file://src/A%20b.kt:3:5 Unresolved reference\n"+gradleFailure(compiling, "> A failure occurred", "   > Compilation error. See log for more details"), "1")
	wantUnbuilt(t, result, "Unresolved reference", "src/A b.kt")

	_, err := run(gradleFailure(compiling, "> Could not resolve all files for configuration ':testCompileClasspath'."), "1")
	wantUnchecked(t, err, codeNotFound)
	for _, state := range []string{"UP-TO-DATE", "FROM-CACHE"} {
		_, err = run("> Task :lib:test "+state+"\n", "0")
		wantUnchecked(t, err, codeNotRun)
	}
	result, err = run(gradleFailure("Execution failed for task ':test'.", "> Process 'Gradle Test Executor 1' finished with non-zero exit value 3"), "1")
	if err != nil || result.BuildFailed || !strings.Contains(result.Cause, "exit value 3") {
		t.Errorf("a worker that ended: got %+v, %v", result, err)
	}
}

func TestClassesOfFiles(t *testing.T) {
	root := lay(t, tree{
		"a/Base.kt": "package a\nabstract class Base\nclass Second", "a/Heir.kt": "package a\nclass Heir : Base()",
		"a/Late.kt": "package a\nclass Late : Heir()", "a/Other.kt": "package a\nclass Other", "b/Other.kt": "package b\nclass Other",
	}).Root
	files := readClassFiles(root, "**/*.kt")
	wanted, others, ok := files.split(root, []string{filepath.Join(root, "a/Base.kt")})
	if !ok || !slices.Equal(wanted, []string{"Base", "Second", "Heir", "Late"}) || !slices.Equal(others, []string{"Other", "Other"}) {
		t.Errorf("wanted %v, others %v", wanted, others)
	}
	if _, _, ok := files.split(root, []string{filepath.Join(root, "a.feature")}); ok {
		t.Error("narrowed to a file that has no class")
	}
	for class, want := range map[string]string{"a.Second$Inner": "a/Base.kt", "b.Other": "b/Other.kt"} {
		if got := files.declaring(class); got != filepath.Join(root, want) {
			t.Errorf("%s is in %s, want %s", class, got, want)
		}
	}
}

func TestGradleResults(t *testing.T) {
	line := func(task, result string, names ...string) string {
		levels := `{"name": "Gradle Test Executor 1"}, {"name": "p.C", "className": "p.C"}`
		for _, name := range names {
			levels += `, {"name": "` + name + `", "className": "p.C"}`
		}
		return `{"task": "` + task + `", "result": "` + result + `", "levels": [` + levels + "]}\n"
	}
	var found findings
	err := readGradle(&found, place{root: t.TempDir()}, strings.NewReader("{}\n"+
		line(":test", "SUCCESS", "a(int)", "a(int)[1]")+line(":test", "FAILURE", "b(int)", "b(int)[1]")+
		line(":lib:test", "SKIPPED", "a(int)", "a(int)[1]")+line(":test", "SUCCESS", "d()", "d()[1]", "d()[1][2]")+
		line(":test", "SUCCESS", "a cart", "is empty")))
	if err != nil {
		t.Fatal(err)
	}
	wantTests(t, found.result(), "passed p.C::a(int)/1", "failed p.C::b(int)/1", "skipped :lib:test p.C::a(int)/1", "passed p.C::d()/1/2", "passed p.C::a cart/is empty")
}
