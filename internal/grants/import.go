package grants

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gitpf/internal/refusal"
)

const maxImported = 1000

// Skipped is an entry or grant that was left out, and why.
type Skipped struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

// Imports says what was imported.
type Imports struct {
	Imported []Grant   `json:"imported"`
	Skipped  []Skipped `json:"skipped"`
}

// Import grants the entries of permissions.grants. Each is taken once, so that a second import
// revives nothing that was spent or revoked. session is for session grants that name none.
func (l *Ledger) Import(settings *Settings, session string) (Imports, error) {
	done := Imports{Imported: []Grant{}, Skipped: []Skipped{}}
	entries, err := settings.grantEntries()
	if err != nil {
		return done, err
	}
	for i, entry := range entries {
		what := fmt.Sprint("entry ", i+1)
		request, grantedAt, err := readEntry(entry, session)
		if request.Tool != "" && request.Scope != "" {
			what += fmt.Sprintf(", %.80s", request.Rule())
		}
		mark := l.clone.digest("import", string(request.Tool), request.Scope, string(request.Type), request.Session, grantedAt)
		if err == nil {
			err = l.checkNew(request, mark)
		}
		if err != nil {
			done.Skipped = append(done.Skipped, Skipped{what, err.Error()})
			continue
		}
		after := l.draft()
		after.Imported = append(after.Imported, mark)
		g, err := l.grant(imported, after, l.newGrant(request))
		if refused := refusal.From(err); refused != nil {
			done.Skipped = append(done.Skipped, Skipped{what, refused.Message})
			continue
		} else if err != nil {
			return done, err
		}
		done.Imported = append(done.Imported, g)
	}
	return done, nil
}

// grantEntries reads permissions.grants: a list of requests, or Pennyfarthing's map from a tool to the scopes that it may always use.
func (s *Settings) grantEntries() ([]hujson.Value, error) {
	found := s.root.Find("/permissions/grants")
	if found == nil || found.Value.Kind() != '{' {
		return s.list("grants")
	}
	member := func(name string, value hujson.ValueTrimmed) hujson.ObjectMember {
		return hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: value}}
	}
	var entries []hujson.Value
	for _, tool := range found.Value.(*hujson.Object).Members {
		scopes := []hujson.Value{tool.Value}
		if list, isList := tool.Value.Value.(*hujson.Array); isList {
			scopes = list.Elements
		}
		for _, scope := range scopes {
			entries = append(entries, hujson.Value{Value: &hujson.Object{Members: []hujson.ObjectMember{
				member("tool", tool.Name.Value), member("scope", scope.Value), member("grant_type", hujson.String(string(Always))),
			}}})
		}
	}
	return entries, nil
}

func (l *Ledger) checkNew(r Request, mark string) error {
	held := l.last.State
	switch {
	case slices.Contains(held.Imported, mark):
		return errors.New("it was imported before")
	case len(held.Imported) >= maxImported:
		return fmt.Errorf("%d entries were imported, which is the limit", maxImported)
	case r.Type != Once && slices.ContainsFunc(held.Live, func(g Grant) bool {
		return g.Status == Granted && g.Rule() == r.Rule() && g.Type == r.Type && g.Session == r.Session
	}):
		return errors.New("it is already granted")
	}
	return nil
}

func readEntry(entry hujson.Value, session string) (r Request, grantedAt string, err error) {
	entry = entry.Clone()
	entry.Standardize()
	given, err := fieldsOf(entry.Pack())
	if err != nil {
		return r, "", errors.New("it is not an object")
	}
	r, notText := given.request()
	r.Reason = cmp.Or(strings.TrimSpace(r.Reason), "imported from "+SettingsPath)
	if strings.EqualFold(strings.TrimSpace(string(r.Type)), string(Session)) {
		r.Session = cmp.Or(r.Session, session)
	}
	if r, err = r.checked(notText); err != nil {
		return r, "", err
	}
	uses := 1
	if raw, counted := given["uses_remaining"]; r.Type == Once && counted && json.Unmarshal(raw, &uses) != nil {
		return r, "", errors.New("uses_remaining is not a whole number")
	} else if uses < 1 {
		return r, "", errors.New("it has no uses remaining")
	}
	return r, string(given["granted_at"]), nil
}
