package syntax

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func kotlinProbing() Probing {
	return Probing{Probe: kotlinProbe, KnockOut: kotlinKnockOut, Runtime: kotlinSetUp, Spares: isContract, Leaves: func(f *File) bool {
		// The runtime needs the JVM, and a script cannot reach an object at its end.
		set := kotlinSourceSet.FindStringSubmatch(f.Path)
		return !strings.HasSuffix(f.Path, ".kt") || set != nil && !terms.OneOf(set[1], "jvm android desktop")
	}}
}

var kotlinSourceSet = lazy.Regexp(`(?:^|/)src/(\w+)Main/`)

// isContract tells what has to stay a function's first statement, and is never run.
func isContract(n *Node) bool {
	return n.Is(CallRole) && n.Parent.Parent.Kind() == "function_body" && terms.LastName(n.Children()[0].Text()) == "contract"
}

// kotlinProbe only puts text before a node. Where one expression must stay one, it becomes the else of an if that
// never holds: unlike a lambda or a call, that keeps its expected type, its smart casts and its tail calls.
func kotlinProbe(n *Node, h Hook) (Patch, bool) {
	const declarations = "function_declaration class_declaration object_declaration type_alias lambda_parameters label annotation"
	if !n.Named || n.Is(Block, Comment) || terms.OneOf(n.Kind(), declarations) {
		return Patch{}, false
	}
	before := n.tokenBefore()
	var takes bool
	switch {
	case opensBranch(before) && (n.Parent == before.Parent || n.Parent.Is(Block, Lambda)):
		// The grammar may end a loop at its head, and take the body for the next statement.
		takes = n.Line() > before.Parent.Line()
	case n.Parent.Is(Block), n.Parent.Kind() == "lambda_literal":
		isBare := n.Kind() == "property_declaration" && !n.hasToken("=") && !strings.Contains(n.Text(), " by ")
		// The grammar may split a statement that it misreads.
		starts := before.EndLine() < n.Line() || terms.OneOf(before.Text(), "{ ; ->")
		return around(n, h.fill("$N.hit($I); "), ""), starts && !isBare && !isContract(n)
	case n.Parent.Kind() == "function_body":
		takes = true
	case n.Parent.Kind() == "when_entry":
		takes = before.Text() == "->" && n.Line() > n.Parent.Parent.Line()
	}
	return around(n, h.fill(" if ($N.hit($I)) $N.never() else "), ""), takes && !strings.HasPrefix(n.Text(), "{")
}

// opensBranch tells the token that the body of an if or a loop follows.
func opensBranch(token *Node) bool {
	return token != nil && token.Parent.Is(If, Loop) && (terms.OneOf(token.Text(), "else do") || token.Text() == ")" && token.Parent.Kind() != "do_while_statement")
}

func kotlinKnockOut(f *Function, h Hook) (patches []Patch) {
	body := f.Node.Child(Wrapper)
	if f.Node.Kind() != "function_declaration" || len(body.Children()) != 1 || f.Name == "hashCode" || f.Node.Broken() {
		return nil
	}
	var declared string
	for _, child := range f.Node.Children() {
		if child.Kind() == "modifiers" && terms.Mentions(child.Text(), "tailrec") {
			return nil
		} else if child.Previous().Text() == ":" {
			declared = child.Text()
		}
	}
	values := kotlinReturned(f)
	switch inner := body.Children()[0]; {
	case declared == "Nothing", strings.Contains(declared, "->"):
		return nil
	case !inner.Is(Block):
		values = append([]*Node{inner}, values...)
	case declared == "" || declared == "Unit":
		if slices.ContainsFunc(inner.Children(), isContract) {
			return nil
		}
		return []Patch{insertAt(inner.Start+1, h.fill(" if ($N.skips($I)) return; "))}
	}
	for _, value := range values {
		switch {
		case value.Is(Null, Throw, Lambda), value.Kind() == "object_literal", terms.StartsWithAny(value.Text(), "TODO(", "error(", "::"):
		case kotlinGoesOn.MatchString(value.File.Text[value.endOfCode():]):
			return nil
		default:
			patches = append(patches, around(value, h.fill(" $N.pass($I, "), ")"))
		}
	}
	return patches
}

// kotlinGoesOn matches after an expression whose end the grammar put too early.
var kotlinGoesOn = lazy.Regexp(`\A(?:[ \t]*(?:[-+*%<>=!(\[{]|/[^/*]|(?:as|is|in)\b)|\s*(?:\.|\?[.:]|&&|\|\|))`)

// kotlinReturned lists the values that leave a function by a return, from its lambdas too.
func kotlinReturned(f *Function) (values []*Node) {
	f.Body.Walk(func(n *Node) bool {
		if label := n.Field("label"); n.Is(Return) && (label == nil || label.Text() == f.Name && n.Enclosing(Lambda, FunctionRole) == f.Node) {
			values = append(values, slices.DeleteFunc(n.Children(), func(value *Node) bool { return value == label || value.Line() > n.Line() })...)
		}
		return !n.Is(FunctionRole, ClassRole) && n.Kind() != "anonymous_function"
	})
	return values
}

func kotlinSetUp(f *File, r Runtime) []Patch {
	// A public inline function may only call what is published.
	visibility := "private"
	if terms.Mentions(f.Text, "inline") {
		visibility = "@kotlin.PublishedApi internal"
	}
	quote := func(text string) string { return strings.ReplaceAll(quoteUTF16(text), "$", `\$`) }
	return []Patch{f.appended(`@kotlin.Suppress("UNCHECKED_CAST") ` + visibility + r.fill(kotlinRuntime, quote))}
}

// It names every type in full, since the package may have its own. A collection gives way only to
// one of its own class, or where its class is hidden and so cannot be the declared type.
const kotlinRuntime = ` object $N {
  private val seen = kotlin.BooleanArray($COUNT + 1)
  private val chosen = try {
    java.io.FileInputStream($SWITCH).use { it.reader().readText().toInt() }
  } catch (ignored: java.lang.Exception) { -1 }

  private fun log(slot: kotlin.Int, id: kotlin.Int) {
    if (seen[slot]) return
    try {
      java.io.FileOutputStream($LOG, true).use { it.write((id.toString() + "\n").toByteArray()) }
    } catch (ignored: java.lang.Exception) {}
    seen[slot] = true
  }

  fun hit(id: kotlin.Int): kotlin.Boolean {
    log(id - $FIRST, id)
    return false
  }

  fun never(): kotlin.Nothing = throw java.lang.IllegalStateException()

  fun skips(id: kotlin.Int): kotlin.Boolean {
    if (id == chosen) log($COUNT, $WRONG)
    return id == chosen
  }

  fun <T> pass(id: kotlin.Int, value: T): T {
    if (id != chosen) return value
    val wrong = fitting(value, 0)
    if (wrong !== value) log($COUNT, $WRONG)
    return wrong as T
  }

  private fun fitting(value: kotlin.Any?, depth: kotlin.Int): kotlin.Any? =
    try { if (value == null || depth > 4) value else other(value, depth) } catch (ignored: java.lang.Exception) { value }

  private fun other(value: kotlin.Any, depth: kotlin.Int): kotlin.Any? {
    val type = value.javaClass
    val isHidden = !java.lang.reflect.Modifier.isPublic(type.modifiers) && type.name.startsWith("java.util.") ||
      type.name.startsWith("kotlin.collections.") && type.simpleName != "ArrayDeque"
    return when {
      value is kotlin.Boolean -> !value
      value is kotlin.String -> if (value == $TEXT) "" else $TEXT
      value is kotlin.Char -> if (value == '0') '1' else '0'
      value is kotlin.Number -> type.getConstructor(kotlin.String::class.java).newInstance(if (value.toDouble() == 0.0) "1" else "0")
      value is kotlin.Enum<*> -> (if (type.isEnum) type.enumConstants else type.superclass.enumConstants).let { it[(value.ordinal + 1) % it.size] }
      type.isArray -> java.lang.reflect.Array.newInstance(type.componentType, 0)
      value is java.util.SortedSet<*> || value is java.util.SortedMap<*, *> -> type.getConstructor().newInstance()
      isHidden && value is kotlin.collections.List<*> -> java.util.ArrayList<kotlin.Any?>()
      isHidden && value is kotlin.collections.Set<*> -> java.util.LinkedHashSet<kotlin.Any?>()
      isHidden && value is kotlin.collections.Map<*, *> -> java.util.LinkedHashMap<kotlin.Any?, kotlin.Any?>()
      value is kotlin.collections.Collection<*> || value is kotlin.collections.Map<*, *> -> type.getConstructor().newInstance()
      else -> copied(value, depth)
    }
  }

  private fun copied(value: kotlin.Any, depth: kotlin.Int): kotlin.Any? {
    val copy = value.javaClass.declaredMethods.firstOrNull { it.name == "copy" } ?: return value
    val old = kotlin.Array<kotlin.Any?>(copy.parameterTypes.size) {
      value.javaClass.getDeclaredMethod("component" + (it + 1)).apply { isAccessible = true }.invoke(value)
    }
    val fields = kotlin.Array<kotlin.Any?>(old.size) { fitting(old[it], depth + 1) }
    copy.isAccessible = true
    return if (old.indices.all { fields[it] === old[it] }) value else copy.invoke(value, *fields)
  }
}`
