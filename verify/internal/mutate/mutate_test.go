package mutate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitpf/verify/internal/review"
)

func mutantsOf(name, old, now string) []Mutant {
	file := &review.File{Path: name}
	file.Old, _ = review.Decode(name, []byte(old))
	file.New, _ = review.Decode(name, []byte(now))
	return Find(file)
}

func TestMutants(t *testing.T) {
	for _, c := range []struct {
		name, old, now string
		// want pairs each mutant's original text with its replacement.
		want []string
	}{
		{"a.go", "", "package a\nfunc f(é int) bool {\n\tsave(é,\n\t\té)\n\tlog.Print(1)\n\treturn é < 9\n}\n",
			[]string{"save(é,\n\t\té)", "if false { save(é,\n\t\té) }", "<", "<=", "9", "10"}},
		{"a.ts", "let a = 1\n", "let a = 1\ntype T = true\nlet b = a === 0x10 || 1.5 // 3 > 2\n", []string{"===", "!==", "||", "&&", "1.5", "2.5"}},
		{"a.py", "", "def f(a):\n    a.save()\n    return a is not None and True\nif __name__ == '__main__':\n    f(1)\n",
			[]string{"a.save()", "pass", "is not", "is", "and", "or", "True", "False"}},
		{"a.rs", "", "fn f(v: Vec<u8>) -> bool { go(); x > 1u8 }\n#[cfg(test)]\nmod tests { fn t() { f(2); } }\n", []string{"go();", ";", "x >", "x >=", "1u8", "2u8"}},
		{"a.rb", "", "def f(a)\n  a.save\n  a != true\nend\n", []string{"a.save", "nil", "!=", "==", "true", "false"}},
		{"A.java", "", "class A { void f() { if (a <= b) go(); } }\n", []string{"<=", "<", "go();", ";"}},
		{"a.kt", "", "fun f(a: Int) {\n    go()\n    val b = a == 1\n}\n", []string{"go()", "Unit", "==", "!=", "1", "2"}},
		{"a.php", "", "<?php\nfunction f($a) { return $a !== TRUE; }\n", []string{"!==", "===", "TRUE", "FALSE"}},
		{"a.c", "", "int f(int a) { return a >= 010; }\n", []string{">=", ">"}},
		{"a_test.go", "", "package a\nvar a = 1\n", nil},
	} {
		for _, saved := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			var got, want []string
			for _, mutant := range mutantsOf(c.name, c.old, saved(c.now)) {
				mutated, _ := mutant.Apply([]byte(saved(c.now)))
				got = append(got, string(mutated))
			}
			for pair := range slices.Chunk(c.want, 2) {
				want = append(want, saved(strings.Replace(c.now, pair[0], pair[1], 1)))
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, want)
			}
		}
	}
}

func TestLatin1KeepsItsBytes(t *testing.T) {
	const source = "a = 1 # caf\xe9\nb = ['\xe9', 2]\n"
	mutants := mutantsOf("a.py", "", source)
	if got, _ := mutants[0].Apply([]byte(source)); string(got) != strings.Replace(source, "1", "2", 1) {
		t.Errorf("got %q", got)
	}
	if got, applied := mutants[1].Apply([]byte(source)); applied {
		t.Errorf("applied at a shifted offset: %q", got)
	}
}

func TestSpreadTakesFilesAndLinesInTurns(t *testing.T) {
	var got []string
	for _, mutant := range Spread([][]Mutant{mutantsOf("b.js", "", "a = 1\n"), nil, mutantsOf("a.js", "", "a = [1, 2]\nb = 3\n")}) {
		got = append(got, fmt.Sprint(mutant.Path, ":", mutant.Line))
	}
	if want := []string{"a.js:1", "b.js:1", "a.js:2", "a.js:1"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
