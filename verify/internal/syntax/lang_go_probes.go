package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitpf/verify/internal/terms"
)

// Each file carries its own runtime, so that build tags and "go run FILE" need no thought.
func goProbing() Probing {
	return Probing{Probe: goProbe, KnockOut: goKnockOut, Runtime: func(f *File, r Runtime) []Patch {
		const imports = `; import ($Nos "os"; $Nreflect "reflect"; $Nstrconv "strconv"; $Nsync "sync"; $Natomic "sync/atomic"; $Nunsafe "unsafe")`
		return []Patch{insertAt(f.Root().Children()[0].End, r.fill(imports, strconv.Quote)), f.appended(r.fill(goRuntime, strconv.Quote))}
	}}
}

func goProbe(n *Node, h Hook) (Patch, bool) {
	const hit = "$Nhit($I); "
	kind := n.Kind()
	switch {
	case n.Is(If) && n.isBranch():
		return around(n, h.fill("{ "+hit), " }"), true
	case n.FieldName() != "" || n.Is(NoOp) || kind == "labeled_statement",
		!strings.HasSuffix(kind, "_statement") && kind != "short_var_declaration" && (kind != "var_declaration" || !strings.Contains(n.Text(), "=")),
		!terms.OneOf(n.Parent.Kind(), "block labeled_statement expression_case type_case communication_case default_case"):
		return Patch{}, false
	case n.Parent.Kind() == "labeled_statement" && n.Is(Loop, Switch):
		// A break names the statement right after the label.
		n = n.Parent
	}
	return around(n, h.fill(hit), ""), true
}

// goKnockOut names the results, and alters them on the way out.
func goKnockOut(f *Function, h Hook) (patches []Patch) {
	result := f.Node.Field("result")
	if result == nil || result.Text() == "()" {
		if f.Name == "init" && f.Owner == "" {
			return nil
		}
		return []Patch{insertAt(f.Body.Start+1, h.fill(" if $Nskips($I) { return }; "))}
	}
	var values, failures []string
	note := func(name string, of *Node) {
		if of.Text() == "error" {
			failures = append(failures, name)
		} else if !terms.OneOf(of.Kind(), "function_type channel_type") {
			values = append(values, name)
		}
	}
	if !result.Is(Parameters) {
		patches = append(patches, around(result, h.fill("($Nresult "), ")"))
		note(h.fill("$Nresult"), result)
	} else {
		for i, declared := range result.Children() {
			of, fresh := declared.Field("type"), fmt.Sprint(h.Name, "result", i)
			if declared.Field("name") == nil {
				patches = append(patches, insertAt(declared.Start, fresh+" "))
				note(fresh, of)
			}
			for j, name := range slices.DeleteFunc(declared.Children(), func(n *Node) bool { return n == of }) {
				prefix := ""
				if name.Text() == "_" {
					prefix = fmt.Sprint(fresh, "_", j)
				}
				patches = append(patches, insertAt(name.Start, prefix))
				note(prefix+name.Text(), of)
			}
		}
	}
	alter := ""
	for _, name := range values {
		// A copy, so that the result stays off the heap while the switch is off.
		alter += fmt.Sprintf("{ $Nv := %s; $Nalter(&$Nv); %[1]s = $Nv }; ", name)
	}
	switch sole := !result.Is(Parameters) || len(result.Children()) == 1; {
	case len(values) == 0 && len(failures) == 1 && sole:
		alter = fmt.Sprintf("%s = $Nswap(%[1]s)", failures[0])
	case len(values) == 0:
		return nil
	case len(failures) > 0:
		// What comes with an error is no answer.
		alter = "if " + failures[0] + " == nil { " + alter + "}"
	}
	return append(patches, insertAt(f.Body.Start+1, h.fill(" if $Narmed($I) { defer func() { $Nrethrow(recover()); "+alter+" }() }; ")))
}

// It has no generics, which the module's version may not allow.
const goRuntime = `
type $Nlocal struct{}

var (
	$Nseen   [$COUNT + 1]uint32
	$Nonce   $Nsync.Once
	$Nchosen string
)

func $Nlog(slot, id int) {
	if $Natomic.LoadUint32(&$Nseen[slot]) != 0 {
		return
	}
	if log, err := $Nos.OpenFile($LOG, $Nos.O_WRONLY|$Nos.O_APPEND|$Nos.O_CREATE, 0666); err == nil {
		_, _ = log.WriteString($Nstrconv.Itoa(id) + "\n")
		_ = log.Close()
	}
	$Natomic.StoreUint32(&$Nseen[slot], 1)
}

func $Nhit(id int) { $Nlog(id-$FIRST, id) }

func $Narmed(id int) bool {
	$Nonce.Do(func() {
		if file, err := $Nos.Open($SWITCH); err == nil {
			var text [20]byte
			size, _ := file.Read(text[:])
			$Nchosen = string(text[:size])
			_ = file.Close()
		}
	})
	return $Nchosen != "" && $Nchosen == $Nstrconv.Itoa(id)
}

func $Nskips(id int) bool {
	if $Narmed(id) {
		$Nlog($COUNT, $WRONG)
		return true
	}
	return false
}

func $Nrethrow(failure interface{}) {
	if failure != nil {
		panic(failure)
	}
}

func $Nswap(err error) error {
	if $Nlog($COUNT, $WRONG); err == nil {
		return $Nos.ErrInvalid
	}
	return nil
}

func $Nalter(result interface{}) {
	if $Nother($Nreflect.ValueOf(result).Elem(), 0) {
		$Nlog($COUNT, $WRONG)
	}
}

func $Nother(v $Nreflect.Value, depth int) (changed bool) {
	of := v.Type()
	switch kind := v.Kind(); {
	case depth > 4:
		return false
	case kind == $Nreflect.Bool:
		v.SetBool(!v.Bool())
	case kind >= $Nreflect.Int && kind <= $Nreflect.Float64 && kind != $Nreflect.Uintptr:
		if v.IsZero() {
			v.Set($Nreflect.ValueOf(1).Convert(of))
		} else {
			v.Set($Nreflect.Zero(of))
		}
	case kind == $Nreflect.String && v.String() == $TEXT:
		v.SetString("")
	case kind == $Nreflect.String:
		v.SetString($TEXT)
	case kind == $Nreflect.Slice:
		v.Set($Nreflect.MakeSlice(of, 0, 0))
	case kind == $Nreflect.Map:
		v.Set($Nreflect.MakeMap(of))
	case kind == $Nreflect.Array:
		for i := 0; i < v.Len(); i++ {
			changed = $Nother(v.Index(i), depth+1) || changed
		}
		return changed
	case kind == $Nreflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			if hidden := of.Field(i).PkgPath; hidden != "" && hidden != $Nreflect.TypeOf($Nlocal{}).PkgPath() {
				return false
			}
		}
		for i := 0; i < v.NumField(); i++ {
			field := $Nreflect.NewAt(of.Field(i).Type, $Nunsafe.Pointer(v.Field(i).UnsafeAddr())).Elem()
			changed = $Nother(field, depth+1) || changed
		}
		return changed
	case (kind == $Nreflect.Ptr || kind == $Nreflect.Interface) && !v.IsNil():
		twin := $Nreflect.New(v.Elem().Type())
		twin.Elem().Set(v.Elem())
		if changed = $Nother(twin.Elem(), depth+1); changed && kind == $Nreflect.Ptr {
			v.Set(twin)
		} else if changed {
			v.Set(twin.Elem())
		}
		return changed
	default:
		return false
	}
	return true
}`
