package policy

import (
	"cmp"
	"strconv"
	"strings"

	"gitpf/internal/tool"
)

// Grants limits what can be granted.
type Grants struct{ Deny []tool.Rule }

// Guard names the files that an agent may not write.
type Guard struct {
	// Protected is nil for the built-in list.
	Protected, Also, Except []string
}

// Context holds the size of an agent's context, and thresholds in percent of it. Zero turns one off.
type Context struct {
	// Window is zero where nobody has said.
	Window                         int
	Warn, Breaker, Critical, Clear int
	// HostWindows holds the keys such as gemini_window, by host.
	HostWindows map[string]int
}

// For returns the settings with a host's own window, if it has one.
func (c Context) For(host string) Context {
	c.Window = cmp.Or(c.HostWindows[host], c.Window)
	return c
}

func readGuard(f field) Guard {
	guard := Guard{Also: readGlobs(f.get("also")), Except: readGlobs(f.get("except"))}
	if listed := f.get("protected"); listed.given() {
		guard.Protected = append([]string{}, readGlobs(listed)...)
	}
	return guard
}

func readContext(f field) Context {
	context := Context{
		Window: readTokens(f.get("window")), Warn: readPercent(f.get("warn")), Breaker: readPercent(f.get("breaker")),
		Critical: readPercent(f.get("critical")), Clear: readPercent(f.get("clear")),
	}
	for _, e := range f.pairs() {
		if host, found := strings.CutSuffix(canonical(e.key), "_window"); found {
			if context.HostWindows == nil {
				context.HostWindows = map[string]int{}
			}
			context.HostWindows[host] = readTokens(f.child(e))
		}
	}
	return context
}

func readTokens(f field) int {
	f.text = strings.NewReplacer("_", "", ",", "").Replace(f.text)
	return f.asCount()
}

func readPercent(f field) int {
	text := strings.TrimSpace(strings.TrimSuffix(strings.ToLower(f.asText()), "%"))
	if text == "off" || text == "false" || text == "none" {
		return 0
	}
	percent, err := strconv.Atoi(cmp.Or(text, f.key().usual))
	if err != nil || percent < 0 || percent > 100 {
		f.fail("write a percentage from 1 to 100, or off", "cannot be %q", f.text)
	}
	return percent
}

// readRules reads a list whose items are "Tool(scope)", or have the keys tool and scope.
func readRules(f field) []tool.Rule {
	var rules []tool.Rule
	for _, item := range f.each() {
		written := item.text
		if item.kind != scalar {
			written = item.get("tool").asText() + "(" + item.get("scope").asText() + ")"
		}
		rule, ok := tool.ParseRule(written)
		if !ok {
			item.fail(`write a tool and a scope, as in "Bash(go test *)"`, "cannot hold %q", written)
		}
		rules = append(rules, rule)
	}
	return rules
}
