package syntax

import (
	"strings"

	"gitpf/verify/internal/terms"
)

func phpProbing() Probing {
	return Probing{Probe: phpProbe, KnockOut: phpKnockOut, Runtime: phpSetUp}
}

// phpProbe counts on hit giving null. A space leads, since a keyword and a backslash would make one name.
func phpProbe(n *Node, h Hook) (Patch, bool) {
	const statements = "expression_statement return_statement echo_statement unset_statement exit_statement break_statement continue_statement goto_statement " +
		"if_statement switch_statement for_statement foreach_statement while_statement do_statement"
	inExpression := func(value *Node) Patch { return around(value, h.fill(` \$N_hit($I) ?? (`), ")") }
	switch {
	case !n.Named:
		return Patch{}, false
	case n.Parent.Kind() == "arrow_function" && n.FieldName() == "body":
		return inExpression(n), !n.Is(Lambda) && !givesReference(n.Parent)
	case n.FieldName() == "return_expression":
		return inExpression(n), n.Line() > n.Enclosing(Switch).Line()
	case n.Kind() == "else_if_clause" && len(n.Field("condition").Children()) == 1:
		return inExpression(n.Field("condition").Children()[0]), true
	case !terms.OneOf(n.Kind(), statements), n.Previous().Kind() == "ERROR":
		return Patch{}, false
	case n.tokenBefore().Text() == "<?=":
		return around(n, h.fill(` \$N_hit($I), `), ""), true
	}
	// This is one statement, so it needs no braces and no end: ?> may be that.
	return around(n, h.fill(` if (\$N_hit($I)); else `), ""), !phpDeclares(n)
}

// phpDeclares tells a file's imports, its constants, and the settings that it returns.
func phpDeclares(n *Node) bool {
	inner := n.Unwrap()
	return n.Enclosing(FunctionRole, Lambda, Loop, If) == nil &&
		(inner.Is(Assignment, Return) || terms.StartsWithAny(inner.Kind(), "require", "include") || inner.Field("function").Text() == "define")
}

func givesReference(function *Node) bool {
	for child := range function.AllChildren() {
		if child.Kind() == "reference_modifier" {
			return true
		}
	}
	return false
}

func phpKnockOut(f *Function, h Hook) (patches []Patch) {
	declared := strings.ToLower(f.Node.Field("return_type").Text())
	// In int|false, true is no value of the type.
	closing := "), true)"
	if terms.AnyOf(terms.Names(declared), "true false") {
		closing = "), false)"
	}
	pass := func(value *Node) Patch { return around(value, h.fill(` \$N_pass($I, (`), closing) }
	switch {
	case terms.OneOf(strings.ToLower(f.Name), "__construct __destruct __clone __wakeup __unserialize"), declared == "never", givesReference(f.Node), f.Body.Is(Lambda),
		len(f.own(func(n *Node) bool { return n.Kind() == "yield_expression" })) > 0:
		return nil
	case !f.Body.Is(Block):
		return []Patch{pass(f.Body)}
	case f.givesValue():
		for _, value := range f.results() {
			patches = append(patches, pass(value))
		}
	case declared == "" || declared == "void":
		return []Patch{insertAt(f.Body.Start+1, h.fill(` if (\$N_skips($I)) return; `))}
	}
	return patches
}

// phpSetUp runs the runtime before all else but declare and the namespace. With eval its
// functions are in no namespace, and the file can be included twice.
func phpSetUp(f *File, r Runtime) []Patch {
	setUp := ` if (!\function_exists('` + r.Name + `_hit')) eval(` + quoteBytes(r.fill(phpRuntime, quoteBytes)) + "); "
	var patch Patch
	for _, n := range f.Root().Children() {
		switch kind := n.Kind(); {
		case kind == "text":
		case kind == "php_tag" && n.Text() == "<?=":
			return []Patch{insertAt(n.Start, "<?php"+setUp+"?>")}
		case kind == "php_tag":
			patch = insertAt(n.End, setUp)
		case kind == "namespace_definition" && n.Child(Block) != nil:
			return []Patch{insertAt(n.Child(Block).Start+1, setUp)}
		case kind == "namespace_definition":
			return []Patch{insertAt(n.endOfCode(), ";"+setUp)}
		case kind == "declare_statement" && n.Child(Block) == nil && !n.hasToken(":"):
			patch = insertAt(n.endOfCode(), ";"+setUp)
		default:
			return []Patch{patch}
		}
	}
	return []Patch{patch}
}

// It runs on PHP 7. Its own error handler keeps a failure to read or write from the project's.
const phpRuntime = `function $N_quietly($work) {
  set_error_handler(function () { return true; });
  try { return $work(); } catch (Throwable $ignored) { return null; } finally { restore_error_handler(); }
}

function $N_hit($id) {
  static $seen = [];
  if (isset($seen[$id])) return null;
  $seen[$id] = true;
  $N_quietly(function () use ($id) { file_put_contents($LOG, "$id\n", FILE_APPEND); });
  return null;
}

function $N_armed($id) {
  static $chosen = null;
  if ($chosen === null) $chosen = (string) $N_quietly(function () { return file_get_contents($SWITCH); });
  return $chosen === (string) $id;
}

function $N_skips($id) {
  if ($N_armed($id)) $N_hit($WRONG);
  return $N_armed($id);
}

function $N_pass($id, $value, $booleans) {
  if (!$N_armed($id) || is_bool($value) && !$booleans) return $value;
  $other = $N_quietly(function () use ($value) { return $N_other($value, 0); }) ?? $value;
  if ($value === [] || $other !== $value) $N_hit($WRONG);
  return $other;
}

function $N_other($value, $depth) {
  if (is_bool($value)) return !$value;
  if (is_int($value)) return $value ? 0 : 1;
  if (is_float($value)) return $value ? 0.0 : 1.0;
  if (is_numeric($value)) return $value == 0 ? "1" : "0";
  if (is_string($value)) return $value === $TEXT ? "" : $TEXT;
  if ($value instanceof DateTimeInterface) return (clone $value)->modify("+1 day");
  if ($value instanceof UnitEnum) {
    foreach ($value::cases() as $case) if ($case !== $value) return $case;
  }
  if (is_array($value) && !is_string(key($value))) return [];
  if ($depth > 4 || !is_array($value) && !(is_object($value) && get_class($value) === "stdClass")) return $value;
  $fields = [];
  foreach ($value as $name => $field) $fields[$name] = $N_other($field, $depth + 1);
  return is_array($value) ? $fields : ($fields === (array) $value ? $value : (object) $fields);
}`
