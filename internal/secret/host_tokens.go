package secret

import (
	"slices"
	"strings"
)

// hostTokens are the variables in which git pf, gh and glab look for a token of the repository's host.
const hostTokens = "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GITLAB_TOKEN GITLAB_ACCESS_TOKEN GITEA_TOKEN FORGEJO_TOKEN"

// WithoutHostTokens returns an environment for code that is under review, which must not be able to approve or merge itself.
func WithoutHostTokens(environment []string) []string {
	names := strings.Fields(hostTokens)
	return slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, strings.ToUpper(name))
	})
}
