package planyaml_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gitpf/internal/planyaml"
	"gitpf/internal/testkit"
)

func TestReadKeepsTextAsWritten(t *testing.T) {
	t.Parallel()
	v, err := planyaml.Read("base: &base {wave: 1, plan: 9}\nDepends_On: a, b,\nfiles: [\"x, y\", z]\nown:\n  <<: *base\n  plan: 08\nphase: 2.10\n")
	testkit.NoError(t, err)
	testkit.Equal(t, "a version", v.Get("phase").Text, "2.10")
	testkit.Equal(t, "its line", v.Get("phase").Line, 7)
	testkit.Equal(t, "a text of names", v.Get("dependson").Words(), []string{"a", "b"})
	testkit.Equal(t, "a list of names", v.Get("files").Words(), []string{"x, y", "z"})
	testkit.Equal(t, "a merged map", v.Get("own").String(), "plan: 08, wave: 1")
}

func TestAFaultNamesItsLine(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"a_b: 1\nx: 2\nA-B: 3\n":                            "line 3: A-B is given twice",
		"a: 1\nb: *gone\n":                                  "line 2: *gone is an alias with no anchor: put text in quotes",
		"a: " + strings.Repeat("[", 33):                     "line 1: nested more than 32 levels deep",
		"a: 1\nb: " + strings.Repeat("x", planyaml.MaxSize): "line 2: the YAML is over 1 MB",
	} {
		_, err := planyaml.Read(source)
		testkit.Equal(t, "error", fmt.Sprint(err), want)
	}
}

func TestAliasesCannotExpandWithoutBound(t *testing.T) {
	t.Parallel()
	source := "k0: &k0 text\n"
	for i := range 20 {
		source += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
	}
	_, err := planyaml.Read(source)
	if fault, ok := errors.AsType[*planyaml.Error](err); !ok || !fault.TooLarge {
		t.Errorf("got %v, want it too large", err)
	}
}

func TestQuoteProse(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ written, key, want string }{
		{"truths:\n  - Note: it's kept # a remark", "truths", "Note: it's kept"},
		{"provides: @scope/name: the API\n  and more", "provides", "@scope/name: the API and more"},
		{`pattern: "fetch\(.*\d"`, "pattern", `fetch\(.*\d`},
		{"pattern: [a-z]+", "pattern", "[a-z]+"},
		{"min_lines: 30 (about)\n</task>", "minlines", "30"},
	} {
		v, err := planyaml.Read(strings.Join(planyaml.QuoteProse(strings.Split(c.written, "\n")), "\n"))
		testkit.NoError(t, err)
		testkit.Equal(t, c.written, v.Get(c.key).String(), c.want)
	}
}

func TestPartsLeaveOtherLanguagesOut(t *testing.T) {
	t.Parallel()
	lines := []string{"---", "a: 1", "---", "```go", "x := 1", "```", "```YAML", "b: 2", "```", "prose"}
	testkit.Equal(t, "parts", planyaml.Parts(lines), []planyaml.Part{{From: 1, To: 2}, {From: 7, To: 8, Fenced: true}, {From: 9, To: 10}})
}
