package forge

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"gitpf/internal/refusal"
)

// Kind is the program that a host runs.
type Kind string

// The kinds of host. Forgejo is a Gitea.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea"
)

// Address is where a repository is on its host.
type Address struct {
	Kind Kind
	// Site is the host's front page, with no slash at its end.
	Site url.URL
	// Path is the repository's, such as "owner/name" or "group/subgroup/name".
	Path string
}

// String is the repository's page.
func (a Address) String() string { return a.Site.String() + "/" + a.Path }

// Known reports whether a remote's URL alone says which host it is on.
func Known(ctx context.Context, remoteURL string) bool {
	_, err := Locate(ctx, remoteURL, "", "")
	return err == nil
}

// Locate finds a remote on its host. kind and site are the settings, and may be empty.
// Any branch can change those, so they can never lead away from the remote's own host.
func Locate(ctx context.Context, remoteURL string, kind Kind, site string) (Address, error) {
	remote, ok := parseRemote(remoteURL)
	if !ok {
		return Address{}, refusal.CannotCheck(CodeNoForge, "the remote is not on GitHub, GitLab or Gitea: it has no https or ssh address").WithFix("git remote set-url origin URL")
	}
	named, err := url.Parse(site)
	if err != nil {
		return Address{}, refusal.CannotCheck(CodeNoForge, "forge.url is not a web address").WithFix("write the host's front page, such as https://git.example.com")
	}
	named.Host, named.Path = plainHost(named), strings.TrimRight(named.Path, "/")
	for _, api := range []string{"/api/v1", "/api/v3", "/api/v4"} {
		named.Path = strings.TrimSuffix(named.Path, api)
	}
	address, err := place(ctx, remote, named)
	if err != nil {
		return Address{}, err
	}
	host := address.Site.Hostname()
	if address.Kind = cmp.Or(publicKind(host), kind, kindInName(host)); address.Kind == "" {
		return Address{}, refusal.CannotCheck(CodeNoForge, "cannot tell what kind of host %s is", host).WithFix("set forge.kind to github, gitlab or gitea in .pf/config.yaml")
	}
	if kind != "" && kind != address.Kind {
		return Address{}, refusal.CannotCheck(CodeNoForge, "forge.kind is %s, but %s is a %s", kind, host, address.Kind).WithFix("remove forge.kind from .pf/config.yaml")
	}
	parts := strings.Split(address.Path, "/")
	// Only GitLab nests groups, so elsewhere a longer path begins with the site's own.
	if extra := len(parts) - 2; extra > 0 && address.Kind == Gitea && site == "" && remote.Scheme != "ssh" {
		address.Site.Path, parts = "/"+strings.Join(parts[:extra], "/"), parts[extra:]
	}
	if address.Path = strings.Join(parts, "/"); len(parts) < 2 || len(parts) > 2 && address.Kind != GitLab || slices.ContainsFunc(parts, isNoName) {
		return Address{}, refusal.CannotCheck(CodeNoForge, "%q is not the path of a repository on %s", address.Path, host).WithFix("git remote set-url origin URL")
	}
	if address.Site.Scheme != "https" && !isLoopback(host) {
		return Address{}, refusal.CannotCheck(CodeNoForge, "a token is not sent to %s over plain http", host).WithFix("use https in the remote's address and in forge.url")
	}
	return address, nil
}

// place splits a remote into its site and the rest.
func place(ctx context.Context, remote, named *url.URL) (Address, error) {
	overSSH := remote.Scheme == "ssh"
	host := webName(remote.Hostname())
	if overSSH && publicKind(host) == "" && host != named.Hostname() {
		if meant := webName(sshHostname(ctx, host)); publicKind(meant) != "" || meant != "" && meant == named.Hostname() {
			host = meant
		}
	}
	site, path := url.URL{Scheme: remote.Scheme, Host: remote.Host}, remote.Path
	if overSSH || publicKind(host) != "" {
		site = url.URL{Scheme: "https", Host: bracketed(host)}
	}
	if named.Host != "" {
		fits := named.Scheme == site.Scheme && named.Host == site.Host
		switch {
		case publicKind(host) != "":
			fits = fits && named.Path == ""
		case overSSH:
			fits = named.Hostname() == host
		case fits:
			path, fits = strings.CutPrefix(path, named.Path+"/")
		}
		if site = (url.URL{Scheme: named.Scheme, Host: named.Host, Path: named.Path}); !fits {
			return Address{}, refusal.CannotCheck(CodeNoForge, "forge.url is %s, which is not where the remote is (%s), and a token goes only there", site.String(), remote.Host).
				WithFix("mend forge.url, or give the remote its https address: git remote set-url origin URL")
		}
	}
	return Address{Site: site, Path: strings.TrimSuffix(strings.Trim(path, "/"), ".git")}, nil
}

// parseRemote reads the forms of git-fetch's "GIT URLS" that name a server. It drops the user and password.
func parseRemote(text string) (*url.URL, bool) {
	if !strings.Contains(text, "://") {
		afterBracket := max(strings.Index(text, "]"), 0)
		colon := afterBracket + strings.Index(text[afterBracket:], ":")
		// A single letter is a drive, and two colons call a remote helper.
		if colon < max(afterBracket, 2) || strings.Contains(text[:colon], "/") || strings.HasPrefix(text[colon:], "::") {
			return nil, false
		}
		text = "ssh://" + text[:colon] + "/" + text[colon+1:]
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Host[0] == '-' {
		return nil, false
	}
	remote := &url.URL{Scheme: parsed.Scheme, Host: plainHost(parsed), Path: parsed.Path}
	if slices.Contains([]string{"git+ssh", "ssh+git"}, remote.Scheme) {
		remote.Scheme = "ssh"
	}
	return remote, slices.Contains([]string{"ssh", "https", "http"}, remote.Scheme)
}

// plainHost is a host and port in the one spelling by which they are compared.
func plainHost(address *url.URL) string {
	usualPort := ":443"
	if address.Scheme == "http" {
		usualPort = ":80"
	}
	return strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}

func bracketed(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}

// webName knows the public hosts' other names, such as those for ssh on port 443.
func webName(host string) string {
	switch host {
	case "ssh.github.com", "www.github.com":
		return "github.com"
	case "altssh.gitlab.com", "www.gitlab.com":
		return "gitlab.com"
	}
	return host
}

// sshHostname resolves an alias of the user's ssh settings. It makes no connection.
func sshHostname(ctx context.Context, alias string) string {
	for line := range strings.Lines(output(ctx, "ssh", "-G", "-o", "CanonicalizeHostname=no", alias)) {
		if host, found := strings.CutPrefix(line, "hostname "); found {
			return strings.ToLower(strings.TrimSpace(host))
		}
	}
	return ""
}

func publicKind(host string) Kind {
	switch {
	case host == "github.com" || strings.HasSuffix(host, ".ghe.com"):
		return GitHub
	case host == "gitlab.com":
		return GitLab
	case host == "codeberg.org" || host == "gitea.com":
		return Gitea
	}
	return ""
}

// kindInName reads a name such as gitlab.example.com.
func kindInName(host string) Kind {
	switch first, _, _ := strings.Cut(host, "."); Kind(first) {
	case GitHub, GitLab, Gitea:
		return Kind(first)
	case "forgejo":
		return Gitea
	}
	return ""
}

func isNoName(part string) bool { return part == "" || part == "." || part == ".." }

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// api is the root of the host's REST API.
func (a Address) api() string {
	switch {
	case a.Kind == Gitea:
		return a.Site.String() + "/api/v1"
	case a.Kind == GitLab:
		return a.Site.String() + "/api/v4"
	case publicKind(a.Site.Hostname()) == GitHub:
		return "https://api." + a.Site.Host
	}
	return a.Site.String() + "/api/v3"
}
