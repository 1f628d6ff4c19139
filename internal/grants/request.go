package grants

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"gitpf/internal/grants/scope"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/tool"
)

const (
	maxRequest = 16 << 10
	maxTokens  = 200
	maxName    = 200
	maxText    = 1000
)

func invalid(format string, args ...any) *refusal.Error {
	return refusal.New("INVALID_REQUEST", "the request is invalid: "+format, args...).
		WithFix(`git pf grant request --tool Bash --scope 'go test *' --type once --reason "why"`)
}

// Checked returns the request as it is stored, or a refusal that names each field at fault.
func (r Request) Checked() (Request, error) { return r.checked(nil) }

func (r Request) checked(notText []string) (Request, error) {
	r = Request{
		Tool: tool.Named(string(r.Tool)), Scope: strings.TrimSpace(r.Scope), Reason: strings.TrimSpace(r.Reason),
		Type: Type(strings.ToLower(strings.TrimSpace(string(r.Type)))), Session: strings.TrimSpace(r.Session), LiftsSandbox: r.LiftsSandbox,
	}
	var faults []string
	sound := func(field, value string, limit int) bool {
		var fault string
		switch {
		case slices.Contains(notText, field) || !utf8.ValidString(value):
			fault = "is not text"
		case value == "" && field != "session":
			fault = "is missing or empty"
		case len(value) > limit:
			fault = fmt.Sprintf("is over %d bytes", limit)
		// A person must be able to see all that they approve.
		case field != "reason" && strings.ContainsFunc(value, func(c rune) bool { return !unicode.IsGraphic(c) }):
			fault = "has a line break or an invisible character"
		// Masked, it would allow something else than was asked for.
		case field == "scope" && len(secret.In(value)) > 0:
			fault = "holds a secret, and the ledger is shared; put * in its place"
		default:
			return true
		}
		faults = append(faults, field+" "+fault)
		return false
	}
	named := sound("tool", string(r.Tool), maxName)
	if named && strings.ContainsAny(string(r.Tool), " ()") {
		faults, named = append(faults, "tool must be a name alone, such as Bash"), false
	}
	sound("reason", r.Reason, maxText)
	if sound("scope", r.Scope, maxText) && named {
		if err := scope.Check(r.Rule()); err != nil {
			faults = append(faults, fmt.Sprintf("scope cannot be used: %v", err))
		}
	}
	if sound("grant_type", string(r.Type), maxName) && !slices.Contains([]Type{Once, Session, Always}, r.Type) {
		faults = append(faults, fmt.Sprintf("grant_type %.40q is none of once, session, always", r.Type))
	}
	sound("session", r.Session, maxName)
	if slices.Contains(notText, "lifts_sandbox") {
		faults = append(faults, "lifts_sandbox is neither true nor false")
	}
	if len(faults) > 0 {
		return r, invalid("%s", strings.Join(faults, "; "))
	}
	return r, nil
}

// ParseRequest reads and checks a request in JSON or YAML, bare or under permission_request.
func ParseRequest(text string) (Request, error) {
	if len(text) > maxRequest {
		return Request{}, invalid("it is over %d KB", maxRequest>>10)
	}
	if !utf8.ValidString(text) {
		return Request{}, invalid("it is not UTF-8 text")
	}
	data, err := asJSON(text)
	if err != nil {
		return Request{}, err
	}
	given, err := fieldsOf(data)
	if inner, wrapped := given["permission_request"]; wrapped {
		given, err = fieldsOf(inner)
	}
	if err != nil {
		return Request{}, err
	}
	request, notText := given.request()
	return request.checked(notText)
}

func asJSON(text string) ([]byte, error) {
	if json.Valid([]byte(text)) {
		return []byte(text), nil
	}
	tokens := lexer.Tokenize(text)
	if len(tokens) > maxTokens {
		return nil, invalid("it has over %d YAML tokens", maxTokens)
	}
	for _, t := range tokens {
		if t.Type == token.AliasType {
			return nil, invalid("line %d has a YAML alias; put a value that starts with * in quotes", t.Position.Line)
		}
	}
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, invalid("it is neither JSON nor YAML: %s", yaml.FormatError(err, false, false))
	}
	return data, nil
}

// fields are read one by one, so that a fault in one does not hide the others'.
type fields map[string]json.RawMessage

func fieldsOf(data []byte) (fields, error) {
	var given fields
	if json.Unmarshal(data, &given) != nil {
		return nil, invalid("it must be an object with tool, reason, scope and grant_type")
	}
	return given, nil
}

func (f fields) request() (r Request, notText []string) {
	text := func(field string) (value string) {
		if raw, given := f[field]; given && json.Unmarshal(raw, &value) != nil {
			notText = append(notText, field)
		}
		return value
	}
	r = Request{Tool: tool.Name(text("tool")), Scope: text("scope"), Reason: text("reason"), Type: Type(text("grant_type")), Session: text("session")}
	if raw, given := f["lifts_sandbox"]; given && json.Unmarshal(raw, &r.LiftsSandbox) != nil {
		notText = append(notText, "lifts_sandbox")
	}
	return r, notText
}
