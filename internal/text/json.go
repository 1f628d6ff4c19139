package text

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

// MaxBrackets keeps the JSONC parser, which recurses, within its stack.
const MaxBrackets = 50_000

// PlainJSON blanks the comments and trailing commas of JSONC. Any other text stays as it is.
func PlainJSON(source string) string {
	if strings.Count(source, "{")+strings.Count(source, "[") > MaxBrackets {
		return source
	}
	// The parser wants a line end after a closing comment.
	plain, err := hujson.Standardize([]byte(source + "\n"))
	if err != nil {
		return source
	}
	return string(plain)
}

// JSONFault gives the line and the cause of a syntax error in source. For any other error it gives line 1 and otherwise.
func JSONFault(source string, err error, otherwise string) (line int, cause string) {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return 1 + strings.Count(source[:max(syntax.Offset-1, 0)], "\n"), syntax.Error()
	}
	return 1, otherwise
}
