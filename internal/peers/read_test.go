package peers

import (
	"testing"
	"testing/fstest"
)

func TestWord(t *testing.T) {
	for written, want := range map[string]string{
		"Done.": "done", "ｄｏｎｅ": "done", "\u00a0**done** ✅": "done", "P1.": "p1", "done?": "done?", "not done": "not done",
	} {
		if got := Word(written); got != want {
			t.Errorf("Word(%q) = %q, want %q", written, got, want)
		}
	}
}

func TestALegacyEncodingIsListedWithItsLine(t *testing.T) {
	var find Find
	files := fstest.MapFS{"old.md": {Data: []byte("one\r\ncaf\xe9\r\n")}, "wide.md": {Data: []byte("\xff\xfe\xe9\x00")}}
	find.Load(files, "old.md")
	find.Load(files, "wide.md")
	if want := (Leftover{Path: "old.md", Line: 2, Reason: notUTF8}); len(find.Leftovers) != 1 || find.Leftovers[0] != want {
		t.Errorf("the leftovers are %+v", find.Leftovers)
	}
}
