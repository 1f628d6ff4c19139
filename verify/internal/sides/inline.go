package sides

import "gitpf/verify/internal/syntax"

// inlineTest is an item that is built only for tests. It starts at its first annotation or comment.
type inlineTest struct {
	item  *syntax.Node
	start int32
}

func inlineTests(file *syntax.File) (found []inlineTest) {
	if !file.Has(syntax.InlineTests) {
		return nil
	}
	file.Root().Walk(func(n *syntax.Node) bool {
		if !n.IsInlineTest() {
			return true
		}
		first := n.Annotations()[0]
		// Documentation may not be left without its item. That which starts with ! is the module's.
		for first.Previous().Is(syntax.Comment) && first.Previous().Field("outer") != nil {
			first = first.Previous()
		}
		found = append(found, inlineTest{n, first.Start})
		return false
	})
	return found
}

// placeOf names the modules and blocks around a node.
func placeOf(n *syntax.Node) (place string) {
	for n = n.Enclosing(syntax.ClassRole); n != nil; n = n.Enclosing(syntax.ClassRole) {
		place += n.Kind() + " " + n.Field("trait").Text() + " " + n.ClassName() + "/"
	}
	return place
}

// WithInlineTests joins the code of one version of a file with the inline tests of another.
// Tests are left out where the code has no module for them.
func WithInlineTests(path string, code, tests []byte) []byte {
	if isCMakeLists(path) {
		return []byte(withCMakeTests(string(code), string(tests)))
	}
	file, donor := syntax.Verbatim(path, code), syntax.Verbatim(path, tests)
	if !file.Has(syntax.InlineTests) {
		return code
	}
	var patches []syntax.Patch
	for _, test := range inlineTests(file) {
		patches = append(patches, syntax.Patch{Start: test.start, End: test.item.End, Replaces: true})
	}
	ends := map[string]int32{"": int32(len(file.Text))}
	file.Root().Walk(func(n *syntax.Node) bool {
		if n.Parent.Is(syntax.ClassRole) && n.FieldName() == "body" {
			ends[placeOf(n)] = n.End - 1
		}
		return !n.IsInlineTest()
	})
	for _, test := range inlineTests(donor) {
		if end, found := ends[placeOf(test.item)]; found {
			patches = append(patches, syntax.Patch{Start: end, End: end, Before: "\n" + donor.Text[test.start:test.item.End] + "\n"})
		}
	}
	return syntax.Apply(code, patches)
}
