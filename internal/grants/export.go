package grants

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gitpf/internal/grants/scope"
	"gitpf/internal/tool"
)

// Exports says what was exported. Its rules are the host's.
type Exports struct {
	Path     string    `json:"path"`
	Exported []string  `json:"exported"`
	Present  []string  `json:"present"`
	Skipped  []Skipped `json:"skipped"`
}

// Export adds the always grants to permissions.allow, but for those that reach something denied.
func Export(root string, live []Grant, deny []tool.Rule) (Exports, error) {
	done := Exports{Path: SettingsPath, Exported: []string{}, Present: []string{}, Skipped: []Skipped{}}
	settings, err := ReadSettings(root)
	if err != nil {
		return done, err
	}
	allowed, err := settings.list("allow")
	if err != nil {
		return done, err
	}
	for _, g := range live {
		if g.Status != Granted || g.Type != Always {
			continue
		}
		rule, err := hostRule(g.Rule())
		if at := slices.IndexFunc(deny, func(d tool.Rule) bool { return mayOverlap(root, g.Rule(), d) }); at >= 0 {
			err = fmt.Errorf("policy denies %s", deny[at])
		} else if g.Session != "" {
			err = errors.New("it holds in one session only")
		}
		switch {
		case err != nil:
			done.Skipped = append(done.Skipped, Skipped{g.ID + ", " + g.Rule().String(), err.Error()})
		case slices.Contains(done.Exported, rule) || slices.Contains(done.Present, rule):
		case slices.ContainsFunc(allowed, isText(rule)):
			done.Present = append(done.Present, rule)
		default:
			done.Exported = append(done.Exported, rule)
		}
	}
	if len(done.Exported) == 0 {
		return done, nil
	}
	return done, settings.allow(done.Exported)
}

// hostRule words a rule for Claude Code.
func hostRule(rule tool.Rule) (string, error) {
	switch {
	case rule.Tool == tool.Write:
		return pathRule("Edit", rule.Scope)
	case rule.Tool == tool.Read:
		return pathRule("Read", rule.Scope)
	case rule.Scope == "*":
		return string(rule.Tool), nil
	case rule.Tool == tool.WebFetch:
		if strings.Contains(plainScope(rule), ":") {
			return "", errors.New("the host's rules name a domain, and no port")
		}
		return "WebFetch(domain:" + plainScope(rule) + ")", nil
	}
	return rule.String(), nil
}

// In the host's rules one slash starts a path at the project's root, and two at the file system's.
func pathRule(name, glob string) (string, error) {
	switch {
	case strings.ContainsAny(glob, "{}"):
		return "", errors.New("the host's path rules have no {a,b}")
	case glob == "*":
		glob = "/**"
	case !strings.HasPrefix(glob, "~/"):
		glob = "/" + strings.TrimPrefix(glob, "./")
	}
	return name + "(" + glob + ")", nil
}

const wildcards = "*?[]{}"

func isPath(rule tool.Rule) bool { return rule.Tool == tool.Write || rule.Tool == tool.Read }

// plainScope spells a scope so that it can be compared with another.
func plainScope(rule tool.Rule) string {
	text := strings.ToLower(rule.Scope)
	if !isPath(rule) {
		return strings.TrimPrefix(text, "domain:")
	}
	if strings.HasSuffix(text, "/") {
		text += "**"
	}
	return path.Clean(text)
}

// mayOverlap reports whether some call could be covered by both rules. In doubt it says yes.
func mayOverlap(root string, allow, deny tool.Rule) bool {
	covers := func(rule, other tool.Rule) bool {
		return slices.ContainsFunc([]string{"x", ""}, func(filler string) bool {
			input := strings.NewReplacer("**", filler, "*", filler).Replace(other.Scope)
			if other.Tool == tool.WebFetch {
				input = "https://" + strings.TrimPrefix(input, "domain:")
			}
			call := scope.CallOf(other.Tool, input, root)
			return scope.Decide(root, call, nil, []tool.Rule{rule}).Decision == scope.Deny
		})
	}
	if allow.Tool != deny.Tool {
		return false
	}
	if covers(deny, allow) || covers(allow, deny) {
		return true
	}
	// Two patterns meet unless their fixed starts or their fixed ends disagree.
	a, d := plainScope(allow), plainScope(deny)
	if isPath(deny) && !strings.ContainsAny(d, wildcards) {
		d += "/**" // It may be a folder, and is then denied with all that is in it.
	}
	if !strings.ContainsAny(a, wildcards) || !strings.ContainsAny(d, wildcards) {
		return false
	}
	startA, startD := a[:strings.IndexAny(a, wildcards)], d[:strings.IndexAny(d, wildcards)]
	endA, endD := a[strings.LastIndexAny(a, wildcards)+1:], d[strings.LastIndexAny(d, wildcards)+1:]
	return (strings.HasPrefix(startA, startD) || strings.HasPrefix(startD, startA)) && (strings.HasSuffix(endA, endD) || strings.HasSuffix(endD, endA))
}

// Unexport takes a grant's rule out of a work tree's permissions.allow.
func Unexport(root, rule string) error {
	settings, err := ReadSettings(root)
	if err != nil {
		return err
	}
	allowed, err := settings.list("allow")
	at := slices.IndexFunc(allowed, isText(rule))
	if at < 0 {
		return err
	}
	settings.root.Find("/permissions/allow").Value.(*hujson.Array).Elements = slices.Delete(allowed, at, at+1)
	return settings.allow(nil)
}

func isText(text string) func(hujson.Value) bool {
	return func(v hujson.Value) bool {
		literal, _ := v.Value.(hujson.Literal)
		return literal.String() == text
	}
}

// HostRule is the rule that Export writes for a grant, or "" for one that is never exported.
func (g Grant) HostRule() string {
	if g.Type != Always || g.Session != "" {
		return ""
	}
	rule, _ := hostRule(g.Rule())
	return rule
}
