package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitpf/verify/internal/terms"
)

func rustProbing() Probing {
	return Probing{
		Probe: rustProbe, KnockOut: rustKnockOut,
		Runtime: func(f *File, r Runtime) []Patch { return []Patch{f.appended(r.fill(rustRuntime, strconv.Quote))} },
		// The compiler itself works out constants.
		Spares: func(n *Node) bool {
			return terms.OneOf(n.Kind(), "const_item static_item const_block enum_item array_type type_arguments") || n.FieldName() == "length" ||
				n.Is(FunctionRole) && slices.ContainsFunc(n.Children(), func(part *Node) bool { return part.hasToken("const") && part.Kind() == "function_modifiers" })
		},
	}
}

// seenFrom gives the hook the path by which a node reaches the file's runtime.
func (h Hook) seenFrom(n *Node) Hook {
	for ; n != nil; n = n.Parent {
		if n.Kind() == "mod_item" {
			h.Name = "super::" + h.Name
		}
	}
	return h
}

func rustProbe(n *Node, h Hook) (Patch, bool) {
	switch parent := n.Parent; {
	case !n.Named || n.Is(Comment, Annotation, Import, NoOp, Block, Null):
		return Patch{}, false
	case n.Is(If) && n.isBranch(), parent.Is(Lambda) && n.FieldName() == "body", parent.Kind() == "match_arm" && n.FieldName() == "value":
		return around(n, h.seenFrom(n).fill("{ $N::hit($I); "), " }"), true
	case !parent.Is(Block), strings.HasSuffix(n.Kind(), "_item"), terms.OneOf(n.Kind(), "label macro_definition extern_crate_declaration"),
		n.Kind() == "let_declaration" && n.Field("value") == nil, n.Unwrap().Is(Block), slices.ContainsFunc(n.Annotations(), isFeatureGate):
		return Patch{}, false
	}
	patch := around(n, h.seenFrom(n).fill("$N::hit($I); "), "")
	if marks := n.Annotations(); len(marks) > 0 {
		patch.Start = marks[0].Start
	}
	return patch, true
}

func rustKnockOut(f *Function, h Hook) []Patch {
	if f.Node.Is(Lambda) || f.Body.Child(Annotation).Kind() == "inner_attribute_item" {
		return nil
	}
	h = h.seenFrom(f.Node)
	result := f.Node.Field("return_type")
	name, arguments := rustTypeName(result)
	switch {
	case result == nil || result.Kind() == "unit_type":
		return []Patch{insertAt(f.Body.Start+1, h.fill(" if $N::skips($I) { return; } "))}
	case name == "Result" && len(arguments) > 0 && arguments[0].Kind() == "unit_type", strings.HasSuffix(result.Text(), "fmt::Result"):
		return []Patch{insertAt(f.Body.Start+1, h.fill(" if $N::skips($I) { return Ok(()); } "))}
	}
	alter := rustAlter(f, result, 0)
	if alter == "" || terms.Mentions(result.Text(), "impl") || result.First(Comment) != nil {
		return nil
	}
	opening, closing := h.fill(" $N::pass::<")+oneLine(result.Text())+h.fill(">($I, "), h.fill(", |$V| "+alter+")")
	closing = strings.NewReplacer("$V", "pf_value", "$TEXT", `"knocked out"`).Replace(closing)
	patches := []Patch{insertAt(f.Node.Start, "#[allow(unreachable_code, unused_braces, unused_parens)] "), around(f.Body, "{"+opening, closing+" }")}
	for _, value := range f.results() {
		patches = append(patches, around(value, opening, closing))
	}
	return patches
}

func rustTypeName(of *Node) (name string, arguments []*Node) {
	if of.Kind() != "generic_type" {
		return terms.LastName(of.Text()), nil
	}
	return terms.LastName(of.Field("type").Text()), slices.DeleteFunc(of.Field("type_arguments").Children(), func(n *Node) bool { return n.Kind() == "lifetime" })
}

// rustAlter writes what alters the value behind the reference $V, and tells whether it did. It is "" for an opaque type.
func rustAlter(f *Function, of *Node, depth int) string {
	name, arguments := rustTypeName(of)
	within := func(template string, inner *Node) string {
		if alter := rustAlter(f, inner, depth+1); alter != "" {
			return strings.Replace(template, "$INNER", alter, 1)
		}
		return ""
	}
	var fields []string
	field := func(name string, inner *Node) {
		if alter := within("({ let $V = &mut $V."+name+"; $INNER })", inner); alter != "" {
			fields = append(fields, alter)
		}
	}
	shared := of.Kind() == "reference_type" && !terms.Mentions(of.Text(), "mut")
	switch declared := rustDeclaration(f, name); {
	case depth > 4:
	case shared && of.Field("type").Text() == "str":
		return `{ *$V = if *$V == $TEXT { "" } else { $TEXT }; true }`
	case shared && of.Field("type").Kind() == "array_type" && of.Field("type").Field("length") == nil:
		return "{ *$V = &[]; true }"
	case of.Kind() == "tuple_type":
		for i, inner := range of.Children() {
			field(fmt.Sprint(i), inner)
		}
	case !terms.OneOf(of.Kind(), "primitive_type type_identifier scoped_type_identifier generic_type"):
	case declared != nil:
		if of.Kind() == "scoped_type_identifier" || slices.ContainsFunc(declared.Annotations(), func(mark *Node) bool { return strings.Contains(mark.Text(), "packed") }) {
			break
		}
		place := 0
		for _, part := range declared.Field("body").Children() {
			if part.Kind() == "field_declaration" && !slices.ContainsFunc(part.Annotations(), isFeatureGate) {
				field(part.Field("name").Text(), part.Field("type"))
			} else if part.FieldName() == "type" {
				field(fmt.Sprint(place), part)
				place++
			}
		}
	case name == "bool":
		return "{ *$V = !*$V; true }"
	case name == "char":
		return "{ *$V = if *$V == '0' { '1' } else { '0' }; true }"
	case terms.OneOf(name, "f32 f64"):
		return "{ *$V = if *$V == 0.0 { 1.0 } else { 0.0 }; true }"
	case of.Kind() == "primitive_type":
		return "{ *$V = if *$V == 0 { 1 } else { 0 }; true }"
	case name == "String":
		return `{ *$V = (if *$V == $TEXT { "" } else { $TEXT }).into(); true }`
	case len(arguments) == 0:
	case terms.OneOf(name, "Vec VecDeque HashMap HashSet BTreeMap BTreeSet BinaryHeap LinkedList"):
		return "{ $V.clear(); true }"
	case name == "Option":
		return within("match $V.as_mut() { Some($V) => $INNER, None => false }", arguments[0])
	case name == "Result":
		return within("match $V.as_mut() { Ok($V) => $INNER, Err(_) => false }", arguments[0])
	}
	return strings.Join(fields, " | ")
}

// rustDeclaration finds a struct or enum in the function's own module, where its fields can be reached.
func rustDeclaration(f *Function, name string) *Node {
	module := f.Node.Parent
	if name == "Self" {
		name = f.Owner
	}
	for module.Parent != nil && module.Parent.Kind() != "mod_item" {
		module = module.Parent
	}
	for item := range module.AllChildren() {
		if terms.OneOf(item.Kind(), "struct_item enum_item") && item.Field("name").Text() == name {
			return item
		}
	}
	return nil
}

// It names std itself, for a crate that does without.
const rustRuntime = `#[allow(warnings, unused, unreachable_pub, unused_extern_crates, unused_qualifications, unused_results)]
mod $N {
    extern crate std;
    use self::std::io::Write;
    use self::std::prelude::v1::*;
    use self::std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

    const UNSEEN: AtomicBool = AtomicBool::new(false);
    const UNREAD: isize = -2;
    static SEEN: [AtomicBool; $COUNT + 1] = [UNSEEN; $COUNT + 1];
    static CHOSEN: AtomicIsize = AtomicIsize::new(UNREAD);

    fn log(slot: usize, id: isize) {
        if !SEEN[slot].load(Relaxed) {
            if let Ok(mut log) = self::std::fs::OpenOptions::new().append(true).create(true).open($LOG) {
                let _ = log.write_all((id.to_string() + "\n").as_bytes());
            }
            SEEN[slot].store(true, Relaxed);
        }
    }

    fn armed(id: isize) -> bool {
        if CHOSEN.load(Relaxed) == UNREAD {
            CHOSEN.store(self::std::fs::read_to_string($SWITCH).ok().and_then(|text| text.parse().ok()).unwrap_or(-1), Relaxed);
        }
        CHOSEN.load(Relaxed) == id
    }

    pub fn hit(id: usize) {
        log(id - $FIRST, id as isize)
    }

    pub fn skips(id: isize) -> bool {
        pass(id, false, |skips| { *skips = true; true })
    }

    pub fn pass<T>(id: isize, mut value: T, alter: fn(&mut T) -> bool) -> T {
        if armed(id) && alter(&mut value) {
            log($COUNT, $WRONG);
        }
        value
    }
}`
