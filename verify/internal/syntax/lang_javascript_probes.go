package syntax

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

// scriptProbing takes the head of the function through which results pass, which has to keep their type.
func scriptProbing(passHead string) Probing {
	return Probing{Probe: scriptProbe, Spares: isSentAsText, KnockOut: scriptKnockOut, Runtime: func(f *File, r Runtime) []Patch {
		// Declared functions are hoisted, so they can stand at the end. A type checker passes over each one's line.
		const unchecked = "// @ts-ignore\n"
		source := ""
		for function := range strings.SplitSeq(strings.Replace(scriptRuntime, "$PASS", passHead, 1), "\n\n") {
			source += unchecked + oneLine(function) + "\n"
		}
		return []Patch{f.appended(r.fill(source, quoteUTF16))}
	}}
}

func scriptProbe(n *Node, h Hook) (Patch, bool) {
	if n.Parent.Kind() == "arrow_function" && n.FieldName() == "body" && !n.Is(Block) {
		return around(n, h.fill("($Nhit($I), "), ")"), !n.Is(Lambda)
	}
	const statements = "expression_statement lexical_declaration variable_declaration return_statement throw_statement break_statement continue_statement " +
		"if_statement switch_statement for_statement for_in_statement while_statement do_statement"
	if !n.Named || !terms.OneOf(n.Kind(), statements) || onlyDeclares(n) {
		return Patch{}, false
	}
	for n.Parent.Kind() == "labeled_statement" {
		n = n.Parent
	}
	switch {
	case n.isBranch():
		return around(n, h.fill("{$Nhit($I); "), "}"), true
	case !terms.OneOf(n.Parent.Kind(), "program statement_block switch_case switch_default"):
		return Patch{}, false
	case n.Unwrap().Field("function").Kind() == "super":
		return around(n, "", h.fill("; $Nhit($I);")), true
	}
	return around(n, h.fill("$Nhit($I); "), ""), true
}

// onlyDeclares tells a directive, a namespace, an import, a variable without a value, and a module's constants and exports.
func onlyDeclares(n *Node) bool {
	inner, atTop := n.Unwrap(), n.Parent.Kind() == "program" || terms.OneOf(n.Parent.Parent.Kind(), "internal_module module ambient_declaration")
	if strings.HasSuffix(n.Kind(), "_declaration") {
		return atTop || !slices.ContainsFunc(n.Children(), func(one *Node) bool { return one.Field("value") != nil })
	}
	return inner.Is(String) || inner.Kind() == "internal_module" || atTop && (inner.Is(Assignment) || inner.Field("function").Text() == "require")
}

// isSentAsText tells a function that runs elsewhere, as in a page or a worker, where the file's other functions are not.
func isSentAsText(n *Node) bool {
	f := n.Function()
	if f == nil {
		return false
	}
	holder := n.Parent
	for holder.Is(Wrapper) {
		holder = holder.Parent
	}
	if holder.Is(Arguments) {
		return terms.OneOf(holder.Parent.Field("function").Field("property").Text(), "evaluate evaluateHandle evaluateAll $eval $$eval waitForFunction addInitScript executeScript")
	}
	if n.File.sentAsText == nil {
		n.File.sentAsText = map[string]bool{}
		for _, match := range sourceUse.FindAllStringSubmatch(n.File.Text, -1) {
			n.File.sentAsText[strings.Join(match[1:], "")] = true
		}
	}
	return holder.Kind() == "template_substitution" || holder.Field("property").Text() == "toString" || n.File.sentAsText[f.Name] && f.IsTopLevel()
}

var sourceUse = lazy.Regexp(`(?:^|[^.\w$])([\w$]+)\.toString\(\)|\(\$\{([\w$]+)\}\)\(|\.evaluate\(([\w$]+)`)

func scriptKnockOut(f *Function, h Hook) (patches []Patch) {
	pass := func(value *Node) Patch { return around(value, h.fill(" $Npass($I, ("), "))") }
	switch declared := terms.Squeeze(f.Node.Field("return_type").Text()); {
	case f.Name == "constructor" || f.Node.hasToken("*") || f.Body.Is(Lambda):
		return nil
	case !f.Body.Is(Block):
		return []Patch{pass(f.Body)}
	case f.givesValue():
		for _, value := range f.results() {
			patches = append(patches, pass(value))
		}
		return patches
	case len(f.results()) > 0, declared != "" && !terms.StartsWithAny(declared, ":void", ":Promise<void>", ":asserts"):
		return nil
	}
	statements := slices.DeleteFunc(f.Body.Children(), func(n *Node) bool { return n.Unwrap().Is(String) })
	// One that can only throw has the type never, which a return would change.
	if len(statements) == 0 || statements[len(statements)-1].Is(Throw) && len(f.own(func(n *Node) bool { return n.Is(Return) })) == 0 {
		return nil
	}
	return []Patch{insertAt(statements[0].Start, h.fill("if ($Nskips($I)) return; "))}
}

// It reaches everything through globalThis, since the file may have its own process or Map.
// It opens and writes by descriptor, which tests seldom mock.
const scriptRuntime = `function $Nfile(path, flags, use) {
  try {
    var process = globalThis.process;
    var fs = process.getBuiltinModule ? process.getBuiltinModule("fs") : process.mainModule.require("fs");
    var file = fs.openSync(path, flags);
    try { use(fs, file); } finally { fs.closeSync(file); }
  } catch (ignored) {}
}

function $Nhit(id) {
  var seen = $Nhit.seen || ($Nhit.seen = {});
  if (!seen[id]) { seen[id] = true; $Nlog(id); }
}

function $Nlog(id) { $Nfile($LOG, "a", function (fs, file) { fs.writeSync(file, id + "\n"); }); }

function $Narmed(id) {
  if (!$Narmed.read) { $Narmed.read = true; $Narmed.id = $Nchosen(); }
  return $Narmed.id === id;
}

function $Nchosen() {
  var id = -1;
  $Nfile($SWITCH, "r", function (fs, file) {
    var bytes = new globalThis.Uint8Array(20), size = fs.readSync(file, bytes, 0, 20, 0);
    if (size) id = +globalThis.String.fromCharCode.apply(null, bytes.subarray(0, size));
  });
  return id;
}

function $Nskips(id) {
  if (!$Narmed(id)) return false;
  $Nhit($WRONG);
  return true;
}

$PASS { return $Narmed(id) ? $Nalter(value) : value; }

function $Nalter(value) {
  try {
    if (globalThis.Object.prototype.toString.call(value) === "[object Promise]") return value.then($Nalter);
    var other = $Nother(value, 0);
    if (other !== value) $Nhit($WRONG);
    return other;
  } catch (ignored) { return value; }
}

function $Nother(value, depth) {
  var g = globalThis, type = typeof value;
  if (type === "boolean") return !value;
  if (type === "number") return value === 0 ? 1 : 0;
  if (type === "bigint") return g.BigInt(value ? 0 : 1);
  if (type === "string") return value === $TEXT ? "" : $TEXT;
  if (type !== "object" || !value || depth > 4 || value.$$typeof) return value;
  if (g.Array.isArray(value)) return [];
  var tag = g.Object.prototype.toString.call(value).slice(8, -1), parent = g.Object.getPrototypeOf(value);
  if (tag === "Map" || tag === "Set") return new g[tag]();
  if (tag === "Date") return new g.Date(+value ? 0 : 1);
  if (tag === "Uint8Array") return value.subarray(0, 0);
  if (tag !== "Object" || parent && g.Object.getPrototypeOf(parent)) return value;
  var other = g.Object.create(parent), keys = g.Object.keys(value), changed = !keys.length;
  keys.forEach(function (key) {
    var field = value[key];
    other[key] = $Nother(field, depth + 1);
    changed = changed || other[key] !== field;
  });
  return changed ? other : value;
}`
