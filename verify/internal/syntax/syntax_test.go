package syntax

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"testing"

	"gitpf/verify/internal/terms"
)

func describe(f *Function) string {
	var calls, annotations []string
	for node := range f.Body.All(CallRole) {
		call, _ := node.Call()
		calls = append(calls, fmt.Sprint(call.Callee(), call.ArgTexts()))
	}
	for _, annotation := range f.Node.Annotations() {
		annotations = append(annotations, annotation.AnnotationName())
	}
	return fmt.Sprint(annotations, " ", f.QualifiedName(), f.Parameters, " ", len(f.Statements()), " ", calls)
}

func TestEveryLanguageFitsTheModel(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.go", "package a\nfunc (s *Store[T]) Put(k, v string, n ...int) error {\n// why\ns.db.Set(k, v)\nreturn nil\n}", "[] Store.Put[k v n] 2 [s.db.Set[k v]]"},
		{"a.js", "const put = async ({k, v: w}, n = d) => { await db.set(k, w); return 1 }", "[] put[k w n] 2 [db.set[k w]]"},
		{"a.ts", "class Store { @Log() put(k: Key, v = d): void { this.db.set(k, v) } }", "[Log] Store.put[k v] 1 [this.db.set[k v]]"},
		{"a.tsx", "function Row({k}: Props) { return <b>{show(k)}</b> }", "[] Row[k] 1 [show[k]]"},
		{"a.py", "class Store:\n  @a.b(1)\n  def put(self, k: Key, v=d, *r):\n    'doc'\n    self.db.set(k, v)\n", "[a.b] Store.put[k v r] 1 [self.db.set[k v]]"},
		{"a.rs", "impl<T> Put for Store<T> { #[inline]\nfn put(&self, k: Key) { self.db.set(k); assert_eq!(f(k, 1), 2); } }", "[inline] Store.put[k] 2 [self.db.set[k] assert_eq[f(k, 1) 2]]"},
		{"A.java", "class Store { @Override void put(Key k, int... v) { db.set(k, new Box<>(v)); } }", "[Override] Store.put[k v] 1 [db.set[k new Box<>(v)] Box[v]]"},
		{"a.rb", "class Store\n def put(k, v = d, n: 1)\n  @db.set k, v\n end\nend", "[] Store.put[k v n] 1 [@db.set[k v]]"},
		{"a.c", "static int *put(struct s *k, int v) { k->set(v); return 0; }", "[] put[k v] 2 [k.set[v]]"},
		{"a.cpp", "void Store::put(const Key& k, int v = d) { db::set<int>(k, v); }", "[] Store.put[k v] 1 [db.set[k v]]"},
		{"a.php", "<?php class Store { #[Test] function put(Key $k, $v = D) { $this->db->set($k, $v); } }", "[Test] Store.put[k v] 1 [this.db.set[k v]]"},
		{"A.cs", "class Store { [Fact] int Put(Key k, int v = D) => this.db?.Set<int>(k, null); }", "[Fact] Store.Put[k v] 1 [this.db.Set[k null]]"},
		{"a.swift", "extension Store {\n @Test func put(_ k: Key, to v: Int = d) async {\n let x = l[0]\n await db.set(k, nil)\n }\n}\n", "[Test] Store.put[k v] 2 [db.set[k nil]]"},
		{"a.sh", "put() {\n  # why\n  db set \"$1\"\n  return 0\n}\n", `[] put[] 2 [db[set "$1"]]`},
		{"a.bats", "@test \"puts a key\" {\n  run put k\n  [ \"$status\" -ne 1 ]\n}\n", `[] puts a key[] 2 [run[put k] assert_NotEqual["$status" 1]]`},
		{"a.vue", "<!-- <script>function no() {}</script> -->\n<script setup generic=\"T extends A<B>\">\nfunction put(k: T) { db.set(k) } // why</script>\n<p>it's</p>", "[] put[k] 1 [db.set[k]]"},
		{"a.astro", "---\nfunction put(k) { db.set(k) }\n---\n<script src=\"a.js\" />\n<p>function no() {}</p><script></script>", "[] put[k] 1 [db.set[k]]"},
		{"a.kt", "class Store {\n @Test fun put(k: Key, v: Int = d) {\n db.set(k, v)\n }\n}\n", "[Test] Store.put[k v] 1 [db.set[k v]]"},
	} {
		file := NewFile(c.path, c.source)
		if functions := file.Functions(); len(functions) != 1 || describe(functions[0]) != c.want {
			for _, function := range functions {
				t.Errorf("%s: got %s", c.path, describe(function))
			}
			t.Errorf("%s: want %s, in %s", c.path, c.want, file.Root())
		}
	}
}

func TestTablesNameOnlyKindsThatTheirGrammarsHave(t *testing.T) {
	// Languages that share a table have its kinds between them.
	kinds := map[string]string{}
	for _, language := range byEnding() {
		if language.Has(Grammar) {
			language.sitter()
			table := fmt.Sprint(language.roles)
			for _, symbol := range language.symbols {
				kinds[table] += " " + symbol.kind
			}
		}
	}
	for _, named := range commonRoles() {
		for kind := range strings.FieldsSeq(named) {
			if !terms.Mentions(fmt.Sprint(kinds), kind) {
				t.Errorf("no grammar has a node %s", kind)
			}
		}
	}
	for _, language := range languages() {
		for _, named := range language.roles {
			for kind := range strings.FieldsSeq(named) {
				if !terms.OneOf(kind, kinds[fmt.Sprint(language.roles)]) {
					t.Errorf("%s has no node %s", language.name, kind)
				}
			}
		}
	}
}

func TestFingerprintIgnoresFormattingAlone(t *testing.T) {
	for _, c := range []struct {
		path, a, b string
		same       bool
	}{
		{"a.js", `it('a', x => { expect(f({'k': 1.50})).toBe('it\'s') })`, "it(\"a\", (x) => {\r\n  // why\r\n  expect(f({ k: 1.5, })).toBe(\"it's\");\r\n});", true},
		{"a.py", "def t():\n  assert f(1,2) == 'a'\n", "def t():\n    assert (\n        f(1, 2,) == \"a\"\n    )\n", true},
		{"a.py", "def t():\n  if a:\n    b()\n  c()\n", "def t():\n  if a:\n    b()\n    c()\n", false},
		{"a.go", "package a\nfunc T() { check(1) }", "package a\nfunc T() { return; check(1) }", false},
		{"a.go", "package a\nvar x = (a + b) * c", "package a\nvar x = a + b*c", false},
		{"a.go", "package a\nvar x = \"a b\"", "package a\nvar x = \"a  b\"", false},
	} {
		a, b := NewFile(c.path, c.a).Root(), NewFile(c.path, c.b).Root()
		if (Fingerprint(a) == Fingerprint(b)) != c.same {
			t.Errorf("same should be %v:\n%q\n%q", c.same, a.Tokens(), b.Tokens())
		}
	}
}

func TestDeepNestingHasNoTree(t *testing.T) {
	file := NewFile("a.js", "x = "+strings.Repeat("[\n", 10_000)+strings.Repeat("]\n", 10_000))
	if file.Root() != nil || !strings.Contains(file.Problem(), "nested") {
		t.Errorf("problem: %q", file.Problem())
	}
}

func TestMalformedInputThatTakesTooMuchWorkHasNoTree(t *testing.T) {
	// The first makes the lexer read on to the end from each place, and the second makes the parser try each grouping.
	for name, piece := range map[string]string{"a.js": "/* ", "a.cs": "a<"} {
		file := NewFile(name, strings.Repeat(piece, 20_000))
		if file.Root() != nil || !strings.Contains(file.Problem(), "too much work") {
			t.Errorf("%s: problem: %q", name, file.Problem())
		}
	}
	if file := NewFile("a.js", strings.Repeat("f(a, [1, 2]);\n", 20_000)); file.Root() == nil {
		t.Errorf("a long file is refused: %s", file.Problem())
	}
}

func TestTheWorkOfAParseIsTheSameWhateverElseRuns(t *testing.T) {
	grammar, text := LanguageOf("a.cs").sitter(), strings.Repeat("class A { int F() => G(1, 2); }\n", 20)
	parses := func(work int) bool {
		_, problem := parse(grammar, text, int64(work))
		return problem == ""
	}
	least := sort.Search(workPerFile, parses)
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			if parses(least-1) || !parses(least) {
				t.Errorf("the limit is no longer %d", least)
			}
		})
	}
	all.Wait()
}

func TestSyntaxThatIsNewerThanItsGrammarParses(t *testing.T) {
	for name, source := range map[string]string{
		"a.cs":    "public sealed class Marker : Base;\ninternal interface IState;\nclass A { string s = $$\"\"\"\n{ {{{x}}} }\n\"\"\"; }\n",
		"b.cs":    "#region A\nclass A {}\n#endregion",
		"a.py":    "try:\n  f(t'{a}')\nexcept A, B, C:\n  pass\n",
		"a.swift": "func `adds two numbers`() async throws(Fault) {\n guard let n = try await sum() else { return }\n #expect(n == #\"2\"#)\n}\n",
	} {
		if root := NewFile(name, source).Root(); root == nil || root.Broken() {
			t.Errorf("%s: %s", name, root)
		}
	}
}

func TestATreeThatLostItsDeclarationsIsNotUsed(t *testing.T) {
	file := NewFile("a.cs", "class A {\n void F() {\n if (a) {\n b();\n c(\n d(\n")
	if file.Root() != nil || !strings.Contains(file.Problem(), "does not parse") {
		t.Errorf("problem: %q, in %s", file.Problem(), file.Root())
	}
}

func TestShapeKeepsWhatIsMasked(t *testing.T) {
	for _, c := range []struct {
		path, a, b string
		same       bool
	}{
		{"a.vue", "<p>Yes</p><script>f()</script>", "<p>No</p><script>f()</script>", false},
		{"a.svelte", "<script>f()</script><p>Yes</p>", "<script>f()</script><p>No</p>", false},
		{"a.svelte", "<p>Yes</p>", "<p>No</p>", false},
		{"a.vue", "<!-- a -->\n<script>f( )</script>", "<!-- b -->\n<script>f() // why\n</script>", true},
		{"a.py", "a = 1\nb = 2\nc = 3\n", "# why\na = 1\nb = (2)\n\nc = 3\n", true},
		{"a.py", "a = 1\nb = 2\n", "a = 1\nb = 2\nb = 2\n", false},
		{"a.py", "a = 1\nb = 2\n", "b = 2\na = 1\n", false},
		{"a.py", "a = 1\n", "", false},
		{"a.swift", "let a = f()", "let a = await f()", false},
		{"a.sh", "f a\ng b\n", "f a g b\n", false},
		{"a.sh", "f a\n", "f a ,\n", false},
		{"a.sh", "f a b\n", "# why\nf a \\\n  b\n", true},
	} {
		shape := func(text string) string { return NewFile(c.path, text).Root().Shape(func(*Node) bool { return false }) }
		if (shape(c.a) == shape(c.b)) != c.same {
			t.Errorf("same should be %v:\n%q\n%q", c.same, shape(c.a), shape(c.b))
		}
		if a, b := NewFile(c.path, c.a), NewFile(c.path, c.b); a.Root() != nil && b.Root() != nil && SameShape(a, b, func(*Node) bool { return false }) != c.same {
			t.Errorf("SameShape should be %v:\n%q\n%q", c.same, c.a, c.b)
		}
	}
}

// String shows the tree below the node, for tests and for writing tables.
func (n *Node) String() string {
	var parts []string
	for _, child := range n.Children() {
		parts = append(parts, child.String())
	}
	text := "(" + strings.TrimSpace(n.Kind()+" "+strings.Join(parts, " ")) + ")"
	if field := n.FieldName(); field != "" {
		return field + ":" + text
	}
	return text
}
