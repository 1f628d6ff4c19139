package syntax

import (
	"slices"
	"strconv"
	"strings"

	"gitpf/verify/internal/terms"
)

func pythonProbing() Probing {
	return Probing{Probe: pythonProbe, KnockOut: pythonKnockOut, Runtime: pythonSetUp, Spares: func(n *Node) bool {
		// These decorators compile a function's source.
		return n.Is(If) && terms.LastName(n.Field("condition").Text()) == "TYPE_CHECKING" ||
			n.Is(FunctionRole) && slices.ContainsFunc(n.Annotations(), func(mark *Node) bool {
				return terms.OneOf(terms.LastName(mark.AnnotationName()), "jit njit vectorize guvectorize script")
			})
	}}
}

const pythonSimpleStatements = "expression_statement return_statement raise_statement assert_statement delete_statement break_statement continue_statement"

func pythonProbe(n *Node, h Hook) (Patch, bool) {
	// Nothing can stand before a compound statement on its line, so the probe goes into its first expression.
	var first *Node
	switch kind := n.Kind(); {
	case n.Parent.Is(Lambda) && n.FieldName() == "body":
		first = n
	case !n.Named, n.Parent.Is(Block) && n.Parent.Parent.Is(ClassRole):
	case terms.OneOf(kind, "if_statement elif_clause while_statement for_statement match_statement"):
		first = n.Field("condition", "right", "subject")
	case kind == "with_statement":
		for first = n; terms.OneOf(first.Kind(), "with_statement with_clause with_item parenthesized_expression tuple as_pattern") && len(first.Children()) > 0; {
			first = first.Children()[0]
		}
	case terms.OneOf(kind, pythonSimpleStatements):
		inner := n.Unwrap()
		if inner.Is(String, NoOp) || inner.Is(Assignment) && (n.Parent.Parent == nil || inner.Field("right") == nil) {
			break
		}
		return around(n, h.fill("_$N.hit($I); "), ""), true
	}
	if first == nil || first.Kind() == "list_splat" {
		return Patch{}, false
	}
	return around(first, h.fill(" (_$N.hit($I) or ("), "))"), true
}

// pythonKnockOut adds a decorator, which leaves the function as it is unless it is armed.
func pythonKnockOut(f *Function, h Hook) []Patch {
	const spared = "__init__ __new__ __post_init__ __init_subclass__ __set_name__ __del__ __hash__ __exit__ __aexit__"
	switch {
	case terms.OneOf(f.Name, spared), len(f.own(func(n *Node) bool { return n.Kind() == "yield" })) > 0:
		return nil
	case f.Node.Is(Lambda):
		return []Patch{around(f.Node, h.fill("_$N.switch($I, True)("), ")")}
	case f.givesValue():
		return lineAbove(f.Node, h.fill("@_$N.switch($I, True)"))
	}
	return lineAbove(f.Node, h.fill("@_$N.switch($I, False)"))
}

// lineAbove adds a line before a statement. So that the others keep their numbers, it takes a blank one away if there is one.
func lineAbove(n *Node, line string) []Patch {
	file, top := n.File, n
	patches := []Patch{insertAt(n.Start, line+"\n"+file.Text[file.lineStarts[n.Line()-1]:n.Start])}
	if n.Parent.Kind() == "decorated_definition" {
		top = n.Parent
	}
	for above := top.Line() - 1; above > 0; above-- {
		if text := strings.TrimSpace(file.Line(above)); text == "" {
			return append(patches, Patch{Start: file.lineStarts[above-1], End: file.lineStarts[above], Replaces: true})
		} else if text[0] != '#' || terms.HoldsAny(text, `"""`, "'''") {
			break
		}
	}
	return patches
}

// pythonSetUp runs the runtime before all else but the docstring and the imports from the future.
func pythonSetUp(f *File, r Runtime) []Patch {
	source := strconv.QuoteToASCII(r.fill(pythonRuntime, strconv.QuoteToASCII))
	setUp := "_" + r.Name + ` = type(__import__("sys"))("probes"); exec(` + source + ", _" + r.Name + ".__dict__)"
	statements := f.Root().Children()
	leading := slices.IndexFunc(statements, func(n *Node) bool { return !n.Unwrap().Is(String) && n.Kind() != "future_import_statement" })
	switch first := statements[0]; {
	case leading > 0:
		return []Patch{insertAt(statements[leading-1].End, "; "+setUp)}
	case first.Is(Import) || terms.OneOf(first.Kind(), pythonSimpleStatements):
		return []Patch{insertAt(first.Start, setUp+"; ")}
	default:
		return lineAbove(first, setUp)
	}
}

// It takes what it needs from os at once, before a test can mock that.
const pythonRuntime = `from os import open, read, write, close, O_RDONLY, O_WRONLY, O_APPEND, O_CREAT
seen = set()
try:
    file = open($SWITCH, O_RDONLY)
    chosen = read(file, 20)
    close(file)
except Exception:
    chosen = b""

def hit(id):
    if id not in seen:
        seen.add(id)
        try:
            file = open($LOG, O_WRONLY | O_APPEND | O_CREAT, 0o666)
            write(file, b"%d\n" % id)
            close(file)
        except Exception:
            pass

def other(value, depth):
    import collections, copy, dataclasses, enum, numbers, types
    kind = type(value)
    if kind is bool:
        return not value
    if isinstance(value, enum.Enum):
        return next((member for member in kind if member is not value), value)
    if isinstance(value, numbers.Number):
        return kind(0 if value else 1)
    if isinstance(value, str):
        return kind("" if value == $TEXT else $TEXT)
    if kind is bytes:
        return b"" if value else b"?"
    if kind is frozenset:
        return frozenset(())
    if isinstance(value, (list, dict, set, bytearray, collections.deque)):
        twin = copy.copy(value)
        twin.clear()
        return twin
    if depth > 4:
        return value
    if isinstance(value, tuple):
        fields = [other(field, depth + 1) for field in value]
        if all(new is old for new, old in zip(fields, value)):
            return value
        return kind(*fields) if hasattr(kind, "_fields") else kind(fields)
    if kind is types.SimpleNamespace or dataclasses.is_dataclass(kind):
        twin, changed = copy.copy(value), False
        for name in list(vars(value)) if kind is types.SimpleNamespace else [field.name for field in dataclasses.fields(kind)]:
            old = getattr(value, name)
            new = other(old, depth + 1)
            object.__setattr__(twin, name, new)
            changed = changed or new is not old
        return twin if changed else value
    return value

def alter(value):
    try:
        wrong = other(value, 0)
    except Exception:
        return value
    if wrong is not value or type(value) in (tuple, frozenset) and not value:
        hit($WRONG)
    return wrong

def switch(id, gives):
    def decorate(function):
        if chosen != b"%d" % id:
            return function
        import functools, inspect
        def plain(*args, **named):
            return alter(function(*args, **named)) if gives else hit($WRONG)
        async def awaited(*args, **named):
            return alter(await function(*args, **named)) if gives else hit($WRONG)
        return functools.wraps(function)(awaited if inspect.iscoroutinefunction(function) else plain)
    return decorate
`
