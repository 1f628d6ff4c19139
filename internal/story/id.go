package story

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// RefPrefix is where the stories' ledgers live.
const RefPrefix = "refs/pf/stories/"

const maxIDLength = 64

// Ref names a story's ledger.
func Ref(id string) string { return RefPrefix + id }

// CheckID refuses an id that could not stand as it is in a ref, a commit's
// scope and a shell command.
func CheckID(id string) error {
	allowed := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+", r) }
	foreign := strings.ContainsFunc(id, func(r rune) bool { return !allowed(r) })
	if foreign || utf8.RuneCountInString(id) > maxIDLength || !gitstate.ValidBranch(id) {
		return refusal.New("BAD_ID", "%.70q is no valid id", id).
			WithFix("use up to %d letters, digits, dots and dashes, as in 5-2 or PROJ-123", maxIDLength)
	}
	return nil
}
