package stubs

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// readEntities finds the new classes that an annotation maps to a table, and that inherit no fields.
func readEntities(c change) (found []model) {
	if !terms.HoldsAny(c.New.Text, "Entity", "@Model", "Table", "[Key]", "created_at") {
		return nil
	}
	for class := range c.New.Root().All(syntax.ClassRole) {
		name := class.Field("name")
		if name == nil || !c.Added(name.Line()) || keyOnlyNames.In(name.Text()) || !isEntity(class) || hasBorrowedFields(class) {
			continue
		}
		first := cmp.Or(append(class.Annotations(), class)...)
		m := model{name: name.Text(), line: min(first.Line(), class.Line()), start: int(class.Start), allText: true}
		// Where no field is found, not even the id, they are declared in some other way.
		readable := len(class.Field("body").Children()) == 0 && class.Child(syntax.Parameters) == nil
		class.Walk(func(node *syntax.Node) bool {
			if !fieldKinds.Has(node.Kind()) {
				return node == class || !node.Is(syntax.FunctionRole, syntax.ClassRole) || node.Field("name").Text() == "__construct"
			}
			readable = true
			if field := fieldName(node); !bookkeeping.In(field) {
				m.fields, m.allText = append(m.fields, field), m.allText && textType.In(node.Text())
			}
			return false
		})
		if readable && !onPurpose.In(c.linesBetween(m.line-1, name.Line()+1)) {
			found = append(found, m)
		}
	}
	return found
}

func isEntity(class *syntax.Node) bool {
	for mark := range class.All(syntax.Annotation) {
		if mark.Text() == "Key" && mark.Enclosing(syntax.ClassRole) == class {
			return true
		}
	}
	return slices.ContainsFunc(class.Annotations(), func(mark *syntax.Node) bool {
		// What a query is read into may rightly hold one column.
		readsRows := terms.HoldsAny(mark.Text(), "Queryable", "FromRow", "table_name") && strings.Contains(class.Text(), "created_at")
		return readsRows || terms.OneOf(terms.LastName(mark.AnnotationName()), "Entity Model Table")
	})
}

// hasBorrowedFields reports whether a class is abstract, or has a parent and no generated key of its own.
func hasBorrowedFields(class *syntax.Node) bool {
	name, text := class.Field("name"), class.Text()
	rest := class.File.Text[name.End:class.End]
	for child := range class.AllChildren() {
		if child.Kind() == "primary_constructor" || child.Is(syntax.Parameters) {
			rest = class.File.Text[child.End:class.End]
		}
	}
	return strings.Contains(text, "abstract") || terms.StartsWithAny(strings.TrimSpace(rest), ":", "extends") && !strings.Contains(text, "@PrimaryGenerated")
}

// fieldName is the first name in a declaration that is neither in an annotation nor in its type.
func fieldName(field *syntax.Node) (name string) {
	field.Walk(func(node *syntax.Node) bool {
		skipped := name != "" || node.Is(syntax.Annotation) || node.FieldName() == "type"
		if !skipped && node.Is(syntax.Identifier) {
			name = node.Text()
		}
		return !skipped
	})
	return name
}

const fieldKinds terms.List = `field_declaration property_declaration public_field_definition field_definition class_parameter parameter property_promotion_parameter`
