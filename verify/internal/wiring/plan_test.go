package wiring

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/testkit"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

// tree is a Source whose two sides are the same.
type tree map[string]string

func (t tree) Read(_ review.Side, path string) ([]byte, error) {
	if text, found := t[path]; found {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (t tree) Paths(review.Side) ([]string, error) { return slices.Sorted(maps.Keys(t)), nil }

func (t tree) Search(_ review.Side, texts []string) ([]string, error) {
	return filter(slices.Sorted(maps.Keys(t)), func(path string) bool { return terms.HoldsAny(t[path], texts...) }), nil
}

func conclude(t *testing.T, plan string) ([]review.Finding, []review.Gap, Tally) {
	t.Helper()
	parsed, err := Parse([]byte(plan))
	testkit.NoError(t, err)
	repo := review.NewRepository(tree{
		"auth/login.go": "package auth\n\n// TODO: db.Save the session\nfunc Login() { db.Find(\"http://x\"); hash() }\n",
		"auth/hash.go":  "package auth\n\nfunc hash() {}\n", "db/db.go": "package db\n\nfunc Find() {}\nfunc Purge() {}\n", "mail/mail.go": "package mail\n\nfunc Send() {}\n",
		"web/[id]/Chat.tsx": "import {\n  send,\n} from './api';\nfunction draft() {}\nconst a = () => 1;\nexport { a as b };\nexport const Chat = () => send(draft());\n",
		"web/a/index.ts":    "", "web/b/index.ts": "", "run.sh": "echo '#' ok # deploy\n", "job.py": "def run():\n    \"\"\"Calls notify.\"\"\"\n",
	})
	check := New(parsed, true)
	findings := check.Conclude(repo)
	return findings, repo.Gaps(), check.Tally()
}

func TestMustHaves(t *testing.T) {
	const met, unchecked = "met", "not checked"
	for entry, want := range map[string]string{
		"path: ./auth/login.go, min_lines: 4, contains: Login, exports: [Login]": met,
		"path: 'web/[id]/Chat.tsx', exports: [Chat, b]":                          met,
		"path: auth/":                                          met,
		"path: 'db/*.go', contains: Purge":                     met,
		"path: auth/logout.go":                                 "missing-artifact",
		"path: auth/login.go, min_lines: 5":                    "incomplete-artifact",
		"path: auth/login.go, contains: Logout":                "incomplete-artifact",
		"path: auth/login.go, exports: [Log]":                  "incomplete-artifact",
		"path: 'web/[id]/Chat.tsx', exports: [draft]":          "incomplete-artifact",
		"path: auth/login.go, contains: session":               unchecked,
		"path: ../secret":                                      unchecked,
		`from: auth/login.go, pattern: 'db\.Find'`:             met,
		`from: auth/login.go, pattern: 'none\|Find'`:           met,
		"from: Chat.tsx, pattern: 'import.*send.*api'":         met,
		"from: Login(), pattern: Find":                         met,
		"from: auth/login.go, to: db/db.go":                    met,
		"from: auth/login.go, to: auth/hash.go":                met,
		"from: run.sh, pattern: ok":                            met,
		"from: run.sh, pattern: deploy":                        "missing-link",
		"from: job.py, pattern: notify":                        "missing-link",
		`from: auth/login.go, pattern: 'db\.Save'`:             "missing-link",
		"from: auth/login.go, to: mail/mail.go":                "missing-link",
		"from: auth/gone.go, pattern: x":                       "missing-link",
		"from: auth/login.go, to: mail/mail.go, pattern: Send": "missing-link",
		"from: auth/login.go, to: db/db.go, pattern: Purge":    unchecked,
		"from: auth/login.go, pattern: 'db(?=x)'":              unchecked,
		"from: index.ts, pattern: x":                           unchecked,
		"from: Logout, pattern: x":                             unchecked,
		"from: the login form, pattern: x":                     unchecked,
	} {
		section := "artifacts"
		if strings.HasPrefix(entry, "from") {
			section = "key_links"
		}
		findings, gaps, tally := conclude(t, section+": [{"+entry+"}]")
		got := fmt.Sprint(findings, gaps, tally)
		switch {
		case len(findings) == 1 && findings[0].Severity == review.Block && tally.Checked == 1 && tally.Met == 0:
			got = findings[0].Rule
		case len(gaps) == 1 && tally.Checked == 0 && len(tally.ForPeople) == 1:
			got = unchecked
		case len(findings)+len(gaps)+len(tally.ForPeople) == 0 && tally.Met == 1:
			got = met
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}

func TestRequirementsNeedEveryMustHave(t *testing.T) {
	for artifacts, want := range map[string]string{"run.sh": "{1 1 [It works] [R-1]}", "run.sh, gone.sh": "{1 2 [It works] []}"} {
		if _, _, tally := conclude(t, "requirements: [R-1]\ntruths: [It works]\nartifacts: ["+artifacts+"]"); fmt.Sprint(tally) != want {
			t.Errorf("%s: got %v, want %s", artifacts, tally, want)
		}
	}
}
