package syntax

import "testing"

func TestATextIsParsedOnceForEachLanguage(t *testing.T) {
	const text = "parsedOnce(1)\n"
	first, _ := LanguageOf("a.py").flatTree(text)
	again, _ := LanguageOf("b.py").flatTree(text)
	other, _ := LanguageOf("a.js").flatTree(text)
	edited, _ := LanguageOf("a.py").flatTree("parsedOnce(1, 2)\n")
	if &first[0] != &again[0] {
		t.Error("the same text was parsed twice")
	}
	if &first[0] == &other[0] || len(edited) <= len(first) {
		t.Error("another language or text got the kept tree")
	}
}
