package secret

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

// The samples are put together here, so that no scanner takes this file for a leak.
var (
	body   = strings.Repeat("a1B2", 9)
	keyTop = "-----BEGIN RSA PRIVATE" + " KEY-----"
	leaks  = map[string]string{
		"with ghp_" + body + ".":                       "with [masked].",
		"GITHUB_TOKEN=ghp_" + body:                     "GITHUB_TOKEN=[masked]",
		"STRIPE_API_KEY='" + body + "' make":           "STRIPE_API_KEY='[masked]' make",
		"id AKIA" + strings.Repeat("Q2", 8):            "id [masked]",
		"sk-ant-api03-" + body + body:                  "[masked]",
		"Authorization: Bearer " + body:                "Authorization: Bearer [masked]",
		"eyJ" + body + ".eyJ" + body + "." + body:      "[masked]",
		"opens postgres://app:hunter2@db/app":          "opens postgres://app:[masked]@db/app",
		"redis://:p@ss#1@[::1]:6379":                   "redis://:[masked]@[::1]:6379",
		keyTop + "\n" + body + "\nis what it printed":  "[masked]\nis what it printed",
		`"` + keyTop + `\n` + body + `\n` + body + `"`: `"[masked]"`,
		keyTop + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + body + "\r\nQQ==\r\n-----END RSA PRIVATE KEY-----\r\nso": "[masked]\r\nso",
	}
	ordinary = []string{
		"The password is checked, and the token: refreshed", "commit 22cf267a1b2c3d4e5f60718293a4b5c6d7e8f901",
		"feat/sk-proj-12-show-the-long-list-of-projects-in-the-side-bar", "task-" + body, "the file starts with " + keyTop + " and so on",
		"postgres://user:password@host", "postgres://postgres:postgres@localhost", "https://x:${TOKEN}@host", "https://u:<token>@host",
		"http://localhost:3000?to=a@b.example", "https://host:8080/@scope/pkg", "ssh://git@host:22/x", "ghp_" + strings.Repeat("x", 36),
		"postgres://app:postgres@localhost/db", "redis://default:redis@localhost", "docker://node:20-alpine@sha256:ab12", "Bearer authentication/oauth2-flow",
		"NEXT_PAGE_TOKEN=page-2-of-results-list", "GOOGLE_APPLICATION_CREDENTIALS=/home/user1/keys/service.json",
		"token = request.headers.authorization", "token = base64.b64encode(raw)", "secret: config.oauth2ClientSecret,",
		"AKIAIOSFODNN7EXAMPLE", "MAX_TOKENS=1000000000000000000", "CACHE_KEY=" + body, "API_TOKEN=your-token-goes-here", "Bearer authentication-is-required",
	}
)

func TestMask(t *testing.T) {
	for text, want := range leaks {
		if got := mask(text, nil); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range ordinary {
		if got := mask(text, nil); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestValuesOfTheEnvironment(t *testing.T) {
	for entry, want := range map[string]bool{
		"DB_PASSWORD=made-up-4711": true, "PGPASSWORD=made up \"4711\"": true, "npm_config__authToken=made-up-4711": true,
		"BRAVE_API_KEY=made-up-4711": true, "SECRET_KEY_BASE=" + body: true, "STRIPE_KEY=" + body: true, "PASSPHRASE=correct horse battery staple": true,
		"POSTGRES_PASSWORD=postgres": false, "JWT_SECRET=test-secret": false, "GIT_AUTHOR_NAME=Dev 4711 Eloper": false, "ISSUE_KEY=SHOP-4711": false,
		"TOKEN_URL=https://host/4711": false, "PWD=/home/u4711": false, "GOOGLE_APPLICATION_CREDENTIALS=/home/U1/key.json": false,
		"CACHE_KEY=" + body: false, "NEXT_PUBLIC_API_KEY=" + body: false, "MAX_TOKEN=10000000": false, "NEXT_AUTH=http://localhost:3000": false,
	} {
		_, value, _ := strings.Cut(entry, "=")
		if got := mask("got "+value, valuesIn([]string{entry})); (got == "got "+Masked) != want {
			t.Errorf("%s: %q", entry, got)
		}
	}
	if got := mask("made-up/4711", valuesIn([]string{"DB=postgres://app:made-up%2F4711@db/app"})); got != Masked {
		t.Errorf("a URL's password alone became %q", got)
	}
}

func TestMaskingKeepsJSONWholeAndIsStable(t *testing.T) {
	pieces := append([]string{`"`, `\`, "\n", "<", "é", " ", "@", ":", Masked, "ghp_" + body, "a://u:hunter2@h", keyTop, body}, ordinary...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text string
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		document, _ := json.Marshal([]string{text, "after"})
		masked := MaskJSON(document)
		var got []string
		if err := json.Unmarshal(masked, &got); err != nil || got[0] != Mask(text) || got[1] != "after" {
			t.Fatalf("%s became %s: %v", document, masked, err)
		}
		if string(MaskJSON(masked)) != string(masked) || !Fits(got[0], text) {
			t.Fatalf("%s became %s, which is not stable or does not fit", document, masked)
		}
	}
}

func TestAssignments(t *testing.T) {
	hex := strings.Repeat("9f3c", 8)
	for form, value := range map[string]string{
		"api_key=%": hex, "env: API_KEY: %.": hex, `{"api_key":"%"}`: hex, "aws_secret_access_key = %": body + "/+", "apiKey: '%',": hex,
		"authorization: bearer %": hex, "https://%@host": hex, "DB_PASSWORD=%": "Tr0ub4dor&3xyzzy!longer", "API_KEY=% make": hex + ".SECONDHALF",
		"https://host?a=1&token=%&page=2": hex, "DB_PASSWORD=% x": "my-long-phrase-2024",
	} {
		if got := mask(strings.Replace(form, "%", value, 1), nil); got != strings.Replace(form, "%", Masked, 1) {
			t.Errorf("%q became %q", form, got)
		}
	}
}

func TestStructureStays(t *testing.T) {
	const message = "feat(project1-5): use %\n\nPf-Story: project1-5\nPf-Title: %\nSigned-off-by: T <project1@b.example>\n"
	if got := maskMessage(strings.ReplaceAll(message, "%", "project1"), []string{"project1"}); got != strings.ReplaceAll(message, "%", Masked) {
		t.Error(got)
	}
	document := strings.ReplaceAll(`{"branch": "$", "files": ["$"], "path": ["%"], "scope": "%", "text": "%"}`, "$", "ghp_"+body)
	if got := MaskJSON([]byte(strings.ReplaceAll(document, "%", "ghp_"+body))); string(got) != strings.ReplaceAll(document, "%", Masked) {
		t.Error(string(got))
	}
}

func TestVerbatimObjects(t *testing.T) {
	const document = `{"workflow": {"run": "a://u:hunter2@h"}, "card": {"title": "b://u:hunter2@h"}}`
	if got := string(MaskJSON([]byte(document), "workflow")); got != strings.Replace(document, "b://u:hunter2", "b://u:"+Masked, 1) {
		t.Error(got)
	}
}

func TestMaskedNamesAreFoundAgain(t *testing.T) {
	const stored = "opens db://app:[masked]@db"
	if Fits(stored, "closes db://app:x@db") || Fits(stored, "opens db://app:x@db2") || Fits("ab[masked]ba", "aba") {
		t.Error("another name fits")
	}
	if got := Unmask(stored, "it 'opens db://app:hunter2@db' do"); got != "opens db://app:hunter2@db" {
		t.Error(got)
	}
}
