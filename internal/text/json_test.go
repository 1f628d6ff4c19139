package text

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONC(t *testing.T) {
	for source, want := range map[string]int{
		"{\"a\": \"//\", /* b */\n} // c": 0, "{\n\"a\": 1\n\"b\": 2}": 3, "[]": 1, "\n" + strings.Repeat("[", 1<<20): 2,
	} {
		plain, line := PlainJSON(source), 0
		if err := json.Unmarshal([]byte(plain), &struct{}{}); err != nil {
			line, _ = JSONFault(plain, err, "")
		}
		if line != want {
			t.Errorf("%.40q has its fault on line %d, want %d", source, line, want)
		}
	}
}
