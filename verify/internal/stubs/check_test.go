package stubs

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

func TestScrambledCodeGivesFindingsOnlyInsideTheFile(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	pieces := []string{
		"{", "}", "(", ")", "[", "]", "<", ">", "\n", "\n  ", " ", ";", ",", "=", "=>", ":", ".", "@", `"`, "'", "`", "/*", `\`, "$", "é", "x", "501",
		"return ", "if ", "throw ", "class A ", "save(a) {", "func save(a int) {", "def save(a):", "function save(a) {", "x.add", "log.info", "await ",
		"// TODO: implement", "# TODO", `"not implemented"`, "// ... rest unchanged", "model A {", "CREATE TABLE a (", "const mockRows = [",
		"<script>", "</script>", "<p>Coming soon</p>", "@Entity class A {", "type A struct {\n", "class A(Base):",
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30), func(parts []string) string { return strings.Join(parts, "") })
	endings := rapid.SampledFrom(strings.Fields(".go .tsx .py .rs .java .kt .rb .php .cpp .cs .swift .sh .sql .prisma .vue .html"))
	rapid.Check(t, func(t *rapid.T) {
		name := "a" + endings.Draw(t, "ending")
		file := &review.File{Path: name, Old: syntax.NewFile(name, text.Draw(t, "old")), New: syntax.NewFile(name, text.Draw(t, "new"))}
		for _, found := range inspect(newChange(file)) {
			if found.Line < 1 || found.Line > max(1, file.New.LineCount()) {
				t.Fatalf("%v is outside the file", found.Finding)
			}
		}
		if found := inspect(newChange(&review.File{Path: name, Old: syntax.NewFile(name, file.New.Text), New: file.New})); len(found) > 0 {
			t.Fatalf("an unchanged file gave %v", found)
		}
	})
}
