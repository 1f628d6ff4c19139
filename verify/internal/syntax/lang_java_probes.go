package syntax

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func javaProbing() Probing {
	return Probing{Probe: javaProbe, KnockOut: javaKnockOut, Runtime: func(f *File, r Runtime) []Patch {
		return []Patch{f.appended(r.fill(javaRuntime, quoteUTF16))}
	}}
}

func javaProbe(n *Node, h Hook) (Patch, bool) {
	const statements = "expression_statement local_variable_declaration return_statement throw_statement assert_statement yield_statement " +
		"break_statement continue_statement if_statement switch_expression for_statement enhanced_for_statement while_statement do_statement " +
		"synchronized_statement try_with_resources_statement"
	const hit = "$N.hit($I); "
	switch {
	case n.Parent.Is(Lambda) && n.FieldName() == "body":
		// Only the types tell whether a call or an assignment gives the lambda's result. They count with the statement around them.
		return around(n, h.fill("{ "+hit+"return "), "; }"), !n.Is(Block, CallRole, Assignment, Lambda) && n.Kind() != "update_expression"
	case n.Kind() == "explicit_constructor_invocation":
		return around(n, "", h.fill(" "+hit)), true
	case !n.Named, !terms.OneOf(n.Kind(), statements), n.Kind() == "local_variable_declaration" && !strings.Contains(n.Text(), "="):
		return Patch{}, false
	}
	for n.Parent.Kind() == "labeled_statement" {
		n = n.Parent
	}
	switch inRule := n.Parent.Kind() == "switch_rule"; {
	case inRule && !n.Is(Throw) && !isJavaStatement(n.Enclosing(Switch)):
		return around(n, h.fill("{ "+hit+"yield "), " }"), true
	case inRule, isJavaStatement(n) && n.isBranch():
		return around(n, h.fill("{ "+hit), " }"), true
	}
	return around(n, h.fill(hit), ""), isJavaStatement(n)
}

func isJavaStatement(n *Node) bool {
	return n.Parent.Is(Block) || terms.OneOf(n.Parent.Kind(), "switch_block_statement_group labeled_statement") || n.isBranch() && n.Parent.Kind() != "ternary_expression"
}

var typeArguments = lazy.Regexp(`<.*>`)

func javaKnockOut(f *Function, h Hook) (patches []Patch) {
	result := oneLine(f.Node.Field("type").Text())
	raw, opening := typeArguments.ReplaceAllString(result, ""), ""
	switch {
	case result == "" || f.Name == "hashCode" || f.Node.Field("dimensions") != nil || terms.HoldsAny(result, "@", "/") || isTypeVariable(f.Node, strings.TrimRight(raw, "[] ")):
		return nil
	case result == "void":
		return []Patch{insertAt(f.Body.Start+1, h.fill(" if ($N.skips($I)) return; "))}
	case terms.OneOf(result, "byte short char"):
		// A constant may be returned as one of these, but not passed.
		opening = h.fill(" (" + result + ") $N.intOf($I, ")
	case terms.OneOf(result, "boolean int long float double"):
		opening = h.fill(" $N." + result + "Of($I, ")
	default:
		opening = h.fill(" $N.<") + result + h.fill(">pass($I, ") + raw + ".class, "
	}
	for _, value := range f.results() {
		patches = append(patches, around(value, opening, ")"))
	}
	return patches
}

func isTypeVariable(n *Node, name string) bool {
	return n != nil && (isTypeVariable(n.Parent, name) ||
		slices.ContainsFunc(n.Field("type_parameters").Children(), func(one *Node) bool { return one.Child(Identifier).Text() == name }))
}

// It builds with Java 8, and so finds records by reflection.
const javaRuntime = `@java.lang.SuppressWarnings({"unchecked", "rawtypes"})
final class $N {
  private static final boolean[] SEEN = new boolean[$COUNT + 1];
  private static final int CHOSEN = chosen();

  private $N() {}

  private static int chosen() {
    try (java.io.BufferedReader file = new java.io.BufferedReader(new java.io.InputStreamReader(new java.io.FileInputStream($SWITCH), "UTF-8"))) {
      return java.lang.Integer.parseInt(file.readLine());
    } catch (java.lang.Exception ignored) {
      return -1;
    }
  }

  private static void log(int slot, int id) {
    if (SEEN[slot]) return;
    try (java.io.OutputStream log = new java.io.FileOutputStream($LOG, true)) {
      log.write((id + "\n").getBytes("UTF-8"));
    } catch (java.lang.Exception ignored) {
      // There is no file system.
    }
    SEEN[slot] = true;
  }

  static void hit(int id) { log(id - $FIRST, id); }

  static boolean skips(int id) {
    if (id == CHOSEN) log($COUNT, $WRONG);
    return id == CHOSEN;
  }

  static boolean booleanOf(int id, boolean value) { return skips(id) != value; }
  static int intOf(int id, int value) { return !skips(id) ? value : value == 0 ? 1 : 0; }
  static long longOf(int id, long value) { return !skips(id) ? value : value == 0 ? 1 : 0; }
  static float floatOf(int id, float value) { return !skips(id) ? value : value == 0 ? 1 : 0; }
  static double doubleOf(int id, double value) { return !skips(id) ? value : value == 0 ? 1 : 0; }

  static <T> T pass(int id, java.lang.Class type, T value) {
    if (id != CHOSEN) return value;
    if (value instanceof java.util.concurrent.CompletableFuture && type.isAssignableFrom(java.util.concurrent.CompletableFuture.class)) {
      return (T) ((java.util.concurrent.CompletableFuture) value).thenApply(result -> result == null ? null : pass(id, result.getClass(), result));
    }
    java.lang.Object other = fitting(type, value, 0);
    if (other != value) log($COUNT, $WRONG);
    return (T) other;
  }

  private static java.lang.Object fitting(java.lang.Class type, java.lang.Object value, int depth) {
    try {
      java.lang.Object other = value == null || depth > 4 ? value : other(value, depth);
      return type.isPrimitive() || type.isInstance(other) ? other : value;
    } catch (java.lang.Exception ignored) {
      return value;
    }
  }

  private static java.lang.Object other(java.lang.Object value, int depth) throws java.lang.Exception {
    java.lang.Class<?> type = value.getClass();
    if (value instanceof java.lang.Boolean) return !(java.lang.Boolean) value;
    if (value instanceof java.lang.String) return value.equals($TEXT) ? "" : $TEXT;
    if (value instanceof java.lang.Character) return value.equals('0') ? '1' : '0';
    if (value instanceof java.lang.Number) {
      java.lang.String digit = ((java.lang.Number) value).doubleValue() == 0 ? "1" : "0";
      return type.getConstructor(java.lang.String.class).newInstance(digit);
    }
    if (value instanceof java.lang.Enum) {
      java.lang.Object[] all = ((java.lang.Enum) value).getDeclaringClass().getEnumConstants();
      return all[(((java.lang.Enum) value).ordinal() + 1) % all.length];
    }
    if (type.isArray()) return java.lang.reflect.Array.newInstance(type.getComponentType(), 0);
    if (value instanceof java.util.SortedSet) return new java.util.TreeSet(((java.util.SortedSet) value).comparator());
    if (value instanceof java.util.SortedMap) return new java.util.TreeMap(((java.util.SortedMap) value).comparator());
    if (value instanceof java.util.Set) return new java.util.LinkedHashSet();
    if (value instanceof java.util.Map) return new java.util.LinkedHashMap();
    if (value instanceof java.util.Queue) return new java.util.LinkedList();
    if (value instanceof java.util.Collection) return new java.util.ArrayList();
    if (value instanceof java.util.Optional && ((java.util.Optional) value).isPresent()) {
      java.lang.Object old = ((java.util.Optional) value).get(), inner = fitting(old.getClass(), old, depth + 1);
      return inner == old ? value : java.util.Optional.of(inner);
    }
    java.lang.Object[] parts = (java.lang.Object[]) java.lang.Class.class.getMethod("getRecordComponents").invoke(type);
    if (parts == null) return value;
    java.lang.Class[] types = new java.lang.Class[parts.length];
    java.lang.Object[] fields = new java.lang.Object[parts.length];
    boolean changed = false;
    for (int i = 0; i < parts.length; i++) {
      java.lang.reflect.Field field = type.getDeclaredField((java.lang.String) parts[i].getClass().getMethod("getName").invoke(parts[i]));
      field.setAccessible(true);
      java.lang.Object old = field.get(value);
      types[i] = field.getType();
      fields[i] = fitting(types[i], old, depth + 1);
      changed |= fields[i] != old;
    }
    java.lang.reflect.Constructor<?> constructor = type.getDeclaredConstructor(types);
    constructor.setAccessible(true);
    return changed ? constructor.newInstance(fields) : value;
  }
}`
