package story

import (
	"cmp"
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

// CompareIDs compares runs of digits as numbers, so that 5-9 comes before 5-10.
func CompareIDs(a, b string) int {
	digits := func(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }
	for a != "" && b != "" {
		x, y := digits(a), digits(b)
		if x == "" || y == "" {
			x, y = a[:1], b[:1]
		}
		p, q := strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		if order := cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q)); order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return strings.Compare(a, b)
}
