package forge

import (
	"context"
	"net/url"
	"os"
	"strings"
	"time"

	"gitpf/internal/process"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
)

// findToken takes a token from the environment, or else from the host's own program.
func findToken(ctx context.Context, address Address) (string, error) {
	variables, fix := tokenVariables(address)
	for _, name := range variables {
		if token := strings.TrimSpace(os.Getenv(name)); token != "" {
			return token, nil
		}
	}
	var token string
	switch host := address.Site.Host; address.Kind {
	case GitHub:
		token = output(ctx, "gh", "auth", "token", "--hostname", host)
	case GitLab:
		token = output(ctx, "glab", "config", "get", "token", "--host", host)
	}
	if words := strings.Fields(token); len(words) == 1 {
		return words[0], nil
	}
	return "", refusal.CannotCheck(CodeNoToken, "there is no token for %s", address.Site.Host).WithFix("%s", fix)
}

// tokenVariables lists the variables whose token is meant for a host, and says how to give one.
func tokenVariables(address Address) (names []string, fix string) {
	host := address.Site.Host
	switch address.Kind {
	case GitHub:
		// As in gh, the usual two are for github.com. But in a job of Actions, GITHUB_TOKEN is its own server's.
		usual, signIn := []string{"GH_TOKEN", "GITHUB_TOKEN"}, ", or run gh auth login --hostname "+host
		actions := hostIn("GITHUB_SERVER_URL")
		if publicKind(host) == GitHub {
			if actions != "" && actions != host {
				usual = usual[:1]
			}
			return usual, "set GH_TOKEN" + signIn
		}
		names = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
		if actions == host {
			names = append(names, usual...)
		}
		return names, "set GH_ENTERPRISE_TOKEN" + signIn
	case GitLab:
		signIn := ", or run glab auth login --hostname " + host
		if meant := hostIn("GITLAB_HOST"); meant != "" && meant != host {
			return nil, "GITLAB_HOST says that GITLAB_TOKEN is for " + meant + ": change both" + signIn
		}
		return []string{"GITLAB_TOKEN"}, "set GITLAB_TOKEN (CI_JOB_TOKEN may not read approvals)" + signIn
	}
	return []string{"GITEA_TOKEN"}, "set GITEA_TOKEN"
}

// hostIn reads a variable that holds a host's name or its URL.
func hostIn(variable string) string {
	value := strings.TrimSpace(os.Getenv(variable))
	if !strings.Contains(value, "://") {
		value = "https://" + value
	}
	parsed, err := url.Parse(value)
	if err != nil {
		return variable
	}
	return plainHost(parsed)
}

// output is what one of the user's programs prints, or "" if it fails or is missing.
// It gets no token, or it would hand back one that is meant for another host.
func output(ctx context.Context, args ...string) string {
	var printed strings.Builder
	status, err := process.Command{Args: args, Env: secret.WithoutHostTokens(os.Environ()), Stdout: &printed, Timeout: 10 * time.Second}.Run(ctx)
	if err != nil || status != 0 {
		return ""
	}
	return printed.String()
}
