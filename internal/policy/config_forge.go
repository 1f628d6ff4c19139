package policy

import "net/url"

// Forge names the repository's host. What is empty follows from the remote.
type Forge struct{ Kind, URL string }

func readForge(f field) Forge {
	forge := Forge{URL: f.get("url").asText()}
	if kind := f.get("kind"); kind.asText() != "" {
		forge.Kind = kind.asChoice()
	}
	if forge.URL == "" {
		return forge
	}
	// The value is not quoted, since it may hold a password.
	parsed, err := url.Parse(forge.URL)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" || parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "" {
		f.get("url").fail("write the host's front page, such as https://git.example.com", "must be a web address with no user, password or query")
	}
	return forge
}
