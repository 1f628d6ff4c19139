package check

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"gitpf/internal/secret"
	"gitpf/internal/testrun"
)

// spells returns the innermost part of a test's name that stands in the file's
// text. It says what to lock where no grammar reads the file.
func (f testFile) spells(ran testrun.Test) (string, bool) {
	if ran.File != "" && ran.File != f.path {
		return "", false
	}
	for _, name := range slices.Backward(ran.Path) {
		if textBlock(f.new, name) != "" {
			return name, true
		}
	}
	return "", false
}

// textBlock returns the words of the first line that declares name, and of the lines indented below it.
func textBlock(text, name string) string {
	name = secret.Unmask(name, text)
	forms := []string{" " + name + "(", `"` + name + `"`, "'" + name + "'", "`" + name + "`"}
	var words []string
	depth := -1
	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		bare := strings.TrimSpace(line)
		switch {
		case depth < 0 && slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(" "+line, form) }):
			depth = indent
		case depth < 0 || bare == "" || bare == "{":
			continue
		case indent <= depth:
			return strings.Join(words, " ")
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " ")
}

func (f testFile) textFingerprint(name string) string {
	block := textBlock(f.new, name)
	if block == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(block))
	return hex.EncodeToString(sum[:12])
}
