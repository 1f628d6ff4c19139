package secret

import (
	"strings"

	"gitpf/internal/lazy"
)

// shape finds one kind of secret in a text that has the hint. The last group, if any, is the secret.
type shape struct {
	hint    string
	pattern lazy.Regexp
	// real, if set, tells a secret from a lookalike by the match and its groups.
	real func(groups []string) bool
}

// shapes is our own table, since gitleaks compiles expressions as its packages load and links
// viper, sprig and lipgloss, which every hook would pay for. It lists only what prose never looks like.
var shapes = [...]shape{
	{hint: "PRIVATE KEY", pattern: `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:` + keyGap + `[A-Z][A-Za-z-]+: [^\n\\]*)*` +
		keyGap + `[A-Za-z0-9+/=]{32,}(?:` + keyGap + `[A-Za-z0-9+/=]{32,})*(?:(?:` + keyGap + `[A-Za-z0-9+/=]+){0,2}` + keyGap + `-----END [A-Z0-9 ]*-----)?`},
	{hint: "://", pattern: `(\w*)://([^\s:/@"'<>]*):([^\s/"'` + "`" + `]+)@(?:sha\d+:|[\w\[])`, real: isPassword},
	{hint: "://", pattern: `https?://([\w.~%-]{20,})(?::x-oauth-basic|:)?@\w`, real: endsRandom},
	{pattern: `(?:^|[^\w?&-])` + secretName + `(\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*\\?["']?)(` + valuePart + `{15,}[^\s"'\x60\\.,;:)\]}>])`, real: isAssigned},
	{hint: "=", pattern: `[?&]` + secretName + `(=)([\w.+/=~%-]{15,}[\w=])`, real: isAssigned},
	{pattern: `(?i:bearer) +([\w.+/=~-]{20,})`, real: endsRandom},
	{pattern: `(?i:authorization["']?: *["']?basic) ([A-Za-z0-9+/]{16,}=*)`, real: func(g []string) bool { return strings.Trim(g[1][1:], lowers) != "" }},
	{hint: "eyJ", pattern: `eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`},
	{hint: "gh", pattern: `gh[pousr]_[A-Za-z0-9]{36,}`},
	{hint: "github_pat_", pattern: `github_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{59}`},
	{hint: "glpat-", pattern: `glpat-[\w-]{20,}(?:\.[a-z0-9]{2}\.?[a-z0-9]{7,})?`, real: isToken},
	{hint: "IA", pattern: `\bA[KS]IA[A-Z2-7]{16}\b`},
	{hint: "AIza", pattern: `AIza[\w-]{35}`},
	{hint: "GOCSPX-", pattern: `GOCSPX-[\w-]{28}`},
	{hint: "ya29.", pattern: `ya29\.[\w.-]{40,}`},
	{hint: "sk-", pattern: `\bsk-(?:(?:ant|proj|svcacct|admin)-[\w-]{40,}|(?:or-v1-)?[A-Za-z0-9]{32,})`, real: isToken},
	{hint: "k_live_", pattern: `[sr]k_live_[A-Za-z0-9]{20,}`},
	{hint: "whsec_", pattern: `whsec_[A-Za-z0-9+/]{32,}`},
	{hint: "xox", pattern: `xox[abeprs]-\d+-[A-Za-z0-9-]{20,}`},
	{hint: "hooks.slack.com", pattern: `hooks\.slack\.com/services/\w+/\w+/([A-Za-z0-9]{20,})`},
	{hint: "npm_", pattern: `npm_[A-Za-z0-9]{36,}`},
	{hint: "pypi-AgE", pattern: `pypi-AgE[\w-]{50,}`},
	{hint: "hf_", pattern: `\bhf_[A-Za-z0-9]{34}\b`},
	{hint: "SG.", pattern: `SG\.[\w-]{22}\.[\w-]{43}`},
	{hint: "dckr_pat_", pattern: `dckr_pat_[\w-]{27,}`},
	{hint: "_v1_", pattern: `do[opr]_v1_[a-f0-9]{64}`},
	{hint: "AccountKey=", pattern: `AccountKey=([A-Za-z0-9+/]{40,}=*)`},
	{hint: "AGE-SECRET-KEY-1", pattern: `AGE-SECRET-KEY-1[A-Z0-9]{58}`},
}

const (
	// secretName finds the names that namesSecret then judges.
	secretName = `([\w-]*(?i:token|secret|passw(?:or)?d|passphrase|key|credentials|pass|pwd|pat|auth)(?i:_base)?[\d_]*)`
	// valuePart ends a value at a blank or a quote, also an escaped one.
	valuePart = `(?:[^\s"'\x60\\]|\\[^nrt\s"'])`
)

// keyGap lies between the lines of a key, also in a quotation or a string literal.
const keyGap = `(?:[\s>]|\\[rn])*`

func (s shape) spans(text string) (found []span) {
	if !strings.Contains(text, s.hint) {
		return nil
	}
	for _, at := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
		var groups []string
		for i := 0; i < len(at); i += 2 {
			groups = append(groups, text[at[i]:at[i+1]])
		}
		if !isPlaceholder(groups[len(groups)-1]) && (s.real == nil || s.real(groups)) {
			found = append(found, span{at[len(at)-2], at[len(at)-1]})
		}
	}
	return found
}

const (
	digits  = "0123456789"
	lowers  = "abcdefghijklmnopqrstuvwxyz"
	capital = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// isPlaceholder knows what manuals write in a secret's place.
func isPlaceholder(value string) bool {
	return strings.Contains(value, "EXAMPLE") || strings.Contains(strings.ToLower(value), "xxxxxxxx") || strings.Contains(value, Masked)
}

const (
	wordBreak  = lazy.Regexp(`([a-z])([A-Z])`)
	number     = lazy.Regexp(`\d+`)
	longWord   = lazy.Regexp(`[A-Za-z0-9]{8,}`)
	hexOrUUID  = lazy.Regexp(`^(?:[0-9a-fA-F]-?){32,}$`)
	reference  = lazy.Regexp(`^(?:\$[{(]|\$\w+(?:$|[-/.])|[#%]?\{|<)`)
	expression = lazy.Regexp(`^[(\[]|^[\w.$?:!&*@>-]+[(\[<]`)
)

// isAssigned judges a name, what joins it to its value, and the value.
func isAssigned(groups []string) bool {
	name, joint, value := groups[1], groups[2], groups[3]
	words := strings.ToUpper(strings.ReplaceAll(wordBreak.ReplaceAllString(name, "${1}_$2"), "-", "_"))
	if !namesSecret(words, value) || isPlace(value) || reference.MatchString(value) {
		return false
	}
	if name == words && strings.TrimRight(joint, `\"'`) == "=" {
		// In a shell's assignment, one long word with a number is enough, and so are several for a password.
		return isRandom(value) || isMixed(value) && (!strings.ContainsAny(value, "-_./") || strings.Contains(name, "PASS"))
	}
	quoted := strings.ContainsAny(joint[len(joint)-1:], `"'`)
	return isRandom(value) && (quoted || !expression.MatchString(value))
}

func endsRandom(groups []string) bool { return isRandom(groups[len(groups)-1]) }

// isRandom tells what a machine drew from words with a number among them, such as oauth2-flow.
func isRandom(value string) bool {
	const lettersInWord = 5
	for _, word := range longWord.FindAllString(value, -1) {
		breaks := len(wordBreak.FindAllStringIndex(word, -1))
		if len(number.FindAllStringIndex(word, 2)) > 1 || breaks > 2 && breaks*lettersInWord > len(word) && isMixed(value) {
			return true
		}
	}
	return isMixed(value) && hexOrUUID.MatchString(value)
}

func isMixed(value string) bool {
	return strings.ContainsAny(value, digits) && strings.ContainsAny(value, lowers+capital)
}

// isToken tells a token from a branch's name that begins like one: words and numbers, all short and in lower case.
func isToken(groups []string) bool {
	const longestWord = 20
	for word := range strings.SplitSeq(groups[0], "-") {
		if len(word) > longestWord || strings.ContainsAny(word, capital) {
			return true
		}
	}
	return false
}

// notPassword is a variable, a blank to fill in, or a port with text behind it.
const notPassword = lazy.Regexp(`^(?:\$\{.*\}|\$\(.*\)|\$[A-Z_]+|\$[a-z_]+|#?\{.*\}|<.*>|\[.*\]|%[sv]|%\w+%|[A-Z_]*(?:PASS|TOKEN|SECRET)[A-Z_]*|[*xX.…]+|\d{2,5}[?#,;)].*)$`)

func isPassword(groups []string) bool {
	scheme, user, password := groups[1], groups[2], groups[3]
	isImage := strings.HasSuffix(groups[0], ":") // A tag and a digest: node:20@sha256:…
	return !isImage && password != user && password != scheme && !notPassword.MatchString(password) &&
		!listed("p pw pwd pass passwd password mypassword your_password your-password secret token test changeme bar postgres mysql redis mongo root admin guest", strings.ToLower(password))
}
