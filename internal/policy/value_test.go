package policy

import (
	"fmt"
	"strings"
	"testing"
)

func TestEmptyValuesTakeNothingFromTheirNeighbours(t *testing.T) {
	for text, want := range map[string]string{
		"a:\nb: 08\n":                   "a:; b: 08",
		"a: # none\n# b\nb: 2.10\n":     "a:; b: 2.10",
		"a:\n- x\n- y\nb:\n":            "a: x; y; b:",
		"- a:\n- b:\n  c:\n    d:\n- e": "a:; b:; c: d:; e",
		"a:\n  text\nb:\n  c: 1\n":      "a: text; b: c: 1",
		"a:\n-\n-\n  - x\n- y\n":        "a: x; y",
		"&k a:\n  b: 1\n":               "a: b: 1",
		"\"a\":\n'b':\n  \"c\": 1\n":    "a:; b: c: 1",
	} {
		if value, fault := ReadYAML([]byte(text), MaxFile); fault != nil || value.Prose() != want {
			t.Errorf("%q: got %q, %v; want %q", text, value.Prose(), fault, want)
		}
	}
}

func TestWideMapsAreRefused(t *testing.T) {
	for _, form := range [][3]string{{"", "k%d: 1\n", ""}, {"{", "k%d: 1, ", "}"}, {"", "- {k%d}\n", ""}} {
		var text strings.Builder
		for i := range maxKeys + 1 {
			fmt.Fprintf(&text, form[1], i)
		}
		if _, fault := ReadYAML([]byte(form[0]+text.String()+form[2]), MaxFile); fault == nil || !strings.Contains(fault.Cause, "2000 keys") {
			t.Errorf("%q: got %v", form, fault)
		}
	}
	if value, fault := ReadYAML([]byte(strings.Repeat("- a: {b: 1}\n  c: {}\n", 2*maxKeys)), MaxFile); len(value.Items()) != 2*maxKeys {
		t.Errorf("a long list: %v", fault)
	}
}
