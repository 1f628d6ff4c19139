package grants

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/refusal"
)

// RefPrefix starts the name of every clone's ledger.
const RefPrefix = gitstate.LedgerPrefix + "grants/"

const (
	cloneDigits  = 16
	secretDigits = 64
)

// Clone is the owner of a ledger. The zero one has never written to it.
type Clone struct {
	ID string
	// secret never leaves the git directory.
	secret string
}

// ReadClone reads the file that MakeClone wrote. Without one it returns the zero Clone.
func ReadClone(path string) (Clone, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Clone{}, nil
	} else if err != nil {
		return Clone{}, err
	}
	id, secret, _ := strings.Cut(strings.TrimSpace(string(data)), " ")
	if !isHex(id, cloneDigits) || !isHex(secret, secretDigits) {
		return Clone{}, refusal.CannotCheck(ledger.CodeDamaged, "%s does not hold this clone's id", path).
			WithFix("rm %s, which starts again with no grants", refusal.ShellWord(path))
	}
	return Clone{id, secret}, nil
}

// MakeClone is ReadClone that writes the file if it is missing. The caller holds the lock.
func MakeClone(path string) (Clone, error) {
	if clone, err := ReadClone(path); err != nil || clone.ID != "" {
		return clone, err
	}
	clone := Clone{randomHex(cloneDigits), randomHex(secretDigits)}
	return clone, gitstate.WriteLocal(path, fmt.Appendln(nil, clone.ID, clone.secret))
}

// Ref names the clone's ledger.
func (c Clone) Ref() string { return RefPrefix + c.ID }

// IsRef reports whether ref is named as a clone's ledger is.
func IsRef(ref string) bool {
	id, found := strings.CutPrefix(ref, RefPrefix)
	return found && isHex(id, cloneDigits)
}

// digest is keyed, so that who reads the ledger can neither make one nor test a guess at its parts.
func (c Clone) digest(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(c.secret))
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}

func randomHex(digits int) string {
	data := make([]byte, digits/2)
	_, _ = rand.Read(data) // It never fails.
	return hex.EncodeToString(data)
}
