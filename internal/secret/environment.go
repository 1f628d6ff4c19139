package secret

import (
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// shortest is the least length of a value that cannot be expected in a text by chance.
const shortest = 8

var own struct {
	once   sync.Once
	values []string
}

// ownValues lists the secrets in this process's environment.
func ownValues() []string {
	own.once.Do(func() { own.values = valuesIn(os.Environ()) })
	return own.values
}

// valuesIn lists an environment's secrets, also as a string literal and a URL would spell them.
func valuesIn(environment []string) (values []string) {
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		if address, err := url.Parse(value); err == nil && address.User != nil {
			value, _ = address.User.Password()
		} else if !namesSecret(strings.ToUpper(name), value) {
			continue
		}
		if isDistinct(value) {
			quoted := strconv.Quote(value)
			values = append(values, slices.Compact([]string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value)})...)
		}
	}
	return values
}

// namesSecret judges a variable by the end of its name, so that TOKEN_URL and PASSWORD_FILE are none.
func namesSecret(name, value string) bool {
	const shortestKey = 24
	if nameHas(name, "PUBLIC PUB PUBLISHABLE CACHE PAGE") {
		return false
	}
	name = strings.TrimSuffix(strings.TrimRight(name, digits+"_"), "_BASE")
	for ending := range strings.FieldsSeq("TOKEN SECRET PASSWORD PASSWD PASSPHRASE APIKEY CREDENTIALS _PASS _PWD _PAT _AUTH") {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	// Issues, projects and tables have keys too.
	return strings.HasSuffix(name, "_KEY") && (nameHas(name, "API SECRET PRIVATE ACCESS AUTH MASTER ENCRYPTION LICENSE DEPLOY") ||
		len(value) >= shortestKey && isMixed(value) && strings.ContainsAny(value, lowers) && strings.ContainsAny(value, capital))
}

// isPlace knows a path, and a URL with nothing random in it.
func isPlace(value string) bool {
	return strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") || strings.HasPrefix(value, "~/") ||
		strings.HasPrefix(value, "/") && (strings.Contains(value, ".") || value == strings.ToLower(value)) ||
		strings.Contains(value, "://") && !isRandom(value)
}

// isDistinct leaves out what ordinary text may hold: a word or two, a number, a path.
func isDistinct(value string) bool {
	const shortestPhrase = 20
	if len(value) < shortest || isPlaceholder(value) || isPlace(value) {
		return false
	}
	only := func(text, allowed string) bool { return strings.Trim(text, allowed) == "" }
	plain := only(value[1:], lowers+" ._-") || only(value, capital+"_") || only(value, digits)
	return !plain || len(value) >= shortestPhrase
}
