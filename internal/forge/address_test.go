package forge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

// onlyPrograms makes shell scripts the only programs on PATH.
func onlyPrograms(t *testing.T, scripts map[string]string) {
	dir := t.TempDir()
	for name, script := range scripts {
		testkit.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777))
	}
	t.Setenv("PATH", dir)
}

func TestLocate(t *testing.T) {
	onlyPrograms(t, map[string]string{"ssh": `case $4 in work) echo hostname github.com;; corp) echo hostname git.corp.test;; *) echo hostname 192.0.2.1;; esac`})
	for _, row := range [][4]string{
		{"git@github.com:o/r.git", "", "", "github https://api.github.com o/r"},
		{"https://me:secret@GitHub.com:443/o/r/", "", "", "github https://api.github.com o/r"},
		{"ssh://git@ssh.github.com:443/o/r.git", "github", "https://github.com/", "github https://api.github.com o/r"},
		{"work:o/r", "", "", "github https://api.github.com o/r"},
		{"acme@acme.ghe.com:o/r", "", "", "github https://api.acme.ghe.com o/r"},
		{"https://github.corp.test/o/r", "", "", "github https://github.corp.test/api/v3 o/r"},
		{"corp:o/r", "github", "https://git.corp.test/api/v3", "github https://git.corp.test/api/v3 o/r"},
		{"git@gitlab.com:/g/sub/r.git", "", "", "gitlab https://gitlab.com/api/v4 g/sub/r"},
		{"https://corp.test/lab/g/sub/r.git", "gitlab", "https://corp.test/lab", "gitlab https://corp.test/lab/api/v4 g/sub/r"},
		{"ssh://git@gitlab.corp.test:2222/g/r.git", "", "", "gitlab https://gitlab.corp.test/api/v4 g/r"},
		{"ssh://git@corp.test:2222/o/r.git", "gitea", "https://corp.test:3000/git", "gitea https://corp.test:3000/git/api/v1 o/r"},
		{"https://corp.test:3000/git/o/r.git", "gitea", "", "gitea https://corp.test:3000/git/api/v1 o/r"},
		{"https://codeberg.org/o/r.git", "", "", "gitea https://codeberg.org/api/v1 o/r"},
		{"http://localhost:3000/o/r", "gitea", "", "gitea http://localhost:3000/api/v1 o/r"},
		{"git@[::1]:o/r", "gitea", "", "gitea https://[::1]/api/v1 o/r"},

		{"/srv/git/o/r.git", "gitea", "https://corp.test", "no https or ssh"},
		{"./a:b/c", "gitea", "", "no https or ssh"},
		{`C:\o\r`, "gitea", "", "no https or ssh"},
		{"git://github.com/o/r", "", "", "no https or ssh"},
		{"hg::corp/o/r", "gitea", "", "no https or ssh"},
		{"-oProxyCommand=x:o/r", "gitea", "", "no https or ssh"},
		{"https://me:secret@corp.test/o/r", "", "", "cannot tell"},
		{"https://github.com/o/r", "gitea", "", "is a github"},
		{"https://github.com/o", "", "", "not the path"},
		{"https://gitlab.com/g/../r", "", "", "not the path"},
		{"http://me:secret@gitea.corp.test/o/r", "", "", "plain http"},
		{"git@corp.test:o/r", "gitea", "http://corp.test", "plain http"},
		{"git@github.com:o/r", "github", "https://other.test", "goes only there"},
		{"git@github.com:o/r", "github", "https://github.com/x/y/raw", "goes only there"},
		{"git@corp.test:o/r", "gitea", "https://corp.test.other.test", "goes only there"},
		{"git@corp.test:o/r", "gitea", "http://127.0.0.1:3000", "goes only there"},
		{"https://me:secret@corp.test/o/r", "gitea", "https://corp.test:8443", "goes only there"},
		{"https://corp.test/o/r", "gitea", "http://corp.test", "goes only there"},
		{"https://corp.test/git/o/r", "gitea", "https://corp.test/~eve", "goes only there"},
	} {
		address, err := Locate(t.Context(), row[0], Kind(row[1]), row[2])
		got := fmt.Sprint(address.Kind, " ", address.api(), " ", address.Path)
		if err != nil {
			got = testkit.Refused(t, err, CodeNoForge).Message
		}
		if err == nil && got != row[3] || !strings.Contains(got, row[3]) || strings.Contains(got, "secret") {
			t.Errorf("%q: got %s", row, got)
		}
	}
	testkit.Equal(t, "known", []bool{Known(t.Context(), "git@gitlab.com:g/r"), Known(t.Context(), "git@corp.test:g/r")}, []bool{true, false})
}

func TestWhichTokenAHostGets(t *testing.T) {
	// As the real ones do, these prefer a token of the environment.
	onlyPrograms(t, map[string]string{
		"gh":   `[ -n "$GH_TOKEN" ] && echo "$GH_TOKEN" || { [ "$*" = "auth token --hostname github.in.test" ] && echo of-gh; }`,
		"glab": `[ -n "$GITLAB_TOKEN" ] && echo "$GITLAB_TOKEN" || { [ "$*" = "config get token --host gitlab.in.test" ] && echo of-glab; }`,
	})
	for _, row := range [][3]string{
		{"github.com", "GH_TOKEN=a GITHUB_TOKEN=b", "a"},
		{"github.com", "GITHUB_TOKEN=b", "b"},
		{"github.com", "GH_ENTERPRISE_TOKEN=e GITLAB_TOKEN=l GITEA_TOKEN=t", ""},
		{"github.corp.test", "GH_TOKEN=a GITHUB_TOKEN=b GITHUB_SERVER_URL=https://github.com", ""},
		{"github.com.other.test", "GH_TOKEN=a", ""},
		{"github.corp.test", "GH_TOKEN=a GH_ENTERPRISE_TOKEN=e", "e"},
		{"github.corp.test", "GITHUB_TOKEN=b GITHUB_SERVER_URL=https://github.corp.test", "b"},
		{"github.com", "GITHUB_TOKEN=b GITHUB_SERVER_URL=https://github.corp.test", ""},
		{"github.com", "GH_TOKEN=a GITHUB_SERVER_URL=https://github.corp.test", "a"},
		{"github.in.test", "GH_TOKEN=a", "of-gh"},
		{"gitlab.corp.test", "GITLAB_TOKEN=l", "l"},
		{"gitlab.corp.test", "GITLAB_TOKEN=l GITLAB_HOST=https://gitlab.corp.test/", "l"},
		{"gitlab.com", "GITLAB_TOKEN=l GITLAB_HOST=gitlab.corp.test", ""},
		{"gitlab.in.test", "", "of-glab"},
		{"codeberg.org", "GITEA_TOKEN=t GH_TOKEN=a", "t"},
		{"codeberg.org", "GITHUB_TOKEN=b", ""},
	} {
		for name := range strings.FieldsSeq("GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GITHUB_SERVER_URL GITLAB_TOKEN GITLAB_HOST GITEA_TOKEN") {
			t.Setenv(name, "")
		}
		for entry := range strings.FieldsSeq(row[1]) {
			name, value, _ := strings.Cut(entry, "=")
			t.Setenv(name, value)
		}
		address, err := Locate(t.Context(), "https://"+row[0]+"/o/r", "", "")
		testkit.NoError(t, err)
		token, err := findToken(t.Context(), address)
		if token != row[2] || refusal.HasCode(err, CodeNoToken) != (token == "") {
			t.Errorf("%q: got %q, %v", row, token, err)
		}
	}
}
